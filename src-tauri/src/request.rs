//! What only the app can answer, as it needs the disk, the network or the system.

use std::path::{Path, PathBuf};

use ctxview_core::mask::{Mask, MaskedText, Privacy};
use ctxview_core::model::Tokens;
use ctxview_core::number;
use ctxview_core::text::SavedText;
use ctxview_disk::drafts::{self, DraftChange, StoredDraft};
use ctxview_disk::user_folders::expand;
use ctxview_disk::{
    Endpoint, Preference, Preferences, Settings, TextTokenizer, open_text, phrases,
};
use ctxview_disk::{saving, talks};
use ctxview_evict::{Options, StrategyName};
use ctxview_export::review::{ReviewPage, ReviewSummary};
use ctxview_labs::assignment::{self, OpenAssignment};
use ctxview_labs::class::{Class, ClassQuery};
use ctxview_labs::digests::DigestRequest;
use ctxview_labs::document::Document;
use ctxview_labs::redesign::{Redesign, RedesignEffect};
use ctxview_labs::rule::TriedRule;
use ctxview_labs::{budget, buried, read_text, written};
use ctxview_lesson::bundled::{self, LessonEntry};
use ctxview_lesson::edit::{BlockEdit, FigureChoice, ListedBlock};
use ctxview_lesson::talk::Talk;
use ctxview_lesson::{Plan, Step, ViewState};
use ctxview_session::{
    CheckedStep, Editor, EditorStart, Failure, FailureKind, Session, SessionNames, TypedRequest,
};
use tauri::AppHandle;
use tokio::task::block_in_place;

use crate::events::{self, AppEvent};
use crate::open_session::{self, with, with_counted};
use crate::presenting::{self, SpeakerNotes};
use crate::slides::{self, SlideTarget};
use crate::{
    demonstration, dialogs, documents, editing, endpoint, home, recordings, session_figures,
};

ctxview_session::requests! {
    enum DesktopRequest -> DesktopResponse;
    |app: &AppHandle, is_cancelled|

    // The start screen and the settings.
    ChooseToOpen { is_folder: bool } -> () = dialogs::open(app, is_folder);
    FindSessions {} -> () = home::find_sessions(app);
    /// Answers for as many of the first as a moment allows.
    SessionFigures { references: Vec<String> } -> Vec<Option<ctxview_views::SessionFigures>> =
        session_figures::read(&references);
    Forget { place: PathBuf } -> () = home::forget(app, &place);
    LoadPreferences {} -> Preferences = Settings::load().unwrap_or_default().preferences;
    Prefer { preference: Preference } -> () =
        home::change_settings(app, |settings| settings.preferences.set(preference));
    /// Every field for a number sends its text here.
    ParseNumber { text: String, least: u64, most: Option<u64> } -> u64 =
        number::parse_within(&text, least, most).map_err(Failure::invalid)?;
    ParseAmount { text: String } -> f64 = number::parse_amount(&text).map_err(Failure::invalid)?;
    RecordingProgram {} -> String = recordings::program();

    // The open session.
    CloseSession {} -> () = open_session::close(app);
    NoteDrawn { revision: u32 } -> () = open_session::note_drawn(app, revision);
    DeclareWindow { window: Option<Tokens> } -> () = with(app, |it| declare_window(app, it, window))??;
    /// Counts the open text again. `typed` replaces the typed text, and means nothing for a file.
    CountText { typed: String, tokenizer: TextTokenizer } -> () =
        with(app, |it| count_text(it, &typed, tokenizer))??;
    /// Gives the added phrases that the session does not hold.
    ChangePhrases { add: Vec<String>, remove: Vec<String> } -> Vec<String> =
        with(app, |it| with_source(app, it, |it| phrases::change(it.log(), &add, &remove)))??;
    /// For text that was taken from the session before a phrase was masked.
    MaskPhrases { text: String } -> MaskedText = mask_phrases(app, &text)?;

    // Presenting.
    Present { on: bool, in_window: bool } -> () =
        presenting::present(app, on, in_window).map_err(refused)?;
    /// A null folder ends the wait.
    WaitForSession { folder: Option<PathBuf> } -> () = demonstration::wait_in(app, folder.as_deref())?;
    BundledTalks {} -> Vec<Talk> = Talk::bundled();
    CheckTalk { talk: Talk } -> Vec<talks::CheckedPart> = talk.parts.iter().map(talks::check).collect();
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
    LoadDraft { name: String } -> StoredDraft = drafts::load(&name)?;
    ChangeDraft { name: String, change: DraftChange } -> StoredDraft =
        drafts::change(&name, change)?;
    SaveDocument { document: Document, path: PathBuf, is_agreed: bool } -> () =
        documents::save(app, &document, &path, is_agreed)?;
    /// For a figure that is shown before it is saved.
    DocumentText { document: Document } -> String = documents::text(app, &document)?;
    OpenReview { document: Document } -> ReviewSummary = documents::open_review(app, &document)?;
    TurnReview { search: String, page: usize } -> Option<ReviewPage> =
        documents::review_page(app, &search, page);

    // The lesson editor.
    /// A null ref starts a blank lesson.
    StartEditing { reference: Option<String> } -> EditorStart = editing::start(app, reference.as_deref())?;
    /// Puts the lesson with all these edits on screen.
    EditBlocks { edits: Vec<BlockEdit>, model: Option<SavedText> } -> Vec<SessionNames> =
        with(app, |it| editing::with(app, |editor| edit_blocks(it, editor, &edits, model.as_ref())))???;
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
    AskModel { prompt: String } -> String = endpoint::ask(&mask_phrases(app, &prompt)?)?;
    CancelModel {} -> () = endpoint::cancel();
    PrepareDigest { budget: Tokens, options: Options, digest: usize } -> Option<DigestRequest> =
        with_mask(app, |it, mask| prepare_digest(it, mask, budget, &options, digest))?;

    // Assignments.
    BundledLabs {} -> Vec<LessonEntry> = bundled::labs();
    AssignmentSheet { reference: String, is_own_session: bool } -> assignment::AssignmentSheet =
        assignment_sheet(app, &reference, is_own_session)?;
    TryRule { rule: String, budget: Option<Tokens> } -> TriedRule =
        with_counted(app, |it| TriedRule::on(it.analysis(), &rule, budget))?;
    BudgetSheet { work: budget::BudgetWork } -> Option<budget::BudgetSheet> =
        with_counted(app, |it| budget::BudgetSheet::of(it.analysis(), &work))?;
    BudgetHarnesses {} -> Vec<&'static str> = budget::harnesses();
    MeasureFolder { query: budget::FolderQuery } -> budget::MeasuredFolder =
        query.measure().map_err(Failure::invalid)?;
    BuriedFiller { size: Tokens } -> MaskedText =
        with_mask(app, |it, mask| buried::filler_from(it.thread(), size, mask))?;
    BuriedVariants { experiment: buried::Experiment } -> Vec<buried::Variant> =
        experiment.variants();
    BuriedScores { experiment: buried::Experiment, trials: Vec<buried::Trial> }
        -> buried::TrialScores = experiment.score(&trials);
    InstructionFiles {} -> Vec<Redesign> = with(app, |it| Redesign::all_in(it.thread()))?;
    ReadInstructions { path: PathBuf } -> Redesign = read_instructions(&path)?;
    TryRedesign { redesign: Redesign } -> RedesignEffect =
        with_counted(app, |it| redesign.effect(it.analysis()))?;
    CopyWindow { call: usize } -> Option<written::WrittenWindow> =
        with_mask(app, |it, mask| written::WrittenWindow::copy_of(it.analysis(), call, mask))?;
    CountWindow { written: written::WrittenWindow } -> written::WindowCount = written.count();
    WindowReport { written: written::WrittenWindow } -> written::WindowReport = written.report();
    CollectClass { query: ClassQuery } -> Class = Class::collect(&query).map_err(Failure::file)?;
}

