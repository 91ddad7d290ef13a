//! Assignments and the work that their tasks ask for, hand-ins, and grading a class.

pub mod assignment;
pub mod budget;
pub mod buried;
pub mod class;
pub mod digests;
pub mod document;
#[cfg(not(target_family = "wasm"))]
pub mod endpoint;
pub mod evidence;
pub mod hand_in;
mod markdown;
pub mod redesign;
pub mod result;
pub mod rule;
mod text_file;
pub mod written;
mod yaml;

pub use text_file::read_text;
