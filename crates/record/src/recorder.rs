//! Writes the recording, on a thread of its own.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use ctxview_disk::user_folders;
use ctxview_readers::decode::{self, LONGEST_LINE};
use ctxview_readers::is_model_path;
use ctxview_readers::recording::{RecordedCall, RecordingWriter, header};

use crate::error::Error;
use crate::proxy::{CopiedBody, Event, Exchange};
use crate::tally::{Tally, note};

pub struct RecordingFile {
    pub path: PathBuf,
    file: File,
    is_new: bool,
    /// The first line, until it is written together with the first call.
    header: String,
    /// Where the last whole line ends.
    length: u64,
}

impl RecordingFile {
    /// Without a path, it gets a free name in the usual folder.
    pub fn create(path: Option<&Path>, agent: &str) -> Result<Self, Error> {
        let path = path.map_or_else(|| free_path(agent), Path::to_owned);
        let earlier = path.metadata().ok();
        if earlier
            .as_ref()
            .is_some_and(|it| it.is_dir() || it.len() > 0)
        {
            return Err(Error::Exists(path));
        }
        let file = open_private(&path, earlier.is_none());
        let project = std::env::current_dir().ok();
        Ok(Self {
            file: file.map_err(|source| Error::Unwritable {
                path: path.clone(),
                source,
            })?,
            is_new: earlier.is_none(),
            header: header(agent, project.as_deref().and_then(Path::to_str)),
            length: 0,
            path,
        })
    }

    /// A line is written whole or not at all, so a later one can follow once there is room again.
    fn append(&mut self, line: &str) -> io::Result<()> {
        let text = [self.header.as_str(), line].concat();
        let written = self.file.write_all(text.as_bytes());
        match written {
            Ok(()) => {
                self.length += text.len() as u64;
                self.header.clear();
            }
            // If this fails too, the reader reports a damaged line.
            Err(_) => _ = self.file.set_len(self.length),
        }
        written
    }
}

fn free_path(agent: &str) -> PathBuf {
    let time = jiff::ZonedDateTime::now()
        .strftime("%Y-%m-%d-%H%M%S")
        .to_string();
    // The process's id tells apart recordings that start in the same second.
    user_folders::recordings().join(format!("{time}-{agent}-{}.jsonl", std::process::id()))
}

fn open_private(path: &Path, is_new: bool) -> io::Result<File> {
    let mut folders = std::fs::DirBuilder::new();
    let mut options = File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        options.mode(0o600);
    }
    folders
        .recursive(true)
        .create(path.parent().ok_or(ErrorKind::IsADirectory)?)?;
    let file = options.append(true).create_new(is_new).open(path)?;
    #[cfg(unix)]
    if !is_new && file.metadata()?.is_file() {
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    Ok(file)
}

pub struct Recorder(JoinHandle<(Tally, RecordingFile)>);

pub fn start(mut file: RecordingFile) -> (Sender<Event>, Recorder) {
    // A limit on the size of files would otherwise end the proxy, where it should only fail a write.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let (sender, events) = channel();
    let thread = std::thread::spawn(move || {
        let (mut tally, mut writer) = (Tally::default(), RecordingWriter::default());
        for event in events {
            match event {
                Event::Socket => tally.sockets += 1,
                Event::Unreached(cause) => note(&mut tally.unreached, cause),
                Event::Exchange(exchange) => {
                    let record = || record(&exchange, &mut writer, &mut file, &mut tally);
                    let outcome = catch_unwind(AssertUnwindSafe(record));
                    if let Err(error) =
                        outcome.unwrap_or(Err(io::Error::other("a fault in ctxview")))
                    {
                        note(&mut tally.lost, error.to_string());
                    }
                }
            }
        }
        (tally, file)
    });
    (sender, Recorder(thread))
}

impl Recorder {
    /// Waits until the proxy has stopped and all is written. A new file that got no call is removed.
    pub fn finish(self) -> (Tally, Option<PathBuf>) {
        let Ok((
            tally,
            RecordingFile {
                path,
                file,
                is_new,
                length,
                ..
            },
        )) = self.0.join()
        else {
            return (Tally::default(), None);
        };
        drop(file);
        if is_new && length == 0 {
            // An empty file that stays does no harm.
            let _ = std::fs::remove_file(&path);
        }
        (tally, (length > 0).then_some(path))
    }
}

fn record(
    exchange: &Exchange,
    writer: &mut RecordingWriter,
    file: &mut RecordingFile,
    tally: &mut Tally,
) -> io::Result<()> {
    let (time, path) = (exchange.time, &exchange.path);
    let request = match decoded(&exchange.request) {
        Some(request) => request,
        None if is_model_path(path) => {
            return Err(io::Error::other("a request was past the limit of 256 MB"));
        }
        None => Vec::new(),
    };
    let response = decoded(&exchange.response).unwrap_or_default();
    let call = RecordedCall::of(time, path, &request, &response);
    match (call, exchange.status) {
        (Some(_), status @ 300..) => note(&mut tally.refused, status),
        (Some(call), _) => {
            writer.add(call, |line| file.append(line))?;
            tally.calls += 1;
            tally.cut_replies += usize::from(exchange.response.is_cut());
        }
        (None, _) => tally.other_requests += 1,
    }
    Ok(())
}

/// A body without its compression, or None if it is past the limit. One that was cut off gives what had come.
fn decoded(body: &CopiedBody) -> Option<Vec<u8>> {
    const BUFFER_BYTES: usize = 4096;
    let bytes = body.bytes()?;
    let reader: Box<dyn Read> = match body.encoding.as_str() {
        "br" => Box::new(brotli_decompressor::Decompressor::new(
            &bytes[..],
            BUFFER_BYTES,
        )),
        "deflate" => Box::new(flate2::read::ZlibDecoder::new(&bytes[..])),
        _ => Box::new(decode::decoded(&bytes[..]).ok()?),
    };
    let mut content = Vec::new();
    let _ = reader.take(LONGEST_LINE).read_to_end(&mut content);
    Some(content).filter(|content| (content.len() as u64) < LONGEST_LINE)
}
