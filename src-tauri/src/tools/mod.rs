//! The workbench's commands.

pub mod class;
pub mod documents;
pub mod editor;
pub mod endpoint;
pub mod files;
pub mod labs;

/// A failure, as the UI shows it.
fn message(error: impl ToString) -> String {
    error.to_string()
}

/// Every field for a number sends its text here.
#[tauri::command]
pub fn parse_number(text: String, least: u64, most: Option<u64>) -> Result<u64, String> {
    ctxview_core::number::parse_within(&text, least, most)
}
