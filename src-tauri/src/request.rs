//! What only the app can answer, as it needs the disk, the network or the system.

use std::path::{Path, PathBuf};

use ctxview_core::mask::{Mask, MaskedText, Privacy};
use ctxview_core::model::Tokens;
use ctxview_core::number;
use ctxview_disk::drafts::{self, DraftChange, StoredDraft};
use ctxview_disk::user_folders::expand;
use ctxview_disk::{
    Endpoint, Preference, Preferences, Settings, TextTokenizer, open_text, phrases,
};
use ctxview_disk::{saving, talks};
use ctxview_evict::{Options, StrategyName};
use ctxview_export::review::{ReviewPage, ReviewSummary};
use ctxview_labs::class::Class;
use ctxview_labs::digests::DigestRequest;
use ctxview_labs::document::Document;
use ctxview_labs::redesign::{Redesign, RedesignEffect};
use ctxview_labs::{budget, buried, read_text, written};
use ctxview_lesson::LessonStart;
use ctxview_lesson::talk::Talk;
use ctxview_session::{Failure, FailureKind, Session, TypedRequest};
use tauri::AppHandle;
use tokio::task::block_in_place;

use crate::events::{self, AppEvent};
use crate::open_session::{self, with, with_counted};
use crate::presenting::{self, SpeakerNotes};
use crate::{demonstration, dialogs, documents, endpoint, home, session_figures};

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

    // The open session.
    CloseSession {} -> () = open_session::close(app);
    NoteDrawn { revision: u32 } -> () = open_session::note_drawn(app, revision);
    DeclareWindow { window: Option<Tokens> } -> () = with(app, |it| declare_window(it, window))??;
    /// Counts the open text again. `typed` replaces the typed text, and means nothing for a file.
    CountText { typed: String, tokenizer: TextTokenizer } -> () =
        with(app, |it| count_text(it, &typed, tokenizer))??;
    /// Gives the added phrases that the session does not hold.
    ChangePhrases { add: Vec<String>, remove: Vec<String> } -> Vec<String> =
        with(app, |it| phrases::change(it.log(), &add, &remove))??;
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
    /// A free path for a new file, named after the title.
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
    StartLesson {} -> Option<LessonStart> = with(app, |it| documents::lesson_start(it))?;

    // The model endpoint.
    LoadEndpoint {} -> Option<Endpoint> = Settings::load()?.endpoint;
    SetEndpoint { endpoint: Option<Endpoint> } -> () = endpoint::set(endpoint)?;
    AskModel { prompt: String } -> String = endpoint::ask(&mask_phrases(app, &prompt)?)?;
    CancelModel {} -> () = endpoint::cancel();
    PrepareDigest { budget: Tokens, options: Options, digest: usize } -> Option<DigestRequest> =
        with_mask(app, |it, mask| prepare_digest(it, mask, budget, &options, digest))?;

    // The labs.
    BudgetSheet { work: budget::BudgetWork } -> Option<budget::BudgetSheet> =
        with_counted(app, |it| budget::BudgetSheet::of(it, &work))?;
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
    WindowReport { written: written::WrittenWindow, predictions: written::Predictions }
        -> written::WindowReport = written.report(predictions);
    CollectClass { folder: PathBuf } -> Class =
        Class::collect(&expand(&folder)).map_err(Failure::file)?;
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

fn declare_window(session: &mut Session, window: Option<Tokens>) -> Result<(), Failure> {
    session.declare_window(window);
    let reference = session.log().reference();
    Ok(Settings::change(|it| it.declare_window(reference, window))?)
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
