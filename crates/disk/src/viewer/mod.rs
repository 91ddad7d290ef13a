//! An open session as the window uses it: parsed first, counted in batches, sent as changes.

mod masking;
mod questions;
mod simulations;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use ctxview_core::Analysis;
use ctxview_core::count::Counts;
use ctxview_core::mask::Privacy;
use ctxview_core::model::{BlockId, Problem, Thread, Tokens};
use ctxview_core::model_table::ModelTable;
use ctxview_lesson::{Step, written_steps};
use ctxview_views::{BlockDetail, EvictionLab, SessionUpdate, SessionView, TokenPage};
use serde::Serialize;
use ts_rs::TS;

use self::masking::Masking;
pub use self::questions::{Answer, OtherSide, Question};
pub use self::simulations::EvictionReply;
use crate::family::Relative;
use crate::{AgentFamily, Error, ReadError, Session, Source};

/// A few hundredths of a second of counting, so that the window's questions do not wait long.
const BATCH_BYTES: usize = 3 << 20;
/// The first picture waits for this much. It holds a call of 200,000 tokens.
const FIRST_BATCH_BYTES: usize = 800 << 10;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ViewerUpdate {
    /// Rises with every update, so that answers about an older state can be discarded.
    pub revision: u32,
    pub format: &'static str,
    /// Whether the file is being followed.
    pub live: bool,
    /// Why the file cannot be followed just now. What was read before stays.
    pub trouble: Option<String>,
    /// What all words in this update, and in answers from now on, are masked for.
    pub privacy: Privacy,
    /// Names the session in drafts. It is never drawn.
    pub key: String,
    /// The thread's id, where its file holds several.
    pub thread: Option<String>,
    /// A lesson's sessions, if it has several.
    pub sessions: Vec<LessonSession>,
    /// Null unless it is a lesson.
    pub steps: Option<Vec<Step>>,
    pub session: SessionUpdate,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LessonSession {
    pub thread: Option<String>,
    pub name: String,
}

pub struct Viewer {
    session: Session,
    table: Arc<ModelTable>,
    declared_window: Option<Tokens>,
    counts: Arc<Counts>,
    analysis: OnceLock<Analysis>,
    trouble: Option<String>,
    /// The index of the call on screen, whose blocks are counted first.
    visible_call: Option<usize>,
    sent: SessionView,
    revision: u32,
    has_news: bool,
    /// Blocks were counted that are not on screen. Their figures wait for the end of counting.
    has_progress: bool,
    lab: Option<EvictionLab>,
    masking: Masking,
    /// A lesson's steps with their placeholders filled in, or why that failed.
    steps: Result<Vec<Step>, Error>,
    compared: Option<Relative>,
    family: Option<AgentFamily>,
}

impl Viewer {
    pub fn new(session: Session, table: Arc<ModelTable>, declared_window: Option<Tokens>) -> Self {
        Self {
            steps: session.steps(&table),
            masking: Masking::default(),
            compared: None,
            family: None,
            session,
            table,
            declared_window,
            counts: Arc::default(),
            analysis: OnceLock::new(),
            trouble: None,
            visible_call: None,
            sent: SessionView::default(),
            revision: 0,
            has_news: true,
            has_progress: false,
            lab: None,
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Of the last update.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Counts whatever is not counted yet.
    pub fn source(&mut self) -> Source<'_> {
        while self.is_counting() {
            self.count_some();
        }
        Source {
            session: &self.session,
            analysis: self.analysis(),
        }
    }

    fn analysis(&self) -> &Analysis {
        let (thread, window) = (self.session.thread(), self.declared_window);
        self.analysis
            .get_or_init(|| Analysis::with_counts(thread, &self.counts, &self.table, window))
    }

    fn shown_analysis(&self) -> Analysis {
        self.masking.apply_to(self.analysis())
    }

    pub fn declare_window(&mut self, window: Option<Tokens>) {
        self.declared_window = window;
        self.analysis.take();
        self.has_news = true;
    }

    pub fn set_privacy(&mut self, privacy: Privacy) {
        if privacy != self.masking.privacy {
            self.masking = Masking::new(privacy, &self.session);
            self.sent.keep_first(0);
            self.compared = None;
            self.has_news = true;
        }
    }

    /// Turns to another thread of the same file, as a lesson's step does.
    pub fn turn_to(&mut self, thread: Option<String>) {
        if thread != self.session.reference().id {
            self.session.turn_to(thread);
            self.forget_after(0);
            self.visible_call = None;
            self.count_some();
        }
    }

    /// Drops what was worked out from the thread as it was.
    fn forget_after(&mut self, unchanged_blocks: usize) {
        self.analysis.take();
        Arc::make_mut(&mut self.counts).keep_first(unchanged_blocks);
        let shown_alike = self.masking.catch_up(&self.session, unchanged_blocks);
        self.sent.keep_first(shown_alike);
        self.lab = None;
        self.family = None;
        self.has_news = true;
    }

    pub fn look_at(&mut self, call: usize) {
        self.visible_call = Some(call);
    }

    /// Reads what is new in the file.
    pub fn refresh(&mut self) {
        let extent = |thread: &Thread| {
            let (blocks, unsent) = (thread.blocks().len(), thread.unsent().len());
            (blocks, unsent, thread.calls().len())
        };
        let before = extent(self.session.thread());
        self.analysis.take();
        let outcome = self.session.refresh();
        let unchanged_blocks = match outcome {
            Ok(unchanged_blocks) => unchanged_blocks,
            // Lines may have been read before the error.
            Err(_) => (extent(self.session.thread()) != before).then_some(before.0),
        };
        if let Some(unchanged_blocks) = unchanged_blocks {
            self.forget_after(unchanged_blocks);
            self.steps = self.session.steps(&self.table);
        }
        let trouble = outcome
            .and_then(|_| self.session.check())
            .err()
            .map(|error| match error {
                Error::Read(ReadError::NotFound(_)) => {
                    "The file was deleted or moved. This is its last state.".into()
                }
                Error::Read(ReadError::Empty(_)) => {
                    "The file is empty now. This is its last state.".into()
                }
                error => error.to_string(),
            });
        self.has_news |= trouble != self.trouble;
        self.trouble = trouble;
    }

    pub fn is_counting(&self) -> bool {
        self.counts.waiting(self.session.thread()) > 0
    }

    /// Counts one batch of blocks: the visible call's, then the rest in order.
    pub fn count_some(&mut self) {
        if !self.is_counting() {
            return;
        }
        let thread = self.session.thread();
        let visible = match self
            .visible_call
            .filter(|call| *call < thread.calls().len())
        {
            Some(call) => thread.sequences().at(call),
            None => thread.sequences().last().to_vec(),
        };
        let changes_the_picture = !visible.iter().all(|id| self.counts.has(*id));
        let is_visible: HashSet<_> = visible.iter().copied().collect();
        let others = (0..thread.blocks().len())
            .map(BlockId::at)
            .filter(|id| !is_visible.contains(id));
        let bytes = match self.revision {
            0 => FIRST_BATCH_BYTES,
            _ => BATCH_BYTES,
        };
        self.analysis.take();
        Arc::make_mut(&mut self.counts).count(thread, visible.into_iter().chain(others), bytes);
        self.lab = None;
        self.has_news |= changes_the_picture || !self.is_counting();
        self.has_progress = true;
    }

    /// What has changed since the last update, if anything.
    pub fn take_update(&mut self) -> Option<ViewerUpdate> {
        (self.has_news || self.has_progress).then(|| self.update())
    }

    /// For someone who holds nothing yet.
    pub fn whole_update(&mut self) -> ViewerUpdate {
        self.sent = SessionView::default();
        self.has_news = true;
        self.update()
    }

    fn update(&mut self) -> ViewerUpdate {
        let (analysis, problems) = (self.shown_analysis(), self.problems());
        let session = match self.has_news {
            true => self.sent.catch_up(&analysis, &problems),
            false => self.sent.progress(&analysis, &problems),
        };
        (self.has_news, self.has_progress) = (false, false);
        let thread = self.session.thread();
        let steps = thread.lesson.is_some().then(|| {
            let steps = self.steps.as_ref().cloned();
            let steps = steps.unwrap_or_else(|_| written_steps(thread));
            steps
                .iter()
                .map(|it| it.masked(&self.masking.mask))
                .collect()
        });
        self.revision += 1;
        ViewerUpdate {
            revision: self.revision,
            format: self.session.format(),
            live: self.session.is_live(),
            trouble: self
                .trouble
                .as_deref()
                .map(|trouble| self.masking.mask_error(trouble))
                .or(self.masking.error.clone()),
            privacy: self.masking.privacy,
            key: self.session.key().to_string(),
            thread: self.session.reference().id.clone(),
            sessions: self.lesson_sessions(),
            steps,
            session,
        }
    }

    fn lesson_sessions(&self) -> Vec<LessonSession> {
        let entry = |(id, thread): (Option<&str>, &Thread)| {
            let name = thread.lesson.as_ref()?.name.as_deref();
            Some(LessonSession {
                thread: id.map(str::to_owned),
                name: self
                    .masking
                    .mask
                    .text(name.unwrap_or("First session"))
                    .into(),
            })
        };
        let threads = self.session.threads();
        let has_several = threads.len() > 1;
        threads
            .into_iter()
            .filter(|_| has_several)
            .filter_map(entry)
            .collect()
    }

    fn problems(&self) -> Vec<Problem> {
        let of_steps = self.steps.as_ref().err().map(|error| Problem {
            line: None,
            message: error.to_string(),
        });
        self.session
            .problems()
            .into_iter()
            .chain(of_steps)
            .collect()
    }

    pub fn block_detail(&self, block: BlockId, call: usize, from: usize) -> Option<BlockDetail> {
        BlockDetail::of(&self.shown_analysis(), block, call, from)
    }

    pub fn block_tokens(&self, block: BlockId, call: usize, from: usize) -> Option<TokenPage> {
        TokenPage::of(&self.shown_analysis(), block, call, from)
    }
}
