//! One open thread, kept up to date with its file.

use std::cell::{RefCell, RefMut};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ctxview_core::model::{Problem, Thread};
use ctxview_core::view::ByteView;
use ctxview_readers::database::{self, Database};
use ctxview_readers::decode::LONGEST_LINE;
use ctxview_readers::framing::{self, Record};
use ctxview_readers::{Format, Reader, form_of, parse_record};

use crate::follower::{Change, Follower, Sink};
use crate::log_lines::LineIndex;
use crate::{Error, ThreadRef, lessons};

/// A file of nothing but damage would otherwise yield a problem for every line.
const MOST_PROBLEMS: usize = 1000;

static NO_THREAD: LazyLock<Thread> = LazyLock::new(Thread::default);

struct Reading {
    reader: Box<dyn Reader>,
    problems: Vec<Problem>,
    problems_left_out: usize,
}

impl Sink for Reading {
    const LARGEST_SAMPLE: u64 = LONGEST_LINE + 1;

    fn start(format: &'static Format, path: &Path) -> Self {
        Self {
            reader: format.reader(path),
            problems: Vec::new(),
            problems_left_out: 0,
        }
    }

    fn take(&mut self, record: Result<Record, Problem>) {
        let read = |Record { line, bytes }| {
            let value = parse_record(bytes).map_err(|error| framing::damaged(line, &error))?;
            self.reader.read(value, line).map_err(|message| Problem {
                line: Some(line),
                message,
            })
        };
        match record.and_then(read) {
            Err(problem) if self.problems.len() < MOST_PROBLEMS => self.problems.push(problem),
            Err(_) => self.problems_left_out += 1,
            Ok(()) => {}
        }
    }

    fn pause(&mut self) -> Vec<PathBuf> {
        self.reader.pause();
        self.reader.side_files()
    }

    /// Without an id, the thread is the newest that is no sub-agent.
    fn from_database(database: &Database, id: Option<&str>) -> database::Result<Self> {
        let id = match id {
            Some(id) => Some(id.to_owned()),
            None => {
                let outlines = database.outlines()?.into_iter();
                let newest =
                    outlines.max_by_key(|outline| (outline.parent_key.is_none(), outline.updated));
                newest.and_then(|outline| outline.id)
            }
        };
        let (thread, problems) = id
            .as_ref()
            .map_or(Ok(None), |id| database.thread(id))?
            .unzip();
        Ok(Self {
            reader: Box::new(Stored(id.zip(thread))),
            problems: problems.unwrap_or_default(),
            problems_left_out: 0,
        })
    }
}

/// A thread that was read whole from a database, with its id.
struct Stored(Option<(String, Thread)>);

impl Reader for Stored {
    fn read(&mut self, _: serde_json::Value, _: u32) -> Result<(), String> {
        Err("a database has no records".into())
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.0
            .iter()
            .map(|(id, thread)| (Some(id.as_str()), thread))
            .collect()
    }
}

impl Reading {
    fn thread(&self, id: Option<&str>) -> Option<&Thread> {
        self.reader
            .threads()
            .into_iter()
            .find(|(other, _)| id.is_none() || *other == id)
            .map(|(_, thread)| thread)
    }
}

enum Source {
    File(Follower<Reading>),
    Bundled(Reading, &'static Format),
}

pub struct Session {
    reference: ThreadRef,
    source: Source,
    line_index: RefCell<LineIndex>,
}

impl Session {
    pub fn open(reference: ThreadRef) -> Result<Self, Error> {
        match reference.path.to_str().and_then(lessons::find) {
            Some(text) => Self::of_text(reference, text),
            None => {
                let follower = Follower::new(&reference.path, reference.id.clone());
                Self::start(reference, Source::File(follower))
            }
        }
    }

    /// One JSON document, such as a lesson, that is in no file. `reference` names it in messages.
    pub fn of_text(reference: ThreadRef, text: &str) -> Result<Self, Error> {
        let format = framing::detect(text.as_bytes())
            .ok_or_else(|| Error::UnknownFormat(reference.path.clone()))?;
        let mut reading = Reading::start(format, &reference.path);
        framing::document_records(text.as_bytes()).for_each(|record| reading.take(record));
        Self::start(reference, Source::Bundled(reading, format))
    }

