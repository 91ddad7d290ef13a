//! A lesson as its file spells it. A field may be left out, and is not written while it has its
//! default value, unless it is marked `skip_apply`.

use std::collections::{BTreeMap, HashMap};

use ctxview_core::mask::{Mask, MaskedText};
use ctxview_core::model::{
    BlockId, CacheMissCause, CallKind, Category, Content, Evidence, Fidelity, Keys, Missing,
    Origin, Owner, Passes, Role, Thread, Tokens, Usage,
};
use ctxview_core::text::SavedText;
use ctxview_evict::StrategyName;
use ctxview_views::{CallRange, Panel, ProfileTable, Template};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::apply;

use crate::Fault;
use crate::step::{
    Against, Beat, EvictionTab, Filter, LoopStage, Place, Step, StepView, ViewState, Zoom,
};

pub(crate) const VERSION: u64 = 2;
/// What steps and placeholders call a lesson's first session.
pub(crate) const FIRST_SESSION: &str = "main";

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    #[serde_with(skip_apply)]
    pub ctxview_lesson: u64,
    #[serde_with(skip_apply)]
    pub title: SavedText,
    pub description: Option<SavedText>,
    pub name: Option<SavedText>,
    pub model: Option<SavedText>,
    pub window: Option<Tokens>,
    pub reply_reserve: Option<Tokens>,
    pub simulated_usage: bool,
    pub unsent_files: Vec<SavedText>,
    pub log: Vec<SavedValue>,
    /// By model.
    pub recorded_windows: BTreeMap<SavedText, Tokens>,
    #[serde_with(skip_apply)]
    pub blocks: Vec<BlockEntry>,
    #[serde_with(skip_apply)]
    pub calls: Vec<CallEntry>,
    pub sessions: Vec<SessionEntry>,
    pub steps: Vec<StepEntry>,
}

/// A further session. A field that is left out has the first session's value.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SessionEntry {
    #[serde_with(skip_apply)]
    pub id: String,
    #[serde_with(skip_apply)]
    pub name: SavedText,
    pub sub_agent: bool,
    pub model: Option<SavedText>,
    pub window: Option<Tokens>,
    pub reply_reserve: Option<Tokens>,
    pub unsent_files: Option<Vec<SavedText>>,
    pub log: Option<Vec<SavedValue>>,
    #[serde_with(skip_apply)]
    pub calls: Vec<CallEntry>,
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockEntry {
    #[serde_with(skip_apply)]
    pub id: String,
    #[serde_with(skip_apply)]
    pub role: Role,
    #[serde_with(skip_apply)]
    pub category: Category,
    pub name: Option<SavedText>,
    pub origin: Option<Origin>,
    pub cause: Option<SavedText>,
    pub tool_call_id: Option<SavedText>,
    pub deferred: bool,
    pub opens_message: bool,
    pub line: Option<u32>,
    pub tokens: Option<Tokens>,
    pub source: Option<SavedText>,
    pub owner: Option<Owner>,
    pub frozen: Option<FrozenBlock>,
    pub text: SavedValue,
}

/// A [`SavedText`], or any JSON that an author wrote in its place.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct SavedValue(Value);

impl SavedValue {
    pub(crate) fn of(text: MaskedText) -> Self {
        Self(String::from(text).into())
    }

    pub(crate) fn json(&self) -> &Value {
        &self.0
    }
}

impl BlockEntry {
    /// A text of several lines is written as a list, so that the file can be read.
    pub fn new(id: String, role: Role, category: Category, text: &SavedText) -> Self {
        Self {
            id,
            role,
            category,
            name: None,
            origin: None,
            cause: None,
            tool_call_id: None,
            deferred: false,
            opens_message: false,
            line: None,
            tokens: None,
            source: None,
            owner: None,
            frozen: None,
            text: SavedValue(match &**text {
                "" => Value::Null,
                _ if text.contains('\n') => text.split('\n').collect(),
                line => line.into(),
            }),
        }
    }
}

