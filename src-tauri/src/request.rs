//! What only the app can answer, as it needs the disk, the network or the system.

use std::path::PathBuf;

use ctxview_backend::{AppEvent, answer_either};
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::Tokens;
use ctxview_core::text::SavedText;
use ctxview_disk::{Endpoint, Settings, saving};
use ctxview_evict::{Options, StrategyName};
use ctxview_labs::budget;
use ctxview_labs::class::{Class, ClassQuery};
use ctxview_labs::digests::DigestRequest;
use ctxview_labs::document::Document;
use ctxview_lesson::edit::{BlockEdit, FigureChoice, ListedBlock};
use ctxview_lesson::{Plan, Step, ViewState};
use ctxview_session::{
    CheckedStep, EditorStart, Failure, FailureKind, Session, SessionNames, Update,
};
use serde_json::Value;
use tauri::ipc::{Channel, Response};
use tauri::{AppHandle, Window};
use tokio::task::block_in_place;

use crate::presenting::{self, SpeakerNotes};
use crate::program::program;
use crate::slides::{self, SlideTarget};
use crate::{
    demonstration, dialogs, documents, editing, endpoint, events, home, menu, open_session,
    recordings,
};

ctxview_session::requests! {
    enum DesktopRequest -> DesktopResponse;
    |app: &AppHandle, is_cancelled|

    // The start screen.
    ChooseToOpen { is_folder: bool } -> () = dialogs::open(app, is_folder);
    FindSessions {} -> () = home::find_sessions(app);
    Forget { place: PathBuf } -> () = home::forget(app, &place);
    RecordingProgram {} -> String = recordings::program();

    // The open session.
    CloseSession {} -> () = open_session::close(app);
    NoteDrawn { revision: u32 } -> () = open_session::note_drawn(app, revision);

    // Presenting.
    Present { on: bool, in_window: bool } -> () =
        presenting::present(app, on, in_window).map_err(refused)?;
    /// A null folder ends the wait.
    WaitForSession { folder: Option<PathBuf> } -> () = demonstration::wait_in(app, folder.as_deref())?;
    ToggleNotes {} -> () = presenting::toggle_notes(app).map_err(refused)?;
    PublishNotes { notes: SpeakerNotes } -> () = presenting::publish_notes(app, notes);
    /// A clicker sends its keys to the speaker notes while they have the focus.
    ForwardKey { key: String } -> () = events::send(app, AppEvent::Key { key });

    // Files.
    /// A free path for a new file, named after the title. A folder has an empty extension.
    SuggestPath { title: String, extension: String } -> PathBuf =
        saving::suggest(&saving::file_name_for(&title, &extension));
    PickPath { is_folder: bool } -> Option<String> = dialogs::pick(app, is_folder);
    PickTarget { near: PathBuf } -> Option<String> = dialogs::pick_target(app, &near);
    SaveDocument { document: Document, path: PathBuf, is_agreed: bool } -> () =
        documents::save(app, &document, &path, is_agreed)?;

    // The lesson editor.
    /// A null ref starts a blank lesson.
    StartEditing { reference: Option<String> } -> EditorStart = editing::start(app, reference.as_deref())?;
    /// Puts the lesson with all these edits on screen.
    EditBlocks { edits: Vec<BlockEdit>, model: Option<SavedText> } -> Vec<SessionNames> =
        edit_blocks(app, &edits, model.as_ref())?;
    ListedBlocks { session: Option<String>, call: usize } -> Vec<ListedBlock> =
        editing::with(app, |it| it.lesson().list(session.as_deref(), call))?;
    BlockContent { session: Option<String>, block: String } -> Option<ctxview_lesson::edit::BlockContent> =
        editing::with(app, |it| it.lesson().content(session.as_deref(), &block))?;
    CheckSteps { steps: Vec<Step> } -> Vec<CheckedStep> =
        editing::with(app, |it| steps.into_iter().map(|step| it.check(step)).collect())?;
    FigureChoices { state: ViewState } -> Vec<FigureChoice> =
        editing::with(app, |it| FigureChoice::all(&state, it.figures()))?;
    /// The editor's ref then opens the lesson as it would be saved.
    PreviewLesson { plan: Plan } -> () = editing::with(app, |it| it.preview(&plan))??;

    // Slides.
    CloseStage { stage: u32 } -> () = open_session::close_stage(app, stage);
    /// Refuses what saving would refuse, before the slides are drawn.
    CheckSlideTarget { target: SlideTarget } -> () = slides::check(&target)?;
    /// Each file is in Base64.
    SaveSlides { target: SlideTarget, files: Vec<String> } -> () = slides::save(&target, files)?;

    // The model endpoint.
    LoadEndpoint {} -> Option<Endpoint> = Settings::load()?.endpoint;
    SetEndpoint { endpoint: Option<Endpoint> } -> () = endpoint::set(endpoint)?;
    AskModel { prompt: String } -> String = endpoint::ask(&program(app).mask_phrases(&prompt)?)?;
    CancelModel {} -> () = endpoint::cancel();
    PrepareDigest { budget: Tokens, options: Options, digest: usize } -> Option<DigestRequest> =
        program(app).with_mask(|it, mask| prepare_digest(it, mask, budget, &options, digest))?;

    // Assignments.
    BudgetHarnesses {} -> Vec<&'static str> = budget::harnesses();
    MeasureFolder { query: budget::FolderQuery } -> budget::MeasuredFolder =
        query.measure().map_err(Failure::invalid)?;
    CollectClass { query: ClassQuery } -> Class = Class::collect(&query).map_err(Failure::file)?;
}

/// Takes a request of this table, or of the shared one.
#[tauri::command]
pub async fn ask_program(app: AppHandle, request: Value) -> Result<Response, Failure> {
    let json =
        block_in_place(|| answer_either::<DesktopRequest, _>(&*program(&app), &app, request))?;
    Ok(Response::new(json))
}

#[tauri::command]
pub async fn open_session(
    app: AppHandle,
    window: Window,
    stage: Option<u32>,
    reference: String,
    privacy: Privacy,
    updates: Channel<Update>,
) -> Result<(), Failure> {
    let file = open_session::open(&app, &window, stage, &reference, privacy, updates).await?;
    // The session is open, whether or not the list of recent files can be kept.
    block_in_place(|| {
        if file.is_some_and(|file| Settings::change(|it| it.note_opened(&file)).is_ok()) {
            let _ = menu::list_recent(&app);
        }
    });
    Ok(())
}

fn refused(error: tauri::Error) -> Failure {
    FailureKind::System.because(error)
}

fn edit_blocks(
    app: &AppHandle,
    edits: &[BlockEdit],
    model: Option<&SavedText>,
) -> Result<Vec<SessionNames>, Failure> {
    program(app).with_editor(|shown, editor| {
        let editor = editor.ok_or_else(editing::no_editor)?;
        let reference = shown.log().reference().clone();
        if editor.apply(edits, model)? && editing::is_edited_lesson(&reference) {
            shown.replace_log(editor.log(reference.id)?);
        }
        Ok(editor.names())
    })?
}

fn prepare_digest(
    session: &Session,
    mask: &Mask,
    budget: Tokens,
    options: &Options,
    digest: usize,
) -> Option<DigestRequest> {
    let digests = session.digests(StrategyName::Summarise, budget, options)?;
    DigestRequest::of(session.thread(), digests.get(..=digest)?, mask)
}
