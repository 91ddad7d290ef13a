//! The lesson editor's state. While it is open, the session on screen is the lesson that it makes.

use std::path::Path;
use std::sync::Mutex;

use ctxview_backend::{locked, opening};
use ctxview_disk::{ReadError, model_table, parse_ref, stable_hash};
use ctxview_session::{Editor, EditorStart, Failure, ThreadRef};
use tauri::{AppHandle, Manager};

#[derive(Default)]
pub struct Editing(Mutex<Option<OpenEditor>>);

pub struct OpenEditor {
    pub editor: Editor,
    /// Of the source's file, as it was read or last saved from here.
    file_hash: Option<String>,
}

impl OpenEditor {
    fn hash_of_file(&self) -> Option<String> {
        let log = self.editor.source()?.log();
        log.thread().lesson.as_ref()?;
        let bytes = std::fs::read(log.key().path).ok()?;
        Some(stable_hash(&String::from_utf8_lossy(&bytes)))
    }

    /// Whether another program has written to the lesson's file meanwhile.
    pub fn is_behind_file(&self) -> bool {
        self.hash_of_file() != self.file_hash
    }

    pub fn note_saved(&mut self, path: &Path) {
        let source = self.editor.source().map(|it| it.log().key().path);
        let resolved = |path: &Path| ctxview_disk::user_folders::expand(path).canonicalize().ok();
        if source.is_some_and(|source| resolved(&source) == resolved(path)) {
            self.file_hash = self.hash_of_file();
        }
    }
}

/// The open session's lock, if it is needed too, is taken first.
pub fn with_optional<T>(app: &AppHandle, job: impl FnOnce(Option<&mut OpenEditor>) -> T) -> T {
    job(locked(&app.state::<Editing>().inner().0).as_mut())
}

pub fn with<T>(app: &AppHandle, job: impl FnOnce(&mut Editor) -> T) -> Result<T, Failure> {
    let done = with_optional(app, |open| open.map(|it| job(&mut it.editor)));
    done.ok_or_else(no_editor)
}

pub fn no_editor() -> Failure {
    Failure::invalid("No lesson is being edited. Open the editor again.")
}

/// Without a ref, the lesson is blank.
pub fn start(app: &AppHandle, reference: Option<&str>) -> Result<EditorStart, Failure> {
    let open = |text: &str| -> Result<_, ReadError> {
        let mut reference = parse_ref(text);
        let session = opening::session(&reference)?;
        match session.thread().lesson.is_some() && reference.id.take().is_some() {
            true => opening::session(&reference),
            false => Ok(session),
        }
    };
    let editor = Editor::new(reference.map(open).transpose()?, model_table().0.into())?;
    let mut open = OpenEditor {
        editor,
        file_hash: None,
    };
    open.file_hash = open.hash_of_file();
    let start = open.editor.start();
    *locked(&app.state::<Editing>().inner().0) = Some(open);
    Ok(start)
}

pub fn stop(app: &AppHandle) {
    locked(&app.state::<Editing>().inner().0).take();
}

pub fn is_edited_lesson(reference: &ThreadRef) -> bool {
    reference.path == Path::new(Editor::REFERENCE)
}
