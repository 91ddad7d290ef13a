//! What a program tells the UI without being asked.

use std::path::PathBuf;

use ctxview_disk::Listing;
use ctxview_lesson::talk::Talk;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum AppEvent {
    /// The folders and files that are listed have changed. Their listing follows.
    Places {
        places: Vec<String>,
    },
    Listing {
        listing: Listing,
        /// How many files are still to be read. A fuller listing follows.
        unread: usize,
    },
    /// Show this thread, or the session list if null.
    Show {
        reference: Option<String>,
    },
    /// A talk's file was opened.
    Talk {
        talk: Talk,
        path: String,
    },
    /// The session that a live demonstration waits for has begun.
    SessionBegan {
        reference: String,
    },
    /// `ctxview record` has begun a conversation, which may be a later one of its file.
    Recording {
        reference: String,
        is_first: bool,
    },
    Notice {
        message: String,
    },
    Dragging {
        over: bool,
    },
    Command {
        command: MenuCommand,
    },
    /// A key that was pressed in the speaker notes.
    Key {
        key: String,
    },
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MenuCommand {
    Sessions,
    Sequence,
    Profile,
    Eviction,
    Compare,
    Bytes,
    Find,
    LargerText,
    SmallerText,
    Appearance,
    Present,
    Notes,
    Keys,
}

impl AppEvent {
    pub fn places(places: &[PathBuf]) -> Self {
        let places = places.iter().map(|it| it.display().to_string()).collect();
        Self::Places { places }
    }
}
