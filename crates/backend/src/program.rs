use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ctxview_core::mask::{Mask, MaskedText, Privacy};
use ctxview_disk::Settings;
use ctxview_session::{Editor, Failure, Session};

use crate::events::AppEvent;

/// Takes the session on screen and the lesson editor, as far as they are open.
pub type Job<'a> = &'a mut dyn FnMut(Option<&mut Session>, Option<&mut Editor>);

/// The app or the web page.
pub trait Program {
    /// Runs the job once, and sends the UI whatever that changed in the session.
    fn run(&self, job: Job);

    fn send(&self, event: AppEvent);

    /// Adds a file or a folder to the start screen.
    fn list(&self, place: &Path, is_folder: bool);
}

impl dyn Program + '_ {
    pub fn with_open<T>(
        &self,
        job: impl FnOnce(Option<&mut Session>, Option<&mut Editor>) -> T,
    ) -> T {
        let (mut job, mut outcome) = (Some(job), None);
        self.run(&mut |session, editor| outcome = job.take().map(|job| job(session, editor)));
        outcome.expect("a program runs each job once")
    }

    pub fn with_editor<T>(
        &self,
        job: impl FnOnce(&mut Session, Option<&mut Editor>) -> T,
    ) -> Result<T, Failure> {
        let outcome = self.with_open(|session, editor| Some(job(session?, editor)));
        outcome.ok_or_else(Failure::no_session)
    }

    pub fn with<T>(&self, job: impl FnOnce(&mut Session) -> T) -> Result<T, Failure> {
        self.with_editor(|session, _| job(session))
    }

    /// For work that needs every count.
    pub fn with_counted<T>(&self, job: impl FnOnce(&Session) -> T) -> Result<T, Failure> {
        self.with(|session| job(session.count_all()))
    }

    /// For work whose words may leave the machine.
    pub fn with_mask<T>(&self, job: impl FnOnce(&Session, &Mask) -> T) -> Result<T, Failure> {
        self.with_counted(|it| Ok(job(it, &it.mask(Privacy::Masked)?)))?
    }

    pub fn mask_phrases(&self, text: &str) -> Result<MaskedText, Failure> {
        Ok(self.with(|it| it.mask(Privacy::Full))??.show(text))
    }

    pub fn notify(&self, message: impl ToString) {
        let message = message.to_string();
        self.send(AppEvent::Notice { message });
    }

    /// A failure becomes a notice, as the change holds until the program ends all the same.
    pub fn change_settings(&self, edit: impl FnOnce(&mut Settings)) {
        if let Err(error) = Settings::change(edit) {
            self.notify(error);
        }
    }
}

/// A request that panicked must not stop all later ones.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