/// What a reader knew of a block, and an author leaves to be worked out.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenBlock {
    #[serde_with(skip_apply)]
    pub evidence: Evidence,
    pub content: Content,
    pub subject: Option<SavedText>,
    pub mark: Option<Category>,
    pub replaces: Option<String>,
    /// A model of the family that counted the block, where that is not the session's.
    pub counted_as: Option<SavedText>,
    #[serde_with(skip_apply)]
    pub keys: Keys<SavedText>,
}

/// What a reader knew of a call.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenCall {
    #[serde_with(skip_apply)]
    pub prompt: u32,
    #[serde_with(skip_apply)]
    pub fidelity: Fidelity,
    /// From 1.
    pub follows: Option<u32>,
    pub kind: CallKind,
    pub model: Option<SavedText>,
    pub reply_reserve: Option<Tokens>,
    pub inherited: bool,
    /// Whether the call's compaction was automatic.
    pub automatic: bool,
    pub swept: Vec<String>,
    /// In seconds since 1970.
    pub time: Option<i64>,
    pub usage: Option<FrozenUsage>,
    pub output_only: Option<Tokens>,
}

/// What the provider counted for a call, beside its `reported_tokens`.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenUsage {
    /// The input, where the log adds up several requests and so has no `reported_tokens`.
    summed_input: Option<Tokens>,
    cache_read: Option<Tokens>,
    cache_write: Option<Tokens>,
    cache_write_1h: Option<Tokens>,
    output: Option<Tokens>,
    reasoning: Option<Tokens>,
    cost: Option<f64>,
    earlier_passes: Passes,
    miss_cause: Option<CacheMissCause>,
}

impl FrozenUsage {
    /// None if `reported_tokens` says it all.
    pub(crate) fn of(usage: Usage) -> Option<Self> {
        let frozen = Self {
            summed_input: usage.is_sum.then_some(usage.input),
            cache_read: usage.cache_read,
            cache_write: usage.cache_write,
            cache_write_1h: usage.cache_write_1h,
            output: usage.output,
            reasoning: usage.reasoning,
            cost: usage.cost,
            earlier_passes: usage.earlier_passes,
            miss_cause: usage.miss_cause,
        };
        (!is_default(&frozen)).then_some(frozen)
    }

