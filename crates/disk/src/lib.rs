//! Everything that touches the disk: finding, opening, following and watching logs, saving, and the
//! user's settings. Logs are only ever opened read-only.

pub mod archive;
mod database;
mod discovery;
pub mod drafts;
mod error;
mod exports;
mod files;
mod follower;
mod library;
mod line_index;
mod logs;
mod own_files;
pub mod phrases;
mod reference;
pub mod saving;
mod session_keys;
mod settings;
mod shares;
pub mod side_files;
pub mod system;
pub mod talks;
mod texts;
pub mod user_folders;
#[cfg(not(target_family = "wasm"))]
pub mod watching;
pub mod wildcards;
mod writing;
mod wsl;

pub use ctxview_readers::text::{TextCount, TextTokenizer};
pub use discovery::{files_under, is_text, usual_places};
pub use error::{Error, ReadError};
pub use exports::{WORKBOOK_AUTHOR, is_export};
pub use files::{holds_login, is_skipped, start_of, text_of};
pub use library::{FileProblem, Library, Listing, SessionEntry};
pub use logs::open_log;
pub use own_files::{UNSTORED_FOLDER, stable_hash};
pub use reference::{absolute_ref, parse_ref};
pub use settings::{Endpoint, Preference, Preferences, Settings, Theme, model_table};
pub use shares::share_of;
pub use texts::{open_log_or_text, open_text};
pub use wsl::WslSearch;
