//! What the app has to do with `ctxview record`: it names the program, and opens what that records.

use std::path::Path;

use ctxview_backend::AppEvent;
use ctxview_disk::user_folders;
use ctxview_disk::watching::follow_new_recordings;
use tauri::AppHandle;
use tauri::async_runtime::spawn;

use crate::{events, places};

const PROGRAM: &str = "ctxview";

pub fn open_new_ones(app: &AppHandle) {
    let (app, folder) = (app.clone(), user_folders::recordings());
    if folder.is_dir() {
        places::list(&app, &folder);
    }
    spawn(follow_new_recordings(
        folder.clone(),
        move |reference, is_first| {
            places::list(&app, &folder);
            events::send(
                &app,
                AppEvent::Recording {
                    reference,
                    is_first,
                },
            );
        },
    ));
}

/// What a shell needs to start the command line: its name, or its path where it lies only beside the app.
pub fn program() -> String {
    let beside = std::env::current_exe().map(|app| app.with_file_name(PROGRAM));
    match beside.ok().and_then(|path| which::which(path).ok()) {
        Some(path) if which::which(PROGRAM).is_err() => for_a_shell(&path),
        _ => PROGRAM.into(),
    }
}

fn for_a_shell(path: &Path) -> String {
    let path = path.to_string_lossy();
    match cfg!(windows) {
        // PowerShell would take a quoted path for a string.
        true if path.contains(' ') => format!("& \"{path}\""),
        true => path.into(),
        false => shlex::try_quote(&path).map_or(PROGRAM.into(), Into::into),
    }
}
