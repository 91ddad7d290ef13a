//! Tells the files that ctxview exported, which it may replace and need not read.

use std::fs::File;
use std::path::Path;

use crate::{start_of, text_of};

/// Who our workbooks name as the last to change them. A spreadsheet puts in its user.
pub const WORKBOOK_AUTHOR: &str = "ctxview";
/// How our figures, tables, pages and worksheets start.
const EXPORT_STARTS: [&str; 9] = [
    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1920\" height=\"1080\" viewBox=\"0 0 1920 1080\" font-family=\"Inter",
    "{\n  \"schema\": 1,\n  \"title\"",
    "call,prompt,kind,",
    "position,role,category,",
    "strategy,budget,peak,",
    "category,bytes,",
    "name,kind,tokens,calls,",
    "student,file,lab",
    "Student,Total,Out of,",
];
const EXPORT_MARKS: [&str; 2] = [
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; s",
    "tEXtSoftware\0ctxview",
];
/// How far into an export its mark stands.
const MARK_BYTES: u64 = 400;
const PROPERTIES_BYTES: u64 = 4096;

pub fn is_export(path: &Path) -> bool {
    let Ok(opening) = start_of(path, MARK_BYTES) else {
        return false;
    };
    EXPORT_STARTS.iter().any(|start| opening.starts_with(start))
        || EXPORT_MARKS.iter().any(|mark| opening.contains(mark))
        || (opening.starts_with("PK") && is_our_workbook(path) == Some(true))
}

fn is_our_workbook(path: &Path) -> Option<bool> {
    let mut workbook = zip::ZipArchive::new(File::open(path).ok()?).ok()?;
    let properties = workbook.by_name("docProps/core.xml").ok()?;
    let properties = text_of(properties, PROPERTIES_BYTES).ok()?;
    Some(properties.contains(&format!("<cp:lastModifiedBy>{WORKBOOK_AUTHOR}<")))
}
