//! Follows one file. An append-only log is read on from where it stopped, and anything else again whole.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ctxview_core::model::Problem;
use ctxview_lesson::FORMATS;
use ctxview_readers::database;
use ctxview_readers::{Error, RecordCursor, Sink, detect_format};
use ctxview_session::Change;

use crate::files::Disk;
use crate::system::{OpenFile, Stamp, system};

pub struct Follower<S> {
    path: PathBuf,
    /// The thread to read, if the file turns out to be a database.
    pub id: Option<String>,
    state: Option<Progress<S>>,
}

struct Progress<S> {
    sink: S,
    stamp: Stamp,
    /// Knows the side files that the sink was read from.
    disk: Arc<Disk>,
    /// None for a database.
    cursor: Option<RecordCursor>,
    caveat: Option<String>,
}

impl<S: Sink> Follower<S> {
    pub fn new(path: &Path, id: Option<String>) -> Self {
        Self {
            path: path.to_owned(),
            id,
            state: None,
        }
    }

    pub fn sink(&self) -> Option<&S> {
        Some(&self.state.as_ref()?.sink)
    }

    pub fn sink_mut(&mut self) -> Option<&mut S> {
        Some(&mut self.state.as_mut()?.sink)
    }

    pub fn unfinished_line(&self) -> Option<Problem> {
        self.state.as_ref()?.cursor.as_ref()?.unfinished_line()
    }

    /// Why what was read may not be all there is.
    pub fn caveat(&self) -> Option<String> {
        self.state.as_ref()?.caveat.clone()
    }

    /// The file's length when it was last read, if its lines can be read from an offset.
    pub fn plain_length(&self) -> Option<u64> {
        let state = self.state.as_ref()?;
        let is_plain = state.cursor.as_ref()?.is_plain();
        is_plain.then_some(state.stamp.length)
    }

    /// The other files and folders whose change has the log read again.
    pub fn side_files(&self) -> Vec<PathBuf> {
        let state = self.state.as_ref();
        state.map_or_else(Vec::new, |state| state.disk.followed())
    }

    /// Reads what is new. After an error, the sink still holds what was read before.
    pub fn poll(&mut self) -> Result<Change<S>, Error> {
        let failed = |error| Error::reading(&self.path, error);
        let stamp = system().stamp(&self.path).map_err(failed)?;
        if !stamp.is_file {
            return Err(Error::NotAFile(self.path.clone()));
        }
        let state = self.state.as_mut();
        let current = state.filter(|state| !state.disk.has_followed_file_changed());
        if current.as_ref().is_some_and(|state| state.stamp == stamp) {
            return Ok(Change::None);
        }
        let mut file = system().open(&self.path).map_err(failed)?;
        if let Some(state) = current
            && let Some(cursor) = &mut state.cursor
            && state.sink.can_read_on()
            && stamp.may_extend(state.stamp)
            && cursor.can_read_on(&mut file)
        {
            cursor
                .read_on(&mut file, stamp.length, &mut state.sink)
                .map_err(failed)?;
            state.stamp = stamp;
            return Ok(Change::Appended);
        }
        let state = self.read_whole(&mut file, stamp)?;
        let old = self.state.replace(state);
        Ok(Change::Restarted(old.map(|old| old.sink)))
    }

    fn read_whole(&self, file: &mut Box<dyn OpenFile>, stamp: Stamp) -> Result<Progress<S>, Error> {
        let failed = |error| Error::reading(&self.path, error);
        let mut start = Vec::new();
        file.rewind().map_err(failed)?;
        let mut magic = file.take(database::MAGIC.len() as u64);
        magic.read_to_end(&mut start).map_err(failed)?;

        let disk = Arc::<Disk>::default();
        let log = disk.log(&self.path);
        let (sink, cursor, caveat) = if start == database::MAGIC {
            let snapshot = system().open_database(&log);
            let snapshot = snapshot.map_err(Error::in_database(&self.path))?;
            let sink = S::of_database(&FORMATS, &snapshot.database, self.id.as_deref());
            match (sink, snapshot.caveat) {
                // What is missing is the likely cause, as a young database has all its tables there.
                (Err(_), Some(caveat)) => return Err(Error::Incomplete(caveat)),
                (sink, caveat) => (sink?, None, caveat),
            }
        } else {
            let (format, mut cursor) = detect_format(&FORMATS, &self.path, file)?;
            let mut sink = S::start(format, &log);
            cursor
                .read_on(file, stamp.length, &mut sink)
                .map_err(failed)?;
            (sink, Some(cursor), None)
        };
        Ok(Progress {
            sink,
            stamp,
            disk,
            cursor,
            caveat,
        })
    }
}