#[tauri::command]
pub async fn ask_desktop(
    app: AppHandle,
    request: DesktopRequest,
) -> Result<DesktopResponse, Failure> {
    block_in_place(|| request.answer(&app, &|| false))
}

fn refused(error: tauri::Error) -> Failure {
    FailureKind::System.because(error)
}

/// For work whose words may leave the machine.
fn with_mask<T>(app: &AppHandle, job: impl FnOnce(&Session, &Mask) -> T) -> Result<T, Failure> {
    with_counted(app, |it| Ok(job(it, &it.mask(Privacy::Masked)?)))?
}

fn mask_phrases(app: &AppHandle, text: &str) -> Result<MaskedText, Failure> {
    Ok(with(app, |it| it.mask(Privacy::Full))??.show(text))
}

/// For what is kept with a session. In the editor, that is the session which the lesson is made from.
fn with_source<T>(app: &AppHandle, shown: &Session, job: impl FnOnce(&Session) -> T) -> T {
    editing::with_optional(app, |open| {
        job(open
            .as_deref()
            .and_then(|it| it.editor.source())
            .unwrap_or(shown))
    })
}

fn declare_window(
    app: &AppHandle,
    session: &mut Session,
    window: Option<Tokens>,
) -> Result<(), Failure> {
    session.declare_window(window);
    editing::with_optional(app, |open| open.map(|it| it.editor.window = window));
    let reference = with_source(app, session, |it| it.log().reference().clone());
    Ok(Settings::change(|it| {
        it.declare_window(&reference, window)
    })?)
}

fn edit_blocks(
    shown: &mut Session,
    editor: &mut Editor,
    edits: &[BlockEdit],
    model: Option<&SavedText>,
) -> Result<Vec<SessionNames>, Failure> {
    let reference = shown.log().reference().clone();
    if editor.apply(edits, model)? && editing::is_edited_lesson(&reference) {
        shown.replace_log(editor.log(reference.id)?);
    }
    Ok(editor.names())
}

fn assignment_sheet(
    app: &AppHandle,
    reference: &str,
    is_own: bool,
) -> Result<assignment::AssignmentSheet, Failure> {
    let open = OpenAssignment::open(reference).map_err(Failure::file)?;
    with_counted(app, |it| {
        assignment::AssignmentSheet::of(&open, is_own.then(|| it.analysis()))
    })
}

fn count_text(session: &mut Session, typed: &str, tokenizer: TextTokenizer) -> Result<(), Failure> {
    // Another session may have been opened since the last key was pressed.
    if session.log().is_text() {
        let log = open_text(session.log().reference(), typed, tokenizer)?;
        session.replace_log(log);
    }
    Ok(())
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

fn read_instructions(path: &Path) -> Result<Redesign, Failure> {
    let text = read_text(&expand(path)).map_err(Failure::file)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Redesign::of(&name, &text))
}
