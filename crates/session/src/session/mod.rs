//! An open session: parsed first, counted in batches, and sent to the UI as changes.

mod comparing;
mod simulating;
mod updates;

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::io::ErrorKind;
use std::sync::Arc;

use ctxview_core::Analysis;
use ctxview_core::count::Counts;
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{BlockId, Problem, Thread, Tokens};
use ctxview_core::model_table::ModelTable;
use ctxview_lesson::{Frozen, MaskedStep, Plan, Step};
use ctxview_readers::{Error, form_of};
use ctxview_views::{ByteView, EvictionRunner};

pub use self::comparing::OtherSide;
pub use self::simulating::EvictionReply;
pub use self::updates::Update;
use self::updates::{Pending, Sent};
use crate::ask::{IsCancelled, TypedRequest};
use crate::failure::Failure;
use crate::log::{Log, ThreadRef};
use crate::log_lines::{LogLines, RecentLines};
use crate::masking::{MaskMaker, Masking};
use crate::relatives::Relatives;

/// A few hundredths of a second of counting, so that requests do not wait long.
const BATCH_BYTES: usize = 3 << 20;
/// The first picture waits for this much. It holds a call of 200,000 tokens.
const FIRST_BATCH_BYTES: usize = 800 << 10;

pub struct Session {
    log: Log,
    models: Arc<ModelTable>,
    declared_window: Option<Tokens>,
    counts: Arc<Counts>,
    /// The index of the call on screen, whose blocks are counted first.
    visible_call: Option<usize>,
    /// Why the log cannot be followed just now.
    trouble: Option<String>,
    mask_maker: RefCell<MaskMaker>,
    masking: Masking,
    sent: Sent,
    cache: Cache,
    /// The other side of the last comparison, which takes a while to read and count.
    compared: Option<(ThreadRef, Analysis)>,
    relatives: Relatives,
    recent_lines: RecentLines,
}

/// What was worked out from the thread as it is now.
#[derive(Default)]
struct Cache {
    analysis: OnceCell<Analysis>,
    steps: OnceCell<Result<Vec<Step>, Failure>>,
    eviction: Option<EvictionRunner>,
}

impl Session {
    pub fn new(log: Log, models: Arc<ModelTable>, declared_window: Option<Tokens>) -> Self {
        Self {
            log,
            models,
            declared_window,
            counts: Arc::default(),
            visible_call: None,
            trouble: None,
            mask_maker: RefCell::default(),
            masking: Masking::default(),
            sent: Sent::default(),
            cache: Cache::default(),
            compared: None,
            relatives: Relatives::default(),
            recent_lines: RecentLines::default(),
        }
    }

    /// Takes one of the structs in [`request`](crate::request), or a [`Request`](crate::Request).
    pub fn ask<'a, Q: TypedRequest<&'a mut Self>>(
        &'a mut self,
        request: Q,
    ) -> Result<Q::Answer, Failure> {
        self.ask_until(request, &|| false)
    }

