//! What the app and the web page answer alike.

use std::path::{Path, PathBuf};

use ctxview_core::mask::MaskedText;
use ctxview_core::model::Tokens;
use ctxview_core::number;
use ctxview_disk::drafts::{self, DraftChange, StoredDraft};
use ctxview_disk::user_folders::expand;
use ctxview_disk::{Preference, Preferences, Settings, TextTokenizer, open_text, phrases, talks};
use ctxview_export::review::{ReviewPage, ReviewSummary};
use ctxview_labs::assignment::{self, OpenAssignment};
use ctxview_labs::document::Document;
use ctxview_labs::redesign::{Redesign, RedesignEffect};
use ctxview_labs::rule::TriedRule;
use ctxview_labs::{budget, buried, read_text, written};
use ctxview_lesson::bundled::{self, LessonEntry};
use ctxview_lesson::talk::Talk;
use ctxview_session::{Editor, Failure, Session, TypedRequest};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use strum::VariantNames;

use crate::program::Program;
use crate::{documents, session_figures};

ctxview_session::requests! {
    #[derive(strum::VariantNames)]
    #[strum(serialize_all = "snake_case")]
    enum SharedRequest -> SharedResponse;
    |program: &dyn Program, is_cancelled|

    // The start screen and the settings.
    /// Answers for as many of the first as a moment allows.
    SessionFigures { references: Vec<String> } -> Vec<Option<ctxview_views::SessionFigures>> =
        session_figures::read(&references);
    LoadPreferences {} -> Preferences = Settings::load().unwrap_or_default().preferences;
    Prefer { preference: Preference } -> () =
        program.change_settings(|settings| settings.preferences.set(preference));
    /// Every field for a number sends its text here.
    ParseNumber { text: String, least: u64, most: Option<u64> } -> u64 =
        number::parse_within(&text, least, most).map_err(Failure::invalid)?;
    ParseAmount { text: String } -> f64 = number::parse_amount(&text).map_err(Failure::invalid)?;
    BundledTalks {} -> Vec<Talk> = Talk::bundled();
    CheckTalk { talk: Talk } -> Vec<talks::CheckedPart> = talk.parts.iter().map(talks::check).collect();

    // The open session.
    DeclareWindow { window: Option<Tokens> } -> () =
        program.with_editor(|it, editor| declare_window(it, editor, window))??;
    /// Counts the open text again. `typed` replaces the typed text, and means nothing for a file.
    CountText { typed: String, tokenizer: TextTokenizer } -> () =
        program.with(|it| count_text(it, &typed, tokenizer))??;
    /// Gives the added phrases that the session does not hold.
    ChangePhrases { add: Vec<String>, remove: Vec<String> } -> Vec<String> = program
        .with_editor(|it, editor| phrases::change(source(it, editor.as_deref()).log(), &add, &remove))??;
    /// For text that was taken from the session before a phrase was masked.
    MaskPhrases { text: String } -> MaskedText = program.mask_phrases(&text)?;

    // Drafts and documents.
    LoadDraft { name: String } -> StoredDraft = drafts::load(&name)?;
    ChangeDraft { name: String, change: DraftChange } -> StoredDraft =
        drafts::change(&name, change)?;
    /// For a figure that is shown before it is saved.
    DocumentText { document: Document } -> String = documents::text(program, &document)?;
    OpenReview { document: Document } -> ReviewSummary = documents::open_review(program, &document)?;
    TurnReview { search: String, page: usize } -> Option<ReviewPage> =
        documents::review_page(&search, page);

    // Assignments.
    BundledLabs {} -> Vec<LessonEntry> = bundled::labs();
    AssignmentSheet { reference: String, is_own_session: bool } -> assignment::AssignmentSheet =
        assignment_sheet(program, &reference, is_own_session)?;
    TryRule { rule: String, budget: Option<Tokens> } -> TriedRule =
        program.with_counted(|it| TriedRule::on(it.analysis(), &rule, budget))?;
    BudgetSheet { work: budget::BudgetWork } -> Option<budget::BudgetSheet> =
        program.with_counted(|it| budget::BudgetSheet::of(it.analysis(), &work))?;
    BuriedFiller { size: Tokens } -> MaskedText =
        program.with_mask(|it, mask| buried::filler_from(it.thread(), size, mask))?;
    BuriedVariants { experiment: buried::Experiment } -> Vec<buried::Variant> =
        experiment.variants();
    BuriedScores { experiment: buried::Experiment, trials: Vec<buried::Trial> }
        -> buried::TrialScores = experiment.score(&trials);
    InstructionFiles {} -> Vec<Redesign> = program.with(|it| Redesign::all_in(it.thread()))?;
    ReadInstructions { path: PathBuf } -> Redesign = read_instructions(&path)?;
    TryRedesign { redesign: Redesign } -> RedesignEffect =
        program.with_counted(|it| redesign.effect(it.analysis()))?;
    CopyWindow { call: usize } -> Option<written::WrittenWindow> =
        program.with_mask(|it, mask| written::WrittenWindow::copy_of(it.analysis(), call, mask))?;
    CountWindow { written: written::WrittenWindow } -> written::WindowCount = written.count();
    WindowReport { written: written::WrittenWindow } -> written::WindowReport = written.report();
}

/// The JSON answer to a request of this table, or else of the program's `Own`.
pub fn answer_either<Own, Context>(
    program: &dyn Program,
    context: Context,
    request: Value,
) -> Result<String, Failure>
where
    Own: DeserializeOwned + TypedRequest<Context, Answer: Serialize>,
{
    match SharedRequest::VARIANTS
        .iter()
        .any(|it| request["kind"] == *it)
    {
        true => answer_json::<SharedRequest, _>(program, request),
        false => answer_json::<Own, _>(context, request),
    }
}

pub fn answer_json<Table, Context>(context: Context, request: Value) -> Result<String, Failure>
where
    Table: DeserializeOwned + TypedRequest<Context, Answer: Serialize>,
{
    let request = Table::deserialize(request).map_err(Failure::invalid)?;
    serde_json::to_string(&request.answer(context, &|| false)?).map_err(Failure::invalid)
}

/// For what is kept with a session. In the editor, that is the session which the lesson is made from.
fn source<'a>(shown: &'a Session, editor: Option<&'a Editor>) -> &'a Session {
    editor.and_then(Editor::source).unwrap_or(shown)
}

fn declare_window(
    session: &mut Session,
    editor: Option<&mut Editor>,
    window: Option<Tokens>,
) -> Result<(), Failure> {
    session.declare_window(window);
    let reference = source(session, editor.as_deref()).log().reference().clone();
    if let Some(editor) = editor {
        editor.window = window;
    }
    Ok(Settings::change(|it| {
        it.declare_window(&reference, window)
    })?)
}

fn assignment_sheet(
    program: &dyn Program,
    reference: &str,
    is_own: bool,
) -> Result<assignment::AssignmentSheet, Failure> {
    let open = OpenAssignment::open(reference).map_err(Failure::file)?;
    program.with_counted(|it| assignment::AssignmentSheet::of(&open, is_own.then(|| it.analysis())))
}

fn count_text(session: &mut Session, typed: &str, tokenizer: TextTokenizer) -> Result<(), Failure> {
    // Another session may have been opened since the last key was pressed.
    if session.log().is_text() {
        let log = open_text(session.log().reference(), typed, tokenizer)?;
        session.replace_log(log);
    }
    Ok(())
}

fn read_instructions(path: &Path) -> Result<Redesign, Failure> {
    let text = read_text(&expand(path)).map_err(Failure::file)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Redesign::of(&name, &text))
}
