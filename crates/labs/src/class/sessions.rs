//! The raw sessions among a class's files, each as a row of numbers.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use ctxview_core::Analysis;
use ctxview_core::model::Thread;
use ctxview_disk::side_files::possible_logs;
use ctxview_disk::{Library, Listing, open_log, parse_ref};
use ctxview_lesson::FORMATS;
use ctxview_readers::{Error, LogLocation, Reading};
use ctxview_session::{Log, ThreadRef};
use rayon::prelude::*;

use crate::budget::session_numbers;
use crate::result::LabResult;

/// A ref, and its numbers or why it has none.
pub type Measured = (String, Result<LabResult, String>);

/// One for each main thread, and for each other file. Sub-agents belong to their parent's student.
pub fn on_disk(files: &[PathBuf]) -> Vec<Measured> {
    let mut library = Library::default();
    library.scan(files);
    let Listing {
        mut sessions,
        mut problems,
    } = library.listing();
    sessions.retain(|session| session.parent.is_none());

    let mut by_log = BTreeMap::<_, Vec<_>>::new();
    for entry in &sessions {
        let reference = parse_ref(&entry.reference);
        by_log
            .entry(reference.path.clone())
            .or_default()
            .push(reference);
    }
    let is_side_file = |path: &str| possible_logs(path.as_ref()).any(|it| by_log.contains_key(&it));
    problems.retain(|problem| !is_side_file(&problem.path));
    let rows = by_log
        .par_iter()
        .flat_map_iter(|(_, threads)| rows_of_log(threads));
    let unread = problems.into_par_iter().map(|it| {
        let error = open_log(&ThreadRef::of(&it.path)).err();
        (it.path, Err(error.map_or(it.message, reason)))
    });
    rows.chain(unread).collect()
}

/// A file is read once for all of its threads. Only a database is read thread by thread.
fn rows_of_log(threads: &[ThreadRef]) -> Vec<Measured> {
    let first = threads.first().and_then(|it| open_log(it).ok());
    let read: HashMap<_, _> = first.iter().flat_map(Log::threads).collect();
    let facts = |log: &Log| (log.format(), log.problems().len());
    let of_first = first.as_ref().map(facts);
    let row = |reference: &ThreadRef| {
        let name = reference.to_string();
        let numbers = match of_first.zip(read.get(&reference.id.as_deref())) {
            Some(((format, unread), thread)) => measure(&name, thread, format, unread),
            None => open_log(reference)
                .map_err(|error| error.to_string())
                .and_then(|own| {
                    let (format, unread) = facts(&own);
                    measure(&name, own.thread(), format, unread)
                }),
        };
        (name, numbers)
    };
    threads.par_iter().map(row).collect()
}

/// The main thread of a file in an archive.
pub fn in_memory(path: &Path, bytes: &[u8]) -> Result<LabResult, String> {
    let reading = Reading::of_bytes(&FORMATS, &LogLocation::in_memory(path, []), bytes);
    let reading = reading.map_err(reason)?;
    let thread = reading
        .require_thread(path, None)
        .map_err(|error| error.to_string())?;
    measure(
        &path.display().to_string(),
        thread,
        reading.format.name,
        reading.problems().len(),
    )
}

/// The list of all formats would be of no use to an instructor.
fn reason(error: Error) -> String {
    match error {
        Error::UnknownFormat { path, .. } => format!(
            "{} is in no format that ctxview reads. Ask for the file that “Save the hand-in” writes.",
            path.display()
        ),
        other => other.to_string(),
    }
}

fn measure(
    name: &str,
    thread: &Thread,
    format: &str,
    unread_records: usize,
) -> Result<LabResult, String> {
    if thread.calls().is_empty() {
        return Err(format!(
            "{name} has no calls. Ask for a session in which the model replied."
        ));
    }
    let mut method = vec![format!("Counted from a log in the format {format}.")];
    if unread_records > 0 {
        method.push(format!(
            "Records of it that could not be read: {unread_records}."
        ));
    }
    Ok(LabResult {
        numbers: session_numbers(&Analysis::of(thread, &Default::default())),
        tables: Vec::new(),
        method,
    })
}
