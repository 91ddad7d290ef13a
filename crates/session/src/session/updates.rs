//! What the UI is told whenever the session changes.

use ctxview_core::mask::{MaskedText, Privacy};
use ctxview_core::masked_format;
use ctxview_core::model::{Problem, Thread};
use ctxview_lesson::{MaskedStep, WrittenSteps};
use ctxview_views::{SessionUpdate, SessionView, ThreadReference};
use serde::Serialize;
use ts_rs::TS;

use super::Session;

const MOST_CONVERSATIONS: usize = 200;
const LONGEST_TITLE: usize = 40;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Update {
    /// Rises with every update, so that answers about an older state can be discarded.
    pub revision: u32,
    pub format: &'static str,
    pub how_to_see_the_rest: &'static str,
    pub command_to_record: Option<&'static str>,
    /// Whether the log is being followed.
    pub live: bool,
    /// Whether a browser gave the file as it was, and shows no later change.
    pub is_copy: bool,
    /// Why the log cannot be followed just now. What was read before stays.
    pub trouble: Option<MaskedText>,
    /// What all words in this update, and in answers from now on, are masked for.
    pub privacy: Privacy,
    /// Names the session in drafts. It is never drawn.
    pub key: String,
    /// The thread's id, where its log holds several.
    pub thread: Option<String>,
    /// A lesson's sessions, if it has several.
    pub sessions: Vec<LessonSession>,
    /// The conversations of a log that holds several, this one included.
    pub conversations: Vec<Conversation>,
    /// Null unless it is a lesson.
    pub steps: Option<Vec<MaskedStep>>,
    /// Whether the lesson's steps have tasks.
    pub is_assignment: bool,
    pub session: SessionUpdate,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LessonSession {
    pub thread: Option<String>,
    pub name: MaskedText,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Conversation {
    pub reference: ThreadReference,
    pub name: MaskedText,
    pub is_open: bool,
}

/// What the UI holds, and what it has yet to be told.
#[derive(Default)]
pub(super) struct Sent {
    view: SessionView,
    revision: u32,
    pending: Pending,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pending {
    Nothing,
    /// Blocks were counted that are not on screen. Their numbers wait for the end of counting.
    Progress,
    #[default]
    Changes,
}

impl Sent {
    pub fn note(&mut self, pending: Pending) {
        self.pending = self.pending.max(pending);
    }

    /// Has the blocks from this one on described again.
    pub fn keep_first(&mut self, unchanged_blocks: usize) {
        self.view.keep_first(unchanged_blocks);
        self.note(Pending::Changes);
    }

    /// The revision of the session as it is now, whether or not that was sent.
    pub fn current_revision(&self) -> u32 {
        self.revision + u32::from(self.pending != Pending::Nothing)
    }
}

impl Session {
    /// The revision of the last update.
    pub fn revision(&self) -> u32 {
        self.sent.revision
    }

    /// What has changed since the last update, if anything.
    pub fn take_update(&mut self) -> Option<Update> {
        (self.sent.pending != Pending::Nothing).then(|| self.update())
    }

    /// For someone who holds nothing yet.
    pub fn whole_update(&mut self) -> Update {
        self.sent.view = SessionView::default();
        self.sent.note(Pending::Changes);
        self.update()
    }

    fn update(&mut self) -> Update {
        let (shown, mut problems) = (self.shown(), self.problems());
        let steps = match self.steps() {
            Ok(steps) => self.masked_steps(steps),
            Err(failure) => {
                let (line, message) = (None, failure.message);
                problems.push(Problem { line, message });
                self.masked_steps(&WrittenSteps::of(self.thread()).steps)
            }
        };
        let session = match std::mem::replace(&mut self.sent.pending, Pending::Nothing) {
            Pending::Changes => self.sent.view.catch_up(&shown, &problems),
            _ => self.sent.view.progress(&shown, &problems),
        };
        self.sent.revision += 1;
        let trouble = self.trouble.clone().or_else(|| self.log.input.caveat());
        let trouble = trouble.map(|it| self.masking.mask_error(&it));
        Update {
            revision: self.sent.revision,
            format: self.log.format(),
            how_to_see_the_rest: self.log.how_to_see_the_rest(),
            command_to_record: self.log.command_to_record(),
            live: self.log.is_live(),
            is_copy: self.log.input.is_copy(),
            trouble: trouble.or(self.masking.error.clone()),
            privacy: self.masking.privacy,
            key: self.log.host.draft_key(&self.log),
            thread: self.log.reference().id.clone(),
            sessions: self.lesson_sessions(),
            conversations: self.conversations(),
            steps: self.thread().lesson.is_some().then_some(steps),
            is_assignment: (self.steps().iter().copied().flatten()).any(|it| !it.tasks.is_empty()),
            session,
        }
    }

    /// Another conversation has phrases of its own to mask, so its title shows only while nothing is masked.
    fn conversations(&self) -> Vec<Conversation> {
        let mut threads = self.log.threads();
        threads.retain(|(_, it)| {
            it.lesson.is_none() && it.main_call_before(it.calls().len()).is_some()
        });
        let entry = |(number, (id, thread)): (usize, (Option<&str>, &Thread))| {
            let is_open = std::ptr::eq(thread, self.thread());
            let title = thread
                .title
                .as_deref()
                .filter(|_| !is_open && !self.masking.is_on());
            let title = title.map(|it| self.masking.mask.show(it).excerpt(LONGEST_TITLE));
            let place = masked_format!("{} of {} in this file", number, threads.len());
            Conversation {
                reference: ThreadReference(self.log.reference().with_id(id).to_string()),
                name: MaskedText::join([place].into_iter().chain(title), ": "),
                is_open,
            }
        };
        let listed = (1..).zip(threads.iter().copied()).take(MOST_CONVERSATIONS);
        listed.map(entry).filter(|_| threads.len() > 1).collect()
    }

    fn lesson_sessions(&self) -> Vec<LessonSession> {
        let entry = |(id, thread): (Option<&str>, &Thread)| {
            let name = thread.lesson.as_ref()?.name.as_deref();
            Some(LessonSession {
                thread: id.map(str::to_owned),
                name: self.masking.mask.show(name.unwrap_or("First session")),
            })
        };
        match self.log.threads() {
            threads if threads.len() > 1 => threads.into_iter().filter_map(entry).collect(),
            _ => Vec::new(),
        }
    }
}