    fn start(reference: ThreadRef, source: Source) -> Result<Self, Error> {
        let mut session = Self {
            reference,
            source,
            line_index: RefCell::default(),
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
            .and_then(|(reading, _)| Some(reading.reader.threads().first()?.0?.to_owned()));
        follower.id = follower.id.take().or(first);
        Ok(match change {
            Change::None => None,
            Change::Appended => Some(known_blocks),
            Change::Restarted(old) => {
                self.line_index.take();
                let old = old
                    .as_ref()
                    .and_then(|old| old.thread(self.reference.id.as_deref()));
                Some(old.map_or(0, |old| self.thread().blocks_shared_with(old)))
            }
        })
    }

    /// Fails if the file no longer holds the thread.
    pub fn check(&self) -> Result<(), Error> {
        let ThreadRef { path, id } = self.reference.clone();
        if self
            .reading()
            .is_some_and(|(reading, _)| reading.thread(id.as_deref()).is_some())
        {
            return Ok(());
        }
        // A file that yields no thread at all is damaged, whichever was asked for.
        let problem = self.problems().into_iter().next();
        Err(match (id, problem.filter(|_| self.threads().is_empty())) {
            (Some(id), None) => Error::NoSuchThread { path, id },
            (_, Some(problem)) => Error::Damaged {
                path,
                problem: Problem {
                    line: None,
                    ..problem
                },
            },
            (None, None) => Error::Empty(path),
        })
    }

    pub fn reference(&self) -> &ThreadRef {
        &self.reference
    }

    /// The files to watch.
    pub fn files(&self) -> Vec<PathBuf> {
        let Source::File(follower) = &self.source else {
            return Vec::new();
        };
        follower
            .companions()
            .chain([self.reference.path.as_path()])
            .map(PathBuf::from)
            .collect()
    }

    /// Whether it comes from a file that may change.
    pub fn is_live(&self) -> bool {
        matches!(self.source, Source::File(_))
    }

    pub fn thread(&self) -> &Thread {
        let thread = self
            .reading()
            .and_then(|(reading, _)| reading.thread(self.reference.id.as_deref()));
        thread.unwrap_or(&NO_THREAD)
    }

    /// Every thread that was read with this one, by id. The first has none, unless it is a database's.
    pub fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.reading()
            .map_or_else(Vec::new, |(reading, _)| reading.reader.threads())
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
        self.reading().map_or("", |(_, format)| format.name)
    }

    pub fn problems(&self) -> Vec<Problem> {
        let Some((reading, _)) = self.reading() else {
            return Vec::new();
        };
        let left_out = (reading.problems_left_out > 0).then(|| Problem {
            line: None,
            message: format!(
                "{} more records could not be read",
                reading.problems_left_out
            ),
        });
        let mut problems = [reading.problems.clone(), reading.reader.problems()].concat();
        problems.sort_by_key(|problem| problem.line);
        problems.extend(left_out);
        problems
    }

    /// A half-written last line. It is a problem only for someone who will not wait for the rest.
    pub fn unfinished_line(&self) -> Option<Problem> {
        let Source::File(follower) = &self.source else {
            return None;
        };
        follower.unfinished_line().map(|line| Problem {
            line: Some(line),
            message:
                "the last line is unfinished; if the agent is still writing, read the file again"
                    .into(),
        })
    }

    /// For a file of plain lines: their index, and the length up to which the file has been read.
    pub(crate) fn line_index(&self) -> Option<(RefMut<'_, LineIndex>, u64)> {
        let Source::File(follower) = &self.source else {
            return None;
        };
        Some((self.line_index.borrow_mut(), follower.plain_length()?))
    }

    fn reading(&self) -> Option<(&Reading, &'static Format)> {
        match &self.source {
            Source::File(follower) => follower.sink(),
            Source::Bundled(reading, format) => Some((reading, format)),
        }
    }
}
