//! The app, as the shared backend sees it.

use std::path::Path;

use ctxview_backend::{AppEvent, Job, Program};
use ctxview_disk::Settings;
use tauri::AppHandle;

use crate::{editing, events, open_session, places};

struct App<'a>(&'a AppHandle);

pub fn program(app: &AppHandle) -> Box<dyn Program + '_> {
    Box::new(App(app))
}

impl Program for App<'_> {
    fn run(&self, job: Job) {
        open_session::with_optional(self.0, |session| {
            editing::with_optional(self.0, |open| job(session, open.map(|it| &mut it.editor)));
        });
    }

    fn send(&self, event: AppEvent) {
        events::send(self.0, event);
    }

    fn list(&self, place: &Path, is_folder: bool) {
        places::list(self.0, place);
        if is_folder {
            let remember = |it: &mut Settings| _ = places::add_once(&mut it.folders, place);
            program(self.0).change_settings(remember);
        }
    }
}
