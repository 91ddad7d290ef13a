//! One open thread, kept up to date with its file.

use std::cell::{RefCell, RefMut};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use ctxview_core::model::{Problem, Thread};
use ctxview_core::model_table::ModelTable;
use ctxview_lesson::{FORMATS, Step, bundled};
use ctxview_readers::{LogLocation, Reading, form_of};
use ctxview_views::ByteView;

use crate::follower::{Change, Follower};
use crate::log_lines::LineIndex;
use crate::masking::Learning;
use crate::{Error, ReadError, ThreadRef};

static NO_THREAD: LazyLock<Thread> = LazyLock::new(Thread::default);

enum Source {
    File(Follower<Reading>),
    Bundled(Reading),
}

pub struct Session {
    reference: ThreadRef,
    source: Source,
    line_index: RefCell<LineIndex>,
    learning: RefCell<Learning>,
}

impl Session {
    pub fn open(reference: ThreadRef) -> Result<Self, Error> {
        match reference.path.to_str().and_then(bundled::find) {
            Some(text) => Self::of_text(reference, text),
            None => {
                let follower = Follower::new(&reference.path, reference.id.clone());
                Self::start(reference, Source::File(follower))
            }
        }
    }

    /// One JSON document, such as a lesson, that is in no file. `reference` names it in messages.
    pub fn of_text(reference: ThreadRef, text: &str) -> Result<Self, Error> {
        let log = LogLocation::in_memory(&reference.path, []);
        let reading = Reading::of_bytes(&FORMATS, &log, text.as_bytes())?;
        Self::of_reading(reference, reading)
    }

    pub fn of_reading(reference: ThreadRef, reading: Reading) -> Result<Self, Error> {
        Self::start(reference, Source::Bundled(reading))
    }

    /// A lesson's steps with their placeholders filled in. A log has none.
    pub fn steps(&self, models: &Arc<ModelTable>) -> Result<Vec<Step>, Error> {
        let sessions = ctxview_lesson::analyses(&self.threads(), models);
        let damaged = |message| ReadError::Damaged {
            path: self.reference.path.clone(),
            problem: Problem {
                line: None,
                message,
            },
        };
        Ok(ctxview_lesson::filled_steps(&sessions).map_err(damaged)?)
    }

    fn start(reference: ThreadRef, source: Source) -> Result<Self, Error> {
        let mut session = Self {
            reference,
            source,
            line_index: RefCell::default(),
            learning: RefCell::default(),
        };
        session.refresh()?;
        session.check()?;
        Ok(session)
    }

    /// Reads what is new. If anything was, returns how many blocks are still what they were.
    pub fn refresh(&mut self) -> Result<Option<usize>, Error> {
        let known_blocks = self.thread().blocks().len();
        let Source::File(follower) = &mut self.source else {
            return Ok(None);
        };
        let change = follower.poll()?;
        // A database's newest thread stays the one on screen when a newer one starts.
        let first = follower
            .sink()
            .and_then(|reading| Some(reading.threads().first()?.0?.to_owned()));
        follower.id = follower.id.take().or(first);
        Ok(match change {
            Change::None => None,
            Change::Appended => Some(known_blocks),
            Change::Restarted(old) => {
                self.line_index.take();
                let old = old
                    .as_ref()
                    .and_then(|old| old.thread(self.reference.id.as_deref()));
                let unchanged = old.map_or(0, |old| self.thread().blocks_shared_with(old));
                self.learning().keep_first(unchanged);
                Some(unchanged)
            }
        })
    }

    /// Frees what is kept only to read appended lines quickly, which is about half of its memory.
    pub fn shrink(&mut self) {
        if let Source::File(follower) = &mut self.source
            && let Some(reading) = follower.sink_mut()
        {
            reading.shrink();
        }
    }

    /// Fails if the file no longer holds the thread.
    pub fn check(&self) -> Result<(), Error> {
        let ThreadRef { path, id } = &self.reference;
        if let Some(reading) = self.reading() {
            reading.require_thread(path, id.as_deref())?;
        }
        Ok(())
    }

    pub fn reference(&self) -> &ThreadRef {
        &self.reference
    }

    /// Names the thread for good. A bare database's ref does not, as it means the newest thread.
    pub fn key(&self) -> ThreadRef {
        let own = self.reference.absolute();
        let first_id = || Some(self.threads().first()?.0?.to_owned());
        ThreadRef {
            id: own.id.clone().or_else(first_id),
            ..own
        }
    }

    /// The files to watch.
    pub fn files(&self) -> Vec<PathBuf> {
        let Source::File(follower) = &self.source else {
            return Vec::new();
        };
        [follower.side_files(), vec![self.reference.path.clone()]].concat()
    }

    /// Whether it comes from a file that may change.
    pub fn is_live(&self) -> bool {
        matches!(self.source, Source::File(_))
    }

    pub fn thread(&self) -> &Thread {
        let thread = self
            .reading()
            .and_then(|reading| reading.thread(self.reference.id.as_deref()));
        thread.unwrap_or(&NO_THREAD)
    }

    /// Every thread that was read with this one, by id. The first has none, unless it is a database's.
    pub fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.reading()
            .map_or_else(Vec::new, |reading| reading.threads())
    }

    /// A copy of any thread. One that was read with this session is not read again.
    pub(crate) fn copy_of(&self, reference: &ThreadRef) -> Result<Thread, Error> {
        let is_same_file = reference.absolute().path == self.reference.absolute().path;
        let mut threads = self.threads().into_iter();
        match threads.find(|(id, _)| is_same_file && *id == reference.id.as_deref()) {
            Some((_, thread)) => Ok(thread.clone()),
            None => Ok(Self::open(reference.clone())?.thread().clone()),
        }
    }

    /// Turns to another of its [`threads`](Self::threads).
    pub fn turn_to(&mut self, id: Option<String>) {
        self.reference.id = id;
        self.learning().keep_first(0);
    }

    /// The call at `index`, measured in bytes.
    pub fn bytes(&self, index: usize) -> Option<ByteView> {
        let form = form_of(self.thread(), index)?;
        let mut view = ByteView::of(&self.thread().calls()[index], &form);
        if self
            .thread()
            .blocks()
            .iter()
            .any(|block| block.keys.is_some())
        {
            let caveat = "What was masked or left out when this lesson was frozen";
            view.unobserved.insert(0, caveat.into());
        }
        Some(view)
    }

    pub fn format(&self) -> &'static str {
        self.reading().map_or("", |reading| reading.format.name)
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.reading()
            .map_or_else(Vec::new, |reading| reading.problems())
    }

    /// A half-written last line. It is a problem only for someone who will not wait for the rest.
    pub fn unfinished_line(&self) -> Option<Problem> {
        let Source::File(follower) = &self.source else {
            return None;
        };
        follower.unfinished_line()
    }

    /// For a file of plain lines: their index, and the length up to which the file has been read.
    pub(crate) fn line_index(&self) -> Option<(RefMut<'_, LineIndex>, u64)> {
        let Source::File(follower) = &self.source else {
            return None;
        };
        Some((self.line_index.borrow_mut(), follower.plain_length()?))
    }

    pub(crate) fn learning(&self) -> RefMut<'_, Learning> {
        self.learning.borrow_mut()
    }

    pub(crate) fn reading(&self) -> Option<&Reading> {
        match &self.source {
            Source::File(follower) => follower.sink(),
            Source::Bundled(reading) => Some(reading),
        }
    }
}
