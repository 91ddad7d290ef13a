//! Everything that touches the disk: finding, opening, following and watching session files, and the
//! user's settings. Logs are only ever opened read-only.

mod error;
mod follower;
pub mod lessons;
mod library;
mod reference;
mod session;
mod settings;
mod viewer;
mod watch;

pub use error::Error;
pub use library::{FileProblem, Library, Listing, SessionEntry, usual_places};
pub use reference::ThreadRef;
pub use session::Session;
pub use settings::{Settings, model_table};
pub use viewer::{EvictionReply, Viewer, ViewerUpdate};
pub use watch::Watch;
