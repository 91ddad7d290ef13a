//! An open session, and the requests that it answers for the app, exported pages and the command
//! line. Files reach it only through [`Input`] and [`Host`], which `ctxview-disk` implements.

mod ask;
mod editor;
mod failure;
mod log;
mod log_lines;
mod masking;
pub mod relatives;
pub mod request;
mod session;

pub use ask::{IsCancelled, TypedRequest};
pub use editor::{CheckedStep, Editor, EditorStart, SessionNames};
pub use failure::{Failure, FailureKind};
pub use log::{Change, Host, Input, ListedThread, Log, ThreadRef};
pub use log_lines::{LineReach, LogLine, LogLines};
pub use request::{Request, Response};
pub use session::{EvictionReply, OtherSide, Session, Update};
