//! Waits for files to change. It needs threads, so the web page polls instead.

mod listing;
mod next_session;
mod recordings;
mod watch;

pub use self::listing::{ListingUpdate, keep_listing};
pub use self::next_session::NextSession;
pub use self::recordings::follow_new_recordings;
pub use self::watch::Watch;
