//! Starting, and opening what the user has named.

use std::path::PathBuf;

use ctxview_disk::system::{is_file, is_folder};
use ctxview_disk::{
    ReadError, Settings, absolute_ref, is_text, model_table, open_log_or_text, parse_ref, talks,
};
use ctxview_lesson::bundled::{self, Course};
use ctxview_session::{Session, ThreadRef};

use crate::events::AppEvent;
use crate::program::Program;

/// Tells of any fault in the user's settings.
pub fn start(program: &dyn Program) -> Vec<Course> {
    for error in Settings::load().err().into_iter().chain(model_table().1) {
        program.notify(error);
    }
    bundled::courses()
}

/// Shows a file, or lists a folder from now on.
pub fn open(program: &dyn Program, path: &str) {
    let reference = absolute_ref(&parse_ref(path));
    if is_folder(&reference.path) {
        program.list(&reference.path.components().collect::<PathBuf>(), true);
        return program.send(AppEvent::Show { reference: None });
    }
    if talks::is_talk(&reference.path) {
        let path = reference.path.display().to_string();
        return match talks::open(&reference.path) {
            Ok(talk) => program.send(AppEvent::Talk { talk, path }),
            Err(message) => program.notify(message),
        };
    }
    if is_file(&reference.path) && !is_text(&reference.path) {
        program.list(&reference.path, false);
    }
    let reference = Some(reference.to_string());
    program.send(AppEvent::Show { reference });
}

/// Not yet counted, and with the window that the user declared for it.
pub fn session(reference: &ThreadRef) -> Result<Session, ReadError> {
    let window = Settings::load().unwrap_or_default().window_of(reference);
    let log = open_log_or_text(reference)?;
    Ok(Session::new(log, model_table().0.into(), window))
}