    pub(crate) fn to_usage(&self, reported_tokens: Option<Tokens>) -> Option<Usage> {
        Some(Usage {
            input: reported_tokens.or(self.summed_input)?,
            cache_read: self.cache_read,
            cache_write: self.cache_write,
            cache_write_1h: self.cache_write_1h,
            output: self.output,
            reasoning: self.reasoning,
            cost: self.cost,
            earlier_passes: self.earlier_passes,
            miss_cause: self.miss_cause,
            is_sum: reported_tokens.is_none(),
        })
    }
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallEntry {
    /// The whole sequence to start from, in place of the previous call's and its reply.
    pub blocks: Option<Vec<String>>,
    pub remove: Vec<String>,
    pub add: Vec<String>,
    pub reply: Vec<String>,
    pub compaction: bool,
    /// The seconds since the call before.
    pub pause: Option<u32>,
    pub reported_tokens: Option<Tokens>,
    pub missing: Vec<Missing>,
    pub frozen: Option<FrozenCall>,
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepEntry {
    pub session: Option<String>,
    #[serde_with(skip_apply)]
    pub call: u32,
    pub view: StepView,
    pub zoom: Zoom,
    pub span: Option<Tokens>,
    pub place: Option<PlaceEntry>,
    pub beat: Option<Beat>,
    pub filter: Filter,
    pub template: Template,
    pub panel: Option<Panel>,
    #[serde(rename = "loop")]
    pub loop_stage: Option<LoopStage>,
    pub find: Vec<SavedText>,
    pub budget: Option<Tokens>,
    pub tab: EvictionTab,
    pub strategies: Vec<StrategyName>,
    pub table: ProfileTable,
    pub range: Option<CallRange>,
    pub against: Option<AgainstEntry>,
    pub highlight: Vec<String>,
    pub select: Option<String>,
    pub question: Option<SavedText>,
    #[serde_with(skip_apply)]
    pub caption: SavedText,
    pub detail: Option<SavedText>,
    pub notes: Option<SavedText>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgainstEntry {
    #[serde(default, skip_serializing_if = "is_default")]
    pub session: Option<String>,
    pub call: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a block's id, or an object with a `block`, a whole number as `token`, or both"
)]
pub enum PlaceEntry {
    Start(String),
    Inside {
        #[serde(default, skip_serializing_if = "is_default")]
        block: Option<String>,
        #[serde(default)]
        token: Tokens,
    },
}

impl PlaceEntry {
    /// None if the place's block has no name in the file.
    fn of(place: Place, name: impl Fn(BlockId) -> Option<String>) -> Option<Self> {
        let block = match place.block {
            Some(id) => Some(name(id)?),
            None => None,
        };
        Some(match (block, place.token) {
            (Some(block), Tokens::ZERO) => Self::Start(block),
            (block, token) => Self::Inside { block, token },
        })
    }

    pub(crate) fn block(&self) -> Option<&str> {
        match self {
            Self::Start(block) => Some(block),
            Self::Inside { block, .. } => block.as_deref(),
        }
    }

    fn to_place(&self, ids: &Ids, step: &str) -> Result<Place, Fault> {
        let id_of = |name| ids.one(name, &format!("the place of {step}"));
        Ok(Place {
            block: self.block().map(id_of).transpose()?,
            token: match self {
                Self::Start(_) => Tokens::ZERO,
                Self::Inside { token, .. } => *token,
            },
        })
    }
}

impl StepEntry {
    /// `name` gives a block's name in the file. A block without one is left out.
    pub(crate) fn of(step: &Step, mask: &Mask, name: impl Fn(BlockId) -> Option<String>) -> Self {
        let masked = |text: &str| SavedText::from(mask.show(text));
        let state = step.state.clone();
        Self {
            session: state.session,
            call: state.call,
            view: state.view,
            zoom: state.zoom,
            span: state.span,
            place: state.place.and_then(|place| PlaceEntry::of(place, &name)),
            beat: state.beat,
            filter: state.filter,
            template: state.template,
            panel: state.panel,
            loop_stage: state.loop_stage,
            find: step.state.phrases(mask).map(Into::into).collect(),
            budget: state.budget,
            tab: state.tab,
            strategies: state.strategies.clone(),
            table: state.table,
            range: state.range,
            against: state
                .against
                .map(|Against { session, call }| AgainstEntry { session, call }),
            highlight: state.highlight.into_iter().filter_map(&name).collect(),
            select: state.select.and_then(name),
            question: step.question.as_deref().map(masked),
            caption: masked(&step.caption),
            detail: step.detail.as_deref().map(masked),
            notes: step.notes.as_deref().map(masked),
        }
    }

    pub(crate) fn to_step(&self, ids: &Ids, place: &str) -> Result<Step, Fault> {
        let id_of = |session: &Option<String>| session.clone().filter(|it| it != FIRST_SESSION);
        let select = self.select.as_ref().map(|name| ids.one(name, place));
        let zoomed_to = self.place.as_ref().map(|it| it.to_place(ids, place));
        let state = ViewState {
            session: id_of(&self.session),
            call: self.call,
            view: self.view,
            zoom: self.zoom,
            span: self.span,
            place: zoomed_to.transpose()?,
            beat: self.beat,
            filter: self.filter,
            template: self.template,
            panel: self.panel,
            loop_stage: self.loop_stage,
            find: self.find.iter().map(|it| it.to_string()).collect(),
            budget: self.budget,
            tab: self.tab,
            strategies: self.strategies.clone(),
            table: self.table,
            range: self.range,
            against: self.against.as_ref().map(|other| Against {
                session: id_of(&other.session),
                call: other.call,
            }),
            highlight: ids.all(&self.highlight, place)?,
            select: select.transpose()?,
        };
        Ok(Step {
            state,
            caption: self.caption.to_string(),
            detail: plain(&self.detail),
            question: plain(&self.question),
            notes: plain(&self.notes),
        })
    }
}

impl LessonFile {
    /// One session, in which each run of the model's blocks is the reply to one call.
    pub fn of_blocks(title: SavedText, model: Option<SavedText>, blocks: Vec<BlockEntry>) -> Self {
        let mut calls = Vec::new();
        let mut call = CallEntry::default();
        for block in &blocks {
            if block.role == Role::Assistant {
                call.reply.push(block.id.clone());
                continue;
            }
            if !call.reply.is_empty() {
                calls.push(std::mem::take(&mut call));
            }
            call.add.push(block.id.clone());
        }
        calls.push(call);
        Self {
            ctxview_lesson: VERSION,
            title,
            model,
            blocks,
            calls,
            ..Self::default()
        }
    }

    pub fn to_json(&self) -> String {
        // The file's only map has text for keys, so this cannot fail.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

/// The author's names for blocks. A block has the same id in every session of a lesson.
#[derive(Default)]
pub(crate) struct Ids<'a>(HashMap<&'a str, BlockId>);

impl<'a> Ids<'a> {
    pub fn of(names: impl Iterator<Item = &'a str>) -> Result<Self, Fault> {
        let mut ids = HashMap::new();
        for (index, name) in names.enumerate() {
            if ids.insert(name, BlockId::at(index)).is_some() {
                return Err(format!("two blocks have the id `{name}`; rename one"));
            }
        }
        Ok(Self(ids))
    }

    pub fn one(&self, name: &str, place: &str) -> Result<BlockId, Fault> {
        self.0.get(name).copied().ok_or_else(|| {
            format!("{place} names `{name}`, which is no block's id; correct it, or add the block")
        })
    }

    pub fn all(&self, names: &[impl AsRef<str>], place: &str) -> Result<Vec<BlockId>, Fault> {
        let one = |name| self.one(name, place);
        names.iter().map(AsRef::as_ref).map(one).collect()
    }
}

/// The part of a lesson's file that its steps need, which is much quicker to parse than the whole.
#[derive(Default, Deserialize)]
pub(crate) struct StepsOnly {
    blocks: Vec<BlockName>,
    #[serde(default)]
    steps: Vec<StepEntry>,
}

#[derive(Deserialize)]
struct BlockName {
    id: String,
}

/// The file was checked when it was read, so none of these can fail.
impl StepsOnly {
    pub fn of(thread: &Thread) -> Self {
        let lesson = thread.lesson.as_ref();
        let parsed = lesson.and_then(|lesson| serde_json::from_str(&lesson.file).ok());
        parsed.unwrap_or_default()
    }

    pub fn ids(&self) -> Ids<'_> {
        Ids::of(self.blocks.iter().map(|block| block.id.as_str())).unwrap_or_default()
    }

    pub fn steps(&self, ids: &Ids) -> Vec<Step> {
        let entries = self.steps.iter();
        entries.flat_map(|entry| entry.to_step(ids, "")).collect()
    }
}

/// The steps of the lesson that a thread belongs to, with their placeholders. A log has none.
pub fn written_steps(thread: &Thread) -> Vec<Step> {
    let file = StepsOnly::of(thread);
    file.steps(&file.ids())
}

pub(crate) fn plain(text: &Option<SavedText>) -> Option<String> {
    text.as_deref().map(str::to_owned)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_written_as_it_was_read() {
        let written = serde_json::json!({
            "ctxview_lesson": 2, "title": "Tea",
            "blocks": [{"id": "ask", "role": "user", "category": "user", "text": "Tea?"}],
            "calls": [{"add": ["ask"]}],
            "sessions": [{"id": "b", "name": "B", "log": [], "calls": [{"blocks": []}]}],
            "steps": [
                {"call": 1, "loop": "permit", "place": "ask", "caption": "Ask"},
                {"call": 1, "place": {"block": "ask", "token": 1}, "caption": "In a block"},
                {"call": 1, "place": {"token": 5}, "caption": "In the call"},
            ],
        });
        let file: LessonFile = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(serde_json::to_value(file).unwrap(), written);
    }
}
