//! Copies of the bodies that pass. No header or query is among what leaves this module.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ctxview_readers::decode::LONGEST_LINE;
use http_body_util::BodyExt;
use http_body_util::combinators::BoxBody;
use hyper::HeaderMap;
use hyper::body::{Bytes, Incoming};
use hyper::header::CONTENT_ENCODING;

pub type Body = BoxBody<Bytes, hyper::Error>;

pub enum Event {
    Exchange(Exchange),
    /// A request did not reach the upstream: its host, and the cause.
    Unreached(String),
    Socket,
}

pub struct Exchange {
    pub time: jiff::Timestamp,
    pub path: String,
    pub status: u16,
    pub request: CopiedBody,
    pub response: CopiedBody,
}

#[derive(Clone)]
pub struct CopiedBody {
    pub encoding: String,
    progress: Arc<Mutex<Progress>>,
}

#[derive(Default)]
struct Progress {
    pieces: Vec<Bytes>,
    length: u64,
    is_cut: bool,
}

impl CopiedBody {
    pub fn new(headers: &HeaderMap) -> Self {
        let encoding = headers
            .get(CONTENT_ENCODING)
            .and_then(|it| it.to_str().ok());
        Self {
            encoding: encoding.unwrap_or_default().to_ascii_lowercase(),
            progress: Arc::default(),
        }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// None past the limit.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let progress = self.progress();
        (progress.length <= LONGEST_LINE).then(|| progress.pieces.concat())
    }

    pub fn is_cut(&self) -> bool {
        self.progress().is_cut
    }

    /// Passes `body` on piece by piece, and copies each. `until_end` is dropped with the body.
    pub fn of(&self, body: Incoming, until_end: Option<Pending>) -> Body {
        let (copy, on_error) = (self.clone(), self.clone());
        let body = body.map_frame(move |frame| {
            let _ = &until_end;
            let mut progress = copy.progress();
            progress.length += frame.data_ref().map_or(0, |it| it.len() as u64);
            match progress.length <= LONGEST_LINE {
                true => progress.pieces.extend(frame.data_ref().cloned()),
                false => progress.pieces.clear(),
            }
            frame
        });
        let note_cut = move |error| {
            on_error.progress().is_cut = true;
            error
        };
        body.map_err(note_cut).boxed()
    }
}

/// An exchange whose reply is under way. It is recorded when that ends, in whatever way.
pub struct Pending(Option<Exchange>, Sender<Event>);

impl Pending {
    pub fn new(exchange: Exchange, events: Sender<Event>) -> Self {
        Self(Some(exchange), events)
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let Some(exchange) = self.0.take() {
            // Without a recorder, the agent still goes on.
            let _ = self.1.send(Event::Exchange(exchange));
        }
    }
}
