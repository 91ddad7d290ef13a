//! A compact line diff between two copies of a file.

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::BlockId;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};
use ts_rs::TS;

use crate::file_text::FileText;

const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 200;
const CONTEXT_LINES: usize = 1;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LineDiff {
    pub added: usize,
    pub removed: usize,
    /// The changes with a line of context. Empty when only structure is shown.
    pub lines: Vec<DiffLine>,
    /// How many changed lines are not among `lines`.
    pub more: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct DiffLine {
    pub kind: DiffLineKind,
    pub text: MaskedText,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DiffLineKind {
    Same,
    Removed,
    Added,
    /// Stands for unchanged lines between two changes, and has no text.
    Gap,
}

impl LineDiff {
    /// The changes are found in the threads' own text, and then quoted from the same lines of their masked copies.
    pub(crate) fn between(old: (&Analysis, BlockId), new: (&Analysis, BlockId)) -> Self {
        let [(old_text, old_shown), (new_text, new_shown)] = [old, new].map(|(analysis, id)| {
            let text = FileText::of(analysis.thread().block(id));
            let shown = text.shown_lines(analysis.shown().block(id));
            (text, shown)
        });
        let (old, new) = (old_text.lines(), new_text.lines());
        // This search limits its own work as Git's does, so a hard diff may not be the shortest.
        let operations = capture_diff_slices(Algorithm::Myers, &old, &new);

        let mut rows: Vec<(DiffLineKind, Option<&MaskedText>)> = Vec::new();
        for group in group_diff_ops(operations, CONTEXT_LINES) {
            if !rows.is_empty() {
                rows.push((DiffLineKind::Gap, None));
            }
            for operation in group {
                let (tag, removed, added) = operation.as_tag_tuple();
                if tag == DiffTag::Equal {
                    rows.extend(added.map(|line| (DiffLineKind::Same, new_shown.get(line))));
                } else {
                    rows.extend(removed.map(|line| (DiffLineKind::Removed, old_shown.get(line))));
                    rows.extend(added.map(|line| (DiffLineKind::Added, new_shown.get(line))));
                }
            }
        }
        let count =
            |rows: &[(DiffLineKind, _)], kind| rows.iter().filter(|row| row.0 == kind).count();
        let has_words =
            (old.is_empty() || !old_shown.is_empty()) && (new.is_empty() || !new_shown.is_empty());
        let (listed, left_out) = rows.split_at(if has_words {
            rows.len().min(MOST_LINES)
        } else {
            0
        });
        let line = |(kind, text): &(DiffLineKind, Option<&MaskedText>)| DiffLine {
            kind: *kind,
            text: text.map(clipped).unwrap_or_default(),
        };
        Self {
            added: count(&rows, DiffLineKind::Added),
            removed: count(&rows, DiffLineKind::Removed),
            lines: listed.iter().map(line).collect(),
            more: count(left_out, DiffLineKind::Added) + count(left_out, DiffLineKind::Removed),
        }
    }
}

/// Keeps the indentation, which may be the change.
fn clipped(line: &MaskedText) -> MaskedText {
    match line.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => masked_format!("{}…", line.slice(..end)),
        None => line.clone(),
    }
}
