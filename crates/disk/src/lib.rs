//! Everything that touches the disk: finding, opening, following and watching session files, and the
//! user's settings. Logs are only ever opened read-only.

mod database;
mod discovery;
pub mod drafts;
mod error;
mod files;
mod follower;
mod library;
mod line_index;
mod logs;
mod merging;
mod models;
mod own_files;
pub mod phrases;
mod reference;
mod settings;
mod shares;
mod stamp;
pub mod user_folders;
mod watch;
pub mod wildcards;
pub mod writing;
mod wsl;

pub use discovery::{files_under, usual_places};
pub use error::{Error, ReadError};
pub use files::start_of;
pub use library::{FileProblem, Library, Listing, ListingUpdate, SessionEntry, keep_listing};
pub use logs::open_log;
pub use models::model_table;
pub use reference::{absolute_ref, parse_ref};
pub use settings::{Endpoint, Preference, Preferences, Settings, Theme};
pub use shares::share_of;
pub use watch::Watch;
pub use wsl::WslSearch;
