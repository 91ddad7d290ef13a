//! The class view.

use std::path::PathBuf;

use ctxview_disk::user_folders::expand;
use ctxview_labs::class::Class;
use tokio::task::block_in_place;

use super::message;

#[tauri::command]
pub async fn class_collect(folder: PathBuf) -> Result<Class, String> {
    block_in_place(|| Class::collect(&expand(&folder))).map_err(message)
}
