//! The workbench's commands.

pub mod class;
pub mod editor;
pub mod endpoint;
pub mod export;
pub mod files;
pub mod labs;

/// A failure, as the UI shows it.
fn message(error: impl ToString) -> String {
    error.to_string()
}
