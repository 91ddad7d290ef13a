//! Everything that touches the disk: finding, opening, following and watching session files, and the
//! user's settings. Logs are only ever opened read-only.

mod discovery;
mod error;
mod follower;
pub mod lessons;
mod library;
mod lines;
mod reference;
mod session;
mod settings;
mod stamp;
mod viewer;
mod watch;

pub use discovery::usual_places;
pub use error::Error;
pub use library::{FileProblem, Library, Listing, SessionEntry};
pub use reference::ThreadRef;
pub use session::Session;
pub use settings::{Settings, model_table};
pub use viewer::{EvictionReply, Viewer, ViewerUpdate};
pub use watch::Watch;
