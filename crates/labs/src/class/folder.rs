//! Reads each file of a class's folder as a hand-in or as a session.

use std::path::{Path, PathBuf};

use ctxview_core::count::Counts;
use ctxview_core::model_table::ModelTable;
use ctxview_readers::decode::LONGEST_LINE;
use ctxview_store::{FileProblem, Library, Session, SessionEntry, Source, ThreadRef, files_under};
use rayon::prelude::*;

use super::Entry;
use crate::budget::session_numbers;
use crate::hand_in::{HandIn, LabResult, MARK};
use crate::text_file::start_of;

/// How far into a file a hand-in's mark is looked for.
const HEAD_BYTES: u64 = 256 * 1024;

pub(super) fn read(folder: &Path, table: &ModelTable) -> (Vec<Entry>, Vec<FileProblem>) {
    let (mut files, mut outcomes) = (Vec::new(), Vec::new());
    for found in files_under(folder) {
        match found {
            Ok(path) if is_hidden(&path) => {}
            Ok(path) => files.push(path),
            Err((path, error)) => outcomes.push(Err(problem(&path, error.to_string()))),
        }
    }
    files.sort();
    let hand_ins: Vec<_> = files.par_iter().map(|path| hand_in(folder, path)).collect();
    let mut others = Vec::new();
    for (path, outcome) in files.into_iter().zip(hand_ins) {
        match outcome {
            Some(outcome) => outcomes.push(outcome),
            None => others.push(path),
        }
    }
    outcomes.extend(sessions(folder, &others, table));

    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(entry) => entries.push(entry),
            Err(problem) => problems.push(problem),
        }
    }
    (entries, problems)
}

/// Such as what a file manager leaves behind.
fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// None for a file that is no hand-in. Why it cannot be opened is then told as for a session.
fn hand_in(folder: &Path, path: &Path) -> Option<Result<Entry, FileProblem>> {
    let head = start_of(path, HEAD_BYTES).ok()?;
    if !head.contains(&format!("\"{MARK}\"")) {
        return None;
    }
    let text = start_of(path, LONGEST_LINE)
        .map_err(|error| format!("it cannot be read ({error}). Ask for it again"));
    Some(match text.and_then(|text| HandIn::parse(&text)) {
        Ok(HandIn { work, .. }) => Ok(Entry {
            lab: Some(work.lab),
            student: work.student,
            file: name_in(folder, path),
            result: work.result,
            answers: work.answers,
        }),
        Err(cause) => Err(problem(path, format!("{}: {cause}.", path.display()))),
    })
}

/// A row for each main thread. Sub-agents belong to their parent's student.
fn sessions(
    folder: &Path,
    files: &[PathBuf],
    table: &ModelTable,
) -> Vec<Result<Entry, FileProblem>> {
    let mut library = Library::default();
    library.scan(files);
    let mut listing = library.listing();
    listing.sessions.retain(|session| session.parent.is_none());
    listing
        .sessions
        .sort_by(|a, b| a.reference.cmp(&b.reference));

    let logs: Vec<_> = listing
        .sessions
        .iter()
        .map(|each| ThreadRef::parse(&each.reference).path)
        .collect();
    listing.problems.retain(|problem| {
        !logs
            .iter()
            .any(|log| is_side_file(Path::new(&problem.path), log))
    });
    let rows = listing
        .sessions
        .par_iter()
        .map(|entry| session(folder, entry, table));
    rows.chain(listing.problems.into_par_iter().map(Err))
        .collect()
}

/// Harnesses keep further files under a log's own name: in a folder, or as a database's journal.
fn is_side_file(path: &Path, log: &Path) -> bool {
    let journal = path.to_string_lossy();
    let suffix = journal.strip_prefix(&*log.to_string_lossy());
    path.parent()
        .is_some_and(|folder| folder.starts_with(log.with_extension("")))
        || suffix.is_some_and(|suffix| suffix.starts_with('-'))
}

fn session(folder: &Path, entry: &SessionEntry, table: &ModelTable) -> Result<Entry, FileProblem> {
    let reference = ThreadRef::parse(&entry.reference);
    let path = reference.path.clone();
    let session = Session::open(reference).map_err(|error| problem(&path, error.to_string()))?;
    if session.thread().calls().is_empty() {
        let message = format!(
            "{} has no calls. Ask for a session in which the model replied.",
            entry.reference
        );
        return Err(problem(&path, message));
    }
    let source = Source {
        session: &session,
        counts: &Counts::of(session.thread()),
        table,
        window: None,
    };
    let mut method = vec![format!(
        "Counted from a log in the format {}.",
        entry.format
    )];
    match session.problems().len() {
        0 => {}
        lines => method.push(format!("Records of it that could not be read: {lines}.")),
    }
    Ok(Entry {
        lab: None,
        student: String::new(),
        file: name_in(folder, Path::new(&entry.reference)),
        result: LabResult {
            numbers: session_numbers(source),
            tables: Vec::new(),
            method,
        },
        answers: Vec::new(),
    })
}

fn name_in(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder)
        .unwrap_or(path)
        .display()
        .to_string()
}

fn problem(path: &Path, message: String) -> FileProblem {
    FileProblem {
        path: path.display().to_string(),
        message,
    }
}
