//! What the app and the web page both do for the UI, beside answering for its open session. Each
//! implements [`Program`], and adds a table of the requests that are its own.

pub mod documents;
mod events;
pub mod opening;
mod program;
mod request;
mod session_figures;

pub use events::{AppEvent, MenuCommand};
pub use program::{Job, Program, locked};
pub use request::{SharedRequest, SharedResponse, answer_either, answer_json};
