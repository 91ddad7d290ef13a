//! An open log, turned to one of its threads.

use std::cell::OnceCell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ctxview_core::model::{Missing, Problem, Thread};
use ctxview_readers::{Error, Format, Reading, text};

use crate::failure::Failure;

static NO_THREAD: LazyLock<Thread> = LazyLock::new(Thread::default);

/// Names one thread: a path or a bundled lesson, with `#id` where that holds several.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ThreadRef {
    pub path: PathBuf,
    pub id: Option<String>,
}

impl ThreadRef {
    /// The first thread of a log, or the newest of a database.
    pub fn of(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            id: None,
        }
    }

    /// Another thread of the same log.
    pub fn with_id(&self, id: Option<&str>) -> Self {
        Self {
            path: self.path.clone(),
            id: id.map(str::to_owned),
        }
    }
}

impl fmt::Display for ThreadRef {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.path.display())?;
        self.id.iter().try_for_each(|id| write!(out, "#{id}"))
    }
}

/// What a log's threads are read from. The defaults suit bytes that never change.
pub trait Input: Send {
    fn reading(&self) -> &Reading;

    /// Reads what is new. After an error, the reading still holds what was read before.
    fn poll(&mut self) -> Result<Change<Reading>, Error> {
        Ok(Change::None)
    }

    /// The files and folders whose change calls for a poll.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// A half-written last line, which is a problem only for someone who will not wait for the rest.
    fn unfinished_line(&self) -> Option<Problem> {
        None
    }

    /// Why what was read may not be all there is, and the remedy.
    fn caveat(&self) -> Option<String> {
        None
    }

    /// Whether it was read from a file whose later changes cannot be seen.
    fn is_copy(&self) -> bool {
        false
    }

    /// Frees what is kept only to read appended lines quickly.
    fn shrink(&mut self) {}

    /// None unless single lines can be read.
    fn line_count(&mut self) -> Option<u32> {
        None
    }

    /// `number` counts from 1, up to the last [`line_count`](Self::line_count).
    fn line(&self, _number: u32) -> Option<Vec<u8>> {
        None
    }
}

impl Input for Reading {
    fn reading(&self) -> &Reading {
        self
    }
}

pub enum Change<T> {
    None,
    Appended,
    /// The log was read again from its start. This is what was read before, if anything.
    Restarted(Option<T>),
}

/// What a session needs from outside its log. The defaults suit a log that is alone.
pub trait Host: Sync {
    fn parse_ref(&self, text: &str) -> ThreadRef {
        ThreadRef::of(text)
    }

    /// The same path, whatever the working folder.
    fn absolute(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn open(&self, reference: &ThreadRef) -> Result<Log, Error> {
        Err(Error::NotFound(reference.path.clone()))
    }

    /// The threads among which a log's parent and sub-agents are, oldest first.
    fn threads_beside(&self, _path: &Path, _format: &Format) -> Vec<ListedThread> {
        Vec::new()
    }

    /// A number that changes whenever the file does.
    fn version(&self, _path: &Path) -> Option<u64> {
        None
    }

    /// Names the log's open thread in drafts.
    fn draft_key(&self, log: &Log) -> String {
        log.key().to_string()
    }

    /// The phrases that the user masks in this log's session.
    fn phrases(&self, _log: &Log) -> Result<Vec<String>, Failure> {
        Ok(Vec::new())
    }

    /// The user's home folder, whose name is private.
    fn home(&self) -> Option<PathBuf> {
        None
    }
}

struct Alone;

impl Host for Alone {}

pub struct ListedThread {
    pub reference: ThreadRef,
    pub parent: Option<ThreadRef>,
}

pub struct Log {
    reference: ThreadRef,
    absolute_path: PathBuf,
    pub(crate) input: Box<dyn Input>,
    pub(crate) host: &'static dyn Host,
    /// Kept until the log changes, as listing a folder is slow.
    threads_beside: OnceCell<Vec<ListedThread>>,
}

impl Log {
    /// Fails if `input` does not hold the thread.
    pub fn new(
        reference: &ThreadRef,
        input: impl Input + 'static,
        host: &'static dyn Host,
    ) -> Result<Self, Error> {
        let log = Self {
            reference: reference.clone(),
            absolute_path: host.absolute(&reference.path),
            input: Box::new(input),
            host,
            threads_beside: OnceCell::new(),
        };
        log.check()?;
        Ok(log)
    }

    /// A log that is in no file. `name` stands for it in messages.
    pub fn in_memory(name: &str, reading: Reading) -> Result<Self, Error> {
        Self::new(&ThreadRef::of(name), reading, &Alone)
    }

