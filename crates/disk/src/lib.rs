//! Everything that touches the disk: finding, opening, following and watching session files, and the
//! user's settings. Logs are only ever opened read-only.

mod database;
mod discovery;
pub mod drafts;
mod error;
mod family;
mod files;
mod follower;
mod library;
mod log_lines;
mod masking;
mod merging;
mod models;
mod own_files;
pub mod phrases;
mod reference;
mod session;
mod settings;
mod shares;
mod source;
mod stamp;
pub mod user_folders;
mod viewer;
mod watch;
pub mod wildcards;
pub mod writing;
mod wsl;

pub use discovery::{files_under, usual_places};
pub use error::{Error, ReadError};
pub use family::{AgentFamily, Relative};
pub use files::start_of;
pub use library::{FileProblem, Library, Listing, ListingUpdate, SessionEntry, keep_listing};
pub use log_lines::{LineReach, LogLine, LogLines};
pub use models::model_table;
pub use reference::ThreadRef;
pub use session::Session;
pub use settings::{Endpoint, Preference, Preferences, Settings, Theme};
pub use shares::share_of;
pub use source::Source;
pub use viewer::{Answer, EvictionReply, OtherSide, Question, Viewer, ViewerUpdate};
pub use watch::Watch;
pub use wsl::WslSearch;
