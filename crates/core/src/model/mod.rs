//! The one model that every reader yields.

mod block;
mod call;
mod category;
mod family;
mod file_access;
mod form;
mod keys;
mod lesson;
mod provenance;
mod sequences;
mod thread;
mod tokens;

pub use block::{Block, BlockId, Content, Evidence, HarmonyPart, ImageDetail, Origin, Role};
pub use call::{CacheMissCause, Call, CallKind, Compaction, Fidelity, Missing, Passes, Usage};
pub use category::Category;
pub use family::{Family, claude_version};
pub use file_access::{Action, FileAccess};
pub use form::{Form, FormClass, FormPart};
pub use keys::Keys;
pub use lesson::{Delegation, Lesson};
pub use provenance::{Owner, Provenance};
pub use sequences::{Sequences, Splice};
pub use thread::{Problem, Thread};
pub use tokens::Tokens;