    /// Reads what is new. If anything was, returns how many blocks are still what they were.
    pub fn refresh(&mut self) -> Result<Option<usize>, Error> {
        let known_blocks = self.thread().blocks().len();
        let unchanged_blocks = match self.input.poll()? {
            Change::None => return Ok(None),
            Change::Appended => known_blocks,
            Change::Restarted(old) => {
                let id = self.reference.id.as_deref();
                let old = old.as_ref().and_then(|old| old.thread(id));
                old.map_or(0, |old| self.thread().blocks_shared_with(old))
            }
        };
        self.forget_threads_beside();
        Ok(Some(unchanged_blocks))
    }

    /// Fails if the log no longer holds the thread.
    pub fn check(&self) -> Result<(), Error> {
        let ThreadRef { path, id } = &self.reference;
        let found = self.input.reading().require_thread(path, id.as_deref());
        found.map(drop)
    }

    /// For a log that will not be followed. It frees about half of the memory.
    pub fn shrink(&mut self) {
        self.input.shrink();
    }

    pub(crate) fn turn_to(&mut self, id: Option<String>) {
        self.reference.id = id;
    }

    /// As it was given.
    pub fn reference(&self) -> &ThreadRef {
        &self.reference
    }

    /// Names the thread for good. A bare database's ref does not, as it means the newest thread.
    pub fn key(&self) -> ThreadRef {
        let first_id = || self.threads().first()?.0;
        let id = self.reference.id.as_deref().or_else(first_id);
        ThreadRef::of(&self.absolute_path).with_id(id)
    }

    /// The files to watch.
    pub fn files(&self) -> Vec<PathBuf> {
        self.input.files()
    }

    /// Whether the log is a file, which may change.
    pub fn is_live(&self) -> bool {
        !self.files().is_empty()
    }

    pub fn format(&self) -> &'static str {
        self.input.reading().format.name
    }

    /// Whether it is a plain text, and no record of requests.
    pub fn is_text(&self) -> bool {
        self.format() == text::FORMAT.name
    }

    /// What a student can do to see the parts that this log leaves out.
    pub fn how_to_see_the_rest(&self) -> &'static str {
        self.input.reading().format.how_to_see_the_rest
    }

    /// The command that `ctxview record` is to run for that, if it can help.
    pub fn command_to_record(&self) -> Option<&'static str> {
        self.input.reading().format.command_to_record
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.input.reading().problems()
    }

    pub fn unfinished_line(&self) -> Option<Problem> {
        self.input.unfinished_line()
    }

    pub fn thread(&self) -> &Thread {
        let thread = self.input.reading().thread(self.reference.id.as_deref());
        thread.unwrap_or(&NO_THREAD)
    }

    /// Every thread that was read with this one, by id. The first has none, unless it is a database's.
    pub fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.input.reading().threads()
    }

    /// The refs of the other threads in this log's file.
    pub fn other_threads(&self) -> Vec<ThreadRef> {
        let read: Vec<_> = self.threads().into_iter().map(|(id, _)| id).collect();
        let own = (self.reference.id.as_deref()).or(read.first().copied().flatten());
        // Of a database only one thread is read.
        let ids = if matches!(read[..], [Some(_)]) {
            let listed = self.threads_beside().iter().rev().map(|it| &it.reference);
            let in_file = listed.filter(|it| it.path == self.absolute_path);
            in_file.map(|it| it.id.as_deref().or(own)).collect()
        } else {
            read
        };
        let others = ids.into_iter().filter(|id| *id != own);
        others.map(|id| self.reference.with_id(id)).collect()
    }

    /// A thread of this or any other log. One that was read with this log is not read again.
    pub fn other_thread(&self, reference: &ThreadRef) -> Result<Thread, Error> {
        let is_same_log = self.host.absolute(&reference.path) == self.absolute_path;
        let mut threads = self.threads().into_iter();
        match threads.find(|(id, _)| is_same_log && *id == reference.id.as_deref()) {
            Some((_, thread)) => Ok(with_unread_parts(thread, &self.problems())),
            None => Ok(self.host.open(reference)?.thread_to_analyse()),
        }
    }

    /// The thread, in which the calls after a problem lack whatever could not be read.
    pub fn thread_to_analyse(&self) -> Thread {
        with_unread_parts(self.thread(), &self.problems())
    }

    pub(crate) fn threads_beside(&self) -> &[ListedThread] {
        let format = self.input.reading().format;
        let list = || self.host.threads_beside(&self.absolute_path, format);
        self.threads_beside.get_or_init(list)
    }

    pub(crate) fn forget_threads_beside(&mut self) {
        self.threads_beside.take();
    }
}

fn with_unread_parts(thread: &Thread, problems: &[Problem]) -> Thread {
    let mut thread = thread.clone();
    let Some(first_line) = problems.iter().map(|problem| problem.line).min() else {
        return thread;
    };
    let calls = thread.calls().len();
    for index in 0..calls {
        let call = thread.call_mut(index);
        // A line after the last call may have held a later one.
        let is_after = call.line.is_none() || call.line >= first_line || index + 1 == calls;
        if is_after && !call.missing.contains(&Missing::EarlierMessages) {
            call.missing.push(Missing::UnreadParts);
        }
    }
    thread
}
