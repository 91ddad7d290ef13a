//! What a model received, call by call: the session model, its token counts and accounts, and
//! masking. Nothing here knows a log format or performs I/O.

pub mod account;
mod analysis;
pub mod cost;
pub mod count;
pub mod layout;
pub mod limits;
pub mod mask;
pub mod model;
pub mod model_table;
pub mod number;
pub mod paths;
pub mod phrase;
pub mod presence;
pub mod remainder;
pub mod stride;
pub mod text;
pub mod version;

pub use analysis::{Analysis, CacheMiss, PrefixChange};

// For tests. Behind a feature, it would make every crate build twice: for the tests, and to run.
#[doc(hidden)]
pub mod sketch;
