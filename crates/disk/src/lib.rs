//! Everything that touches the disk: finding, opening, following and watching session files, and the
//! user's settings. Logs are only ever opened read-only.

mod discovery;
pub mod drafts;
mod error;
mod family;
mod follower;
pub mod lessons;
mod library;
mod lines;
mod log_lines;
mod masking;
mod merging;
mod models;
mod neighbours;
mod own_files;
pub mod phrases;
mod reading;
mod reference;
mod session;
mod settings;
mod source;
mod stamp;
pub mod user_folders;
mod viewer;
mod watch;
pub mod wildcards;
pub mod writing;
mod wsl;

pub use ctxview_readers::shares::share_of;
pub use discovery::{files_under, usual_places};
pub use error::Error;
pub use family::{AgentFamily, Relative};
pub use library::{FileProblem, Library, Listing, ListingUpdate, SessionEntry, keep_listing};
pub use log_lines::{LineReach, LogLine, LogLines};
pub use models::model_table;
pub use reference::ThreadRef;
pub use session::Session;
pub use settings::{Endpoint, Preference, Preferences, Settings, Theme};
pub use source::Source;
pub use viewer::{Answer, EvictionReply, OtherSide, Question, Viewer, ViewerUpdate};
pub use watch::Watch;
pub use wsl::WslSearch;
