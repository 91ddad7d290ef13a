//! Lessons: their file, steps, captions and tasks, editing one, and freezing a session as one. `docs/lessons.md`
//! describes the file.

pub mod bundled;
mod captions;
pub mod edit;
pub mod file;
mod freeze;
mod key;
pub mod migrate;
mod placeholder;
mod read;
mod step;
pub mod talk;
mod task;

use std::sync::LazyLock;

use ctxview_readers::Format;

pub use captions::{Figures, analyses, filled_steps, largest_call};
pub use file::WrittenSteps;
pub use freeze::{Error, Frozen, Plan, freeze};
pub use key::Key;
pub use step::{
    Against, Beat, EvictionTab, Filter, LoopStage, MaskedStep, Place, Step, StepView, ViewState,
    Zoom,
};
pub use task::{Assignment, Task, TaskKind};

/// Every format that ctxview opens: lessons, and then the logs.
pub static FORMATS: LazyLock<Vec<&Format>> =
    LazyLock::new(|| [&[&read::FORMAT], ctxview_readers::FORMATS].concat());

/// The place of a fault and what it is, and then, after a semicolon, the remedy.
type Fault = String;
