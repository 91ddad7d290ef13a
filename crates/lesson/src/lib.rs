//! Lessons: their file, steps and captions, and freezing a session as one. `docs/lessons.md`
//! describes the file.

pub mod bundled;
mod captions;
pub mod file;
mod freeze;
pub mod migrate;
mod placeholder;
mod read;
mod step;
pub mod talk;

use std::sync::LazyLock;

use ctxview_readers::Format;

pub use captions::{analyses, filled_steps};
pub use file::written_steps;
pub use freeze::{Error, Frozen, LessonStart, Plan, freeze};
pub use step::{
    Against, Beat, EvictionTab, Filter, LoopStage, MaskedStep, Place, Step, StepView, ViewState,
    Zoom,
};

/// Every format that ctxview opens: lessons, and then the logs.
pub static FORMATS: LazyLock<Vec<&Format>> =
    LazyLock::new(|| [&[&read::FORMAT], ctxview_readers::FORMATS].concat());

/// The place of a fault and what it is, and then, after a semicolon, the remedy.
type Fault = String;
