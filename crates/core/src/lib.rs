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

#[cfg(any(test, feature = "sketch"))]
pub mod sketch;
