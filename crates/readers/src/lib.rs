//! Many formats, one model. A reader knows one format and yields threads; nothing after it knows
//! the format. Adding a harness takes one module and one line in [`FORMATS`].
//!
//! Readers take bytes or an open database, and reach side files only through a [`FileSystem`].

mod atif;
mod builder;
mod capture;
mod claude_code;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod cursor_agent;
pub mod database;
pub mod decode;
mod dialogue;
mod error;
mod export;
mod files;
mod foreign;
mod format;
pub mod framing;
mod gaps;
mod gemini;
mod har;
mod hermes;
mod json;
mod langchain;
mod line_parts;
mod markers;
mod message_lists;
mod opencode;
mod opencode2;
mod otel;
mod outline;
mod paths;
mod pi;
mod project_context;
mod qwen;
mod raw_bodies;
mod reading;
mod record;
pub mod recording;
mod shown_place;
mod side_requests;
mod swe_agent;
pub mod text;
mod vscode;
mod wire;
mod workshop;

pub use capture::is_model_path;
pub use cursor::{RecordCursor, Sink, detect_format};
pub use error::Error;
pub use files::{Entry, FileSystem, LogLocation, Metadata};
pub use foreign::refusal_of_text;
pub use format::{Format, Formats, Places, Reader, Skimmer};
pub use json::as_text;
pub use outline::Outline;
pub use reading::{Reading, database_format, database_outlines};
pub use record::{parse_record, parse_records};
pub use shown_place::{LogPlace, OperatingSystem};
pub use wire::form::form_of;
pub use wire::tools::call as tool_call;

/// In the order in which they are tried.
pub static FORMATS: Formats = &[
    &recording::FORMAT,
    &qwen::FORMAT,
    &claude_code::FORMAT,
    &pi::FORMAT,
    &hermes::FORMAT,
    &opencode2::FORMAT,
    &opencode::FORMAT,
    &codex::FORMAT,
    &gemini::FORMAT,
    &vscode::CHAT,
    &vscode::TRANSCRIPT,
    &vscode::REQUESTS,
    &copilot::FORMAT,
    &cline::FORMAT,
    &cursor_agent::FORMAT,
    &atif::FORMAT,
    &swe_agent::FORMAT,
    &langchain::FORMAT,
    &otel::FORMAT,
    &project_context::FORMAT,
    &har::FORMAT,
    &raw_bodies::FORMAT,
    &capture::FORMAT,
    &workshop::FORMAT,
];

/// Where each harness keeps its logs on this system.
pub fn log_places(system: OperatingSystem) -> Vec<LogPlace> {
    LogPlace::all(FORMATS.iter().flat_map(|it| it.shown_places), system)
}
