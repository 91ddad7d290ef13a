//! What the file is that a save would replace.

use std::path::Path;

use ctxview_session::{Log, ThreadRef};

use crate::side_files::possible_logs;
use crate::{ReadError, is_export, open_log, start_of, user_folders};

const HEAD_BYTES: u64 = 256 * 1024;

/// Each field marks a file of the user's work, even a damaged one.
const WORK: [(&str, &str); 5] = [
    ("\"ctxview_talk\"", "a talk"),
    ("\"ctxview_hand_in\"", "a hand-in"),
    ("\"ctxview_policy\"", "a policy"),
    ("\"limits\"", "a policy"),
    ("\"ctxview_lesson\"", "a lesson that does not open"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    /// Nothing, an earlier export, or the very bytes that are to be written.
    Replaceable,
    /// A session that was exported as a lesson, to which nobody has added a step.
    FrozenCopy,
    Work(&'static str),
    Log(&'static str),
    Other,
}

impl Existing {
    /// `path` has no links in it.
    pub fn at(path: &Path, new: &[u8]) -> Self {
        let Ok(length) = path.metadata().map(|found| found.len()) else {
            return Self::Replaceable;
        };
        if length == new.len() as u64 && std::fs::read(path).is_ok_and(|old| old == new) {
            return Self::Replaceable;
        }
        let Ok(head) = start_of(path, HEAD_BYTES) else {
            return Self::Work("a file that cannot be read");
        };
        if is_export(path) {
            return Self::Replaceable;
        }
        let marked = WORK.iter().find(|(mark, _)| head.contains(mark));
        let opened = open_log(&ThreadRef::of(path));
        match (opened, marked) {
            (Ok(session), _) => Self::of_session(&session),
            _ if possible_logs(path).any(|log| log.is_file()) => {
                Self::Log("a file that belongs to a log")
            }
            (_, Some((_, what))) => Self::Work(what),
            _ if is_own_file(path) => Self::Work("one of ctxview’s own files"),
            (
                Err(
                    ReadError::Damaged { .. }
                    | ReadError::Database { .. }
                    | ReadError::TooLarge { .. },
                ),
                _,
            ) => Self::Log("a log"),
            _ if length == 0 => Self::Replaceable,
            _ => Self::Other,
        }
    }

    fn of_session(session: &Log) -> Self {
        let thread = session.thread();
        match &thread.lesson {
            None => Self::Log("a log"),
            Some(_) if !ctxview_lesson::WrittenSteps::of(thread).steps.is_empty() => {
                Self::Work("a lesson with steps")
            }
            // Only freezing gives a block its keys.
            Some(_) if thread.blocks().iter().all(|it| it.keys.is_some()) => Self::FrozenCopy,
            Some(_) => Self::Work("a lesson that someone wrote"),
        }
    }
}

fn is_own_file(path: &Path) -> bool {
    let folders = [user_folders::config(), user_folders::data()]
        .into_iter()
        .flatten();
    let mut own = folders.filter_map(|folder| folder.join("ctxview").canonicalize().ok());
    own.any(|folder| path.starts_with(folder))
}