    pub fn ask_until<'a, Q: TypedRequest<&'a mut Self>>(
        &'a mut self,
        request: Q,
        is_cancelled: IsCancelled,
    ) -> Result<Q::Answer, Failure> {
        request.answer(self, is_cancelled)
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn thread(&self) -> &Thread {
        self.log.thread()
    }

    /// Unmasked, and counted as far as the session is.
    pub fn analysis(&self) -> &Analysis {
        self.cache.analysis.get_or_init(|| {
            let thread = self.log.thread_to_analyse();
            Analysis::with_counts(&thread, &self.counts, &self.models, self.declared_window)
        })
    }

    /// What could not be read, and the totals that cannot be right.
    pub fn problems(&self) -> Vec<Problem> {
        let warnings = self.thread().warnings.iter().cloned();
        let warnings = warnings.map(|message| Problem {
            line: None,
            message,
        });
        [
            self.log.problems(),
            warnings.collect(),
            self.analysis().problems(),
        ]
        .concat()
    }

    /// The analysis under the screen's mask, from which every request is answered.
    pub(crate) fn shown(&self) -> Analysis {
        self.masking.apply_to(self.analysis())
    }

    /// Like [`shown`](Self::shown), and fails unless there is a call at `index`.
    pub(crate) fn shown_with(&self, index: usize) -> Result<Analysis, Failure> {
        let shown = (index < self.thread().calls().len()).then(|| self.shown());
        shown.ok_or_else(|| Failure::invalid("The session has no such call."))
    }

    pub(crate) fn masked_steps(&self, steps: &[Step]) -> Vec<MaskedStep> {
        let masked = |step| MaskedStep::of(step, &self.masking.mask);
        steps.iter().map(masked).collect()
    }

    /// Hides the session's phrases, and whatever else `privacy` asks for.
    pub fn mask(&self, privacy: Privacy) -> Result<Mask, Failure> {
        self.mask_maker.borrow_mut().mask(&self.log, privacy)
    }

    /// A lesson's steps with their placeholders filled in, and not masked. A log has none.
    pub fn steps(&self) -> Result<&[Step], Failure> {
        let fill = || {
            let sessions = ctxview_lesson::analyses(&self.log.threads(), &self.models);
            let path = self.log.reference().path.display();
            let steps = ctxview_lesson::filled_steps(&sessions);
            steps.map_err(|fault| Failure::file(format!("{path}: {fault}.")))
        };
        let steps = self.cache.steps.get_or_init(fill);
        steps.as_deref().map_err(Failure::clone)
    }

    /// The session as a lesson with its sub-agents, masked as `plan` asks.
    pub fn freeze(&self, plan: &Plan) -> Result<Frozen, Failure> {
        let mask = self.mask(plan.privacy)?;
        ctxview_lesson::freeze(&self.analyses(), plan, &mask).map_err(Failure::invalid)
    }

    /// All sessions of a lesson, or a log's open thread and then all sub-agents below it.
    pub fn analyses(&self) -> Vec<Analysis> {
        let own = self.analysis();
        let Some(lesson) = &self.thread().lesson else {
            let kin = Relatives::default().gather(&self.log, own);
            let kin = kin.filter(|kin| kin.reference == self.log.key());
            let mut all = vec![own.clone()];
            kin.iter()
                .for_each(|kin| add_sub_agents(&kin.parent, &mut all));
            return all;
        };
        let mut sessions = ctxview_lesson::analyses(&self.log.threads(), &self.models);
        let is_open = |it: &&mut Analysis| {
            it.thread()
                .lesson
                .as_ref()
                .is_some_and(|it| it.id == lesson.id)
        };
        sessions
            .iter_mut()
            .filter(is_open)
            .for_each(|open| *open = own.clone());
        sessions
    }

    /// The call at `index`, measured in bytes.
    pub fn bytes(&self, index: usize) -> Option<ByteView> {
        let thread = self.thread();
        let form = form_of(thread, index)?;
        let mut view = ByteView::of(&thread.calls()[index], &form);
        if thread.blocks().iter().any(|block| block.keys.is_some()) {
            let caveat = "What was masked or left out when this lesson was frozen";
            view.unobserved.insert(0, caveat.into());
        }
        Some(view)
    }

    pub(crate) fn log_lines(&mut self, call: usize) -> Option<LogLines> {
        let shown = self.shown();
        LogLines::of(&mut self.log, &mut self.recent_lines, &shown, call)
    }

    pub fn declare_window(&mut self, window: Option<Tokens>) {
        self.declared_window = window;
        self.cache.analysis.take();
        self.sent.note(Pending::Changes);
    }

    pub fn set_privacy(&mut self, privacy: Privacy) {
        if privacy != self.masking.privacy {
            self.masking = Masking::new(privacy, &self.log, self.mask_maker.get_mut());
            self.sent.keep_first(0);
            (self.compared, self.cache.eviction) = (None, None);
        }
    }

    pub(crate) fn turn_to(&mut self, thread: Option<String>) {
        if thread != self.log.reference().id {
            self.log.turn_to(thread);
            // All of a lesson's sessions have the same steps.
            let steps = std::mem::take(&mut self.cache.steps);
            self.forget_after(0);
            self.cache.steps = steps;
            self.visible_call = None;
            self.count_some();
        }
    }

    pub(crate) fn look_at(&mut self, call: usize) {
        self.visible_call = Some(call);
    }

    /// Shows another log in this one's place, as when a typed text changes.
    pub fn replace_log(&mut self, log: Log) {
        self.log = log;
        self.forget_after(0);
        self.count_some();
    }

    /// Reads what is new in the log.
    pub fn refresh(&mut self) {
        let extent = |thread: &Thread| {
            let (blocks, unsent) = (thread.blocks().len(), thread.unsent().len());
            (blocks, unsent, thread.calls().len())
        };
        let before = extent(self.thread());
        // The reader would have to copy a thread that the analysis shares.
        self.cache.analysis.take();
        let outcome = self.log.refresh();
        let unchanged_blocks = match outcome {
            Ok(unchanged_blocks) => unchanged_blocks,
            // Lines may have been read before the error.
            Err(_) => (extent(self.thread()) != before).then_some(before.0),
        };
        if let Some(unchanged_blocks) = unchanged_blocks {
            self.forget_after(unchanged_blocks);
        }
        let error = outcome.and_then(|_| self.log.check()).err();
        let trouble = error
            .filter(|it| !is_being_written(it))
            .map(|error| match error {
                Error::NotFound(_) => {
                    "The file was deleted or moved. This is its last state.".into()
                }
                Error::Empty(_) => "The file is empty now. This is its last state.".into(),
                error => error.to_string(),
            });
        if trouble != self.trouble {
            self.trouble = trouble;
            self.sent.note(Pending::Changes);
        }
    }

    /// Drops what was worked out from the thread as it was.
    fn forget_after(&mut self, unchanged_blocks: usize) {
        self.cache = Cache::default();
        self.relatives.forget_those_in(&self.log);
        self.recent_lines.clear();
        Arc::make_mut(&mut self.counts).keep_first(unchanged_blocks);
        let maker = self.mask_maker.get_mut();
        maker.keep_first(unchanged_blocks);
        let shown_alike = self.masking.catch_up(&self.log, maker, unchanged_blocks);
        self.sent.keep_first(shown_alike);
    }

    pub fn is_counting(&self) -> bool {
        self.counts.waiting(self.thread()) > 0
    }

    /// Counts one batch of blocks: the visible call's, then the rest in order.
    pub fn count_some(&mut self) {
        self.count(match self.revision() {
            0 => FIRST_BATCH_BYTES,
            _ => BATCH_BYTES,
        });
    }

    /// Exports, labs and the command line take a session that is counted whole.
    pub fn count_all(&mut self) -> &Self {
        self.count(usize::MAX);
        self
    }

    fn count(&mut self, max_bytes: usize) {
        if !self.is_counting() {
            return;
        }
        let thread = self.log.thread();
        let visible = match self.visible_call {
            Some(call) if call < thread.calls().len() => thread.sequences().at(call),
            _ => thread.sequences().last().to_vec(),
        };
        let changes_the_picture = !visible.iter().all(|id| self.counts.has(*id));
        let is_visible: HashSet<_> = visible.iter().copied().collect();
        let all = (0..thread.blocks().len()).map(BlockId::at);
        let wanted = visible
            .into_iter()
            .chain(all.filter(|id| !is_visible.contains(id)));

        self.cache = Cache {
            steps: std::mem::take(&mut self.cache.steps),
            ..Cache::default()
        };
        Arc::make_mut(&mut self.counts).count(thread, wanted, max_bytes);
        self.sent
            .note(match changes_the_picture || !self.is_counting() {
                true => Pending::Changes,
                false => Pending::Progress,
            });
    }
}

/// A browser reads no file that has grown since it was looked at. The next poll reads it.
fn is_being_written(error: &Error) -> bool {
    matches!(error, Error::Unreadable { source, .. } if source.kind() == ErrorKind::WouldBlock)
}

fn add_sub_agents(parent: &Analysis, all: &mut Vec<Analysis>) {
    for child in parent.unmasked_sub_agents() {
        all.push(child.with_sub_agents(Vec::new()));
        add_sub_agents(child, all);
    }
}
