//! What a model received, call by call: the session model, its token counts, the views drawn from
//! them and the eviction simulator. Nothing here knows a log format or performs I/O.

pub mod account;
pub mod count;
pub mod evict;
pub mod figure;
pub mod limits;
pub mod mask;
pub mod model;
pub mod model_table;
pub mod number;
pub mod text;
pub mod version;
pub mod view;

// For tests. Behind a feature, it would make every crate build twice: for the tests, and to run.
#[doc(hidden)]
pub mod sketch;
