//! The system's file dialogs. Those that block give None if the user gives up.

use std::path::Path;

use tauri::AppHandle;
use tauri_plugin_dialog::{DialogExt, FilePath};

use crate::home;

/// Opens the chosen file or folder.
pub fn open(app: &AppHandle, is_folder: bool) {
    let (dialog, app) = (app.dialog().file(), app.clone());
    let open = move |path: Option<FilePath>| {
        if let Some(path) = path {
            home::open(&app, &path.to_string());
        }
    };
    if is_folder {
        let dialog = dialog.set_title("Watch a folder of sessions");
        dialog.pick_folder(open);
    } else {
        let dialog = dialog.set_title("Open a session, a lesson, a talk or a text");
        dialog.pick_file(open);
    }
}

pub fn pick(app: &AppHandle, is_folder: bool) -> Option<String> {
    let dialog = app.dialog().file();
    let path = match is_folder {
        true => dialog.blocking_pick_folder(),
        false => dialog.blocking_pick_file(),
    };
    path.map(|path| path.to_string())
}

pub fn pick_target(app: &AppHandle, near: &Path) -> Option<String> {
    let dialog = app
        .dialog()
        .file()
        .set_directory(near.parent().unwrap_or(Path::new("")))
        .set_file_name(near.file_name().unwrap_or_default().to_string_lossy());
    dialog.blocking_save_file().map(|path| path.to_string())
}
