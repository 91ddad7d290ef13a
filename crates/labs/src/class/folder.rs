//! Reads each file of a class's folder as a hand-in or as a session.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use ctxview_core::Analysis;
use ctxview_core::model::Thread;
use ctxview_disk::side_files::{is_database_companion, possible_logs};
use ctxview_disk::{
    FileProblem, Library, Listing, SessionEntry, files_under, open_log, parse_ref, start_of,
};
use ctxview_readers::decode::LONGEST_LINE;
use ctxview_session::{Log, ThreadRef};
use rayon::prelude::*;

use super::Entry;
use crate::budget::session_numbers;
use crate::hand_in::{HandIn, LabResult, MARK};

/// How far into a file a hand-in's mark is looked for.
const HEAD_BYTES: u64 = 256 * 1024;

pub(super) fn read(folder: &Path) -> (Vec<Entry>, Vec<FileProblem>) {
    let (mut files, mut outcomes) = (Vec::new(), Vec::new());
    for found in files_under(folder) {
        match found {
            Ok(path) if is_hidden(&path) || is_database_companion(&path) => {}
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
    outcomes.extend(sessions(folder, &others));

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
fn sessions(folder: &Path, files: &[PathBuf]) -> Vec<Result<Entry, FileProblem>> {
    let mut library = Library::default();
    library.scan(files);
    let Listing {
        mut sessions,
        mut problems,
    } = library.listing();
    sessions.retain(|session| session.parent.is_none());
    sessions.sort_by(|a, b| a.reference.cmp(&b.reference));

    let mut by_log = BTreeMap::<_, Vec<_>>::new();
    for entry in &sessions {
        let ThreadRef { path, id } = parse_ref(&entry.reference);
        by_log.entry(path).or_default().push((id, entry));
    }
    let is_side_file = |path: &str| possible_logs(path.as_ref()).any(|it| by_log.contains_key(&it));
    problems.retain(|problem| !is_side_file(&problem.path));
    let rows = by_log
        .par_iter()
        .flat_map_iter(|(path, threads)| rows_of_log(folder, path, threads));
    rows.chain(problems.into_par_iter().map(Err)).collect()
}

/// A file is read once for all of its threads. Only a database is read thread by thread.
fn rows_of_log(
    folder: &Path,
    path: &Path,
    threads: &[(Option<String>, &SessionEntry)],
) -> Vec<Result<Entry, FileProblem>> {
    let open = |id: &Option<String>| {
        let reference = ThreadRef {
            path: path.to_owned(),
            id: id.clone(),
        };
        open_log(&reference).map_err(|error| problem(path, error.to_string()))
    };
    let first = threads.first().and_then(|(id, _)| open(id).ok());
    let read: HashMap<_, _> = first.iter().flat_map(Log::threads).collect();
    let unread_records = first.as_ref().map_or(0, |session| session.problems().len());
    let row = |(id, entry): &(Option<String>, &SessionEntry)| match read.get(&id.as_deref()) {
        Some(thread) => row_of(folder, path, entry, thread, unread_records),
        None => {
            open(id).and_then(|own| row_of(folder, path, entry, own.thread(), own.problems().len()))
        }
    };
    threads.par_iter().map(row).collect()
}

fn row_of(
    folder: &Path,
    path: &Path,
    entry: &SessionEntry,
    thread: &Thread,
    unread_records: usize,
) -> Result<Entry, FileProblem> {
    if thread.calls().is_empty() {
        let message = format!(
            "{} has no calls. Ask for a session in which the model replied.",
            entry.reference
        );
        return Err(problem(path, message));
    }
    let mut method = vec![format!(
        "Counted from a log in the format {}.",
        entry.format
    )];
    if unread_records > 0 {
        method.push(format!(
            "Records of it that could not be read: {unread_records}."
        ));
    }
    Ok(Entry {
        lab: None,
        student: String::new(),
        file: name_in(folder, Path::new(&entry.reference)),
        result: LabResult {
            numbers: session_numbers(&Analysis::of(thread, &Default::default())),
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
