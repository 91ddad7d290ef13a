//! Our own lesson format. `docs/formats.md` describes it.

use std::collections::{HashMap, HashSet};

use ctxview_core::count::Family;
use ctxview_core::model::{
    Block, BlockId, Call, Category, Compaction, Evidence, Fidelity, Lesson, Missing, Origin, Role,
    Step, StepView, Thread, Tokens,
};
use serde::Deserialize;
use serde_json::Value;

use crate::json::as_text;
use crate::wire::tools;
use crate::{Format, Reader};

const VERSION: u64 = 1;

pub const FORMAT: Format = Format {
    name: "lesson",
    description: "a ctxview lesson",
    recognises: |record| record.get("ctxview_lesson").is_some(),
    reader: |_| Box::<LessonReader>::default(),
    skimmer: None,
    tables: None,
    usual_places: |_| Vec::new(),
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonFile {
    #[serde(rename = "ctxview_lesson")]
    _version: u64,
    title: String,
    description: Option<String>,
    model: Option<String>,
    window: Option<Tokens>,
    reply_reserve: Option<Tokens>,
    blocks: Vec<BlockEntry>,
    calls: Vec<CallEntry>,
    #[serde(default)]
    steps: Vec<StepEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BlockEntry {
    id: String,
    role: Role,
    category: Category,
    name: Option<String>,
    origin: Option<Origin>,
    cause: Option<String>,
    tool_call_id: Option<String>,
    #[serde(default)]
    text: Value,
    tokens: Option<Tokens>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CallEntry {
    /// The whole sequence to start from, in place of the previous call's and its reply.
    blocks: Option<Vec<String>>,
    remove: Vec<String>,
    add: Vec<String>,
    reply: Vec<String>,
    compaction: bool,
    reported_tokens: Option<Tokens>,
    missing: Vec<Missing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepEntry {
    call: u32,
    #[serde(default)]
    view: StepView,
    #[serde(default)]
    highlight: Vec<String>,
    caption: String,
    detail: Option<String>,
    question: Option<String>,
    notes: Option<String>,
}

#[derive(Default)]
struct LessonReader(Option<Thread>);

impl Reader for LessonReader {
    fn read(&mut self, record: Value, _line: u32) -> Result<(), String> {
        if let Some(version) = record["ctxview_lesson"]
            .as_u64()
            .filter(|version| *version > VERSION)
        {
            return Err(format!(
                "this lesson has format version {version} and this ctxview reads up to {VERSION}; install a newer ctxview"
            ));
        }
        let file = serde_path_to_error::deserialize(record).map_err(|error| error.to_string());
        let thread = file
            .and_then(build)
            .map_err(|cause| format!("the lesson is damaged ({cause}); mend the file"))?;
        self.0 = Some(thread);
        Ok(())
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.0.iter().map(|thread| (None, thread)).collect()
    }
}

struct Ids(HashMap<String, BlockId>);

impl Ids {
    fn find(&self, names: &[String], place: &str) -> Result<Vec<BlockId>, String> {
        let find = |name| {
            self.0
                .get(name)
                .copied()
                .ok_or_else(|| format!("{place} names `{name}`, which is no block's id"))
        };
        names.iter().map(find).collect()
    }
}

fn build(file: LessonFile) -> Result<Thread, String> {
    let mut thread = Thread::default();
    let mut ids = Ids(HashMap::new());
    let opening: HashSet<_> = file
        .calls
        .iter()
        .take(1)
        .flat_map(|call| call.add.iter().chain(call.blocks.iter().flatten()))
        .collect();
    for entry in file.blocks {
        let name = entry.id.clone();
        let id = thread.add_block(
            block_of(entry, opening.contains(&name)),
            Family::of(file.model.as_deref()),
        );
        if ids.0.insert(name.clone(), id).is_some() {
            return Err(format!("two blocks have the id `{name}`"));
        }
    }

    let mut sequence = Vec::new();
    let mut prompts = HashSet::new();
    let mut prompt = 0;
    for (index, entry) in file.calls.iter().enumerate() {
        let place = format!("call {}", index + 1);
        if let Some(blocks) = &entry.blocks {
            sequence = ids.find(blocks, &place)?;
        }
        let removed = ids.find(&entry.remove, &place)?;
        sequence.retain(|id| !removed.contains(id));
        sequence.extend(ids.find(&entry.add, &place)?);
        if sequence.iter().collect::<HashSet<_>>().len() < sequence.len() {
            return Err(format!("{place} holds a block twice"));
        }
        let known_prompts = prompts.len();
        prompts.extend(
            sequence
                .iter()
                .copied()
                .filter(|id| thread.block(*id).category == Category::User),
        );
        prompt += u32::from(prompts.len() > known_prompts);
        let reply = ids.find(&entry.reply, &place)?;
        let call = Call {
            prompt: prompt.max(1),
            model: file.model.clone(),
            reported_tokens: entry.reported_tokens,
            reply_reserve: file.reply_reserve,
            follows: index.checked_sub(1),
            compaction: entry.compaction.then(Compaction::default),
            fidelity: Fidelity::Authored,
            missing: entry.missing.clone(),
            reply: reply.clone(),
            ..Call::default()
        };
        thread.add_call(call, &sequence);
        sequence.extend(reply);
    }

    let steps = file.steps.into_iter().enumerate();
    let steps = steps
        .map(|(index, step)| step_of(step, &format!("step {}", index + 1), &ids, file.calls.len()));
    let steps = steps.collect::<Result<_, _>>()?;
    thread.lesson = Some(Lesson {
        description: file.description,
        window: file.window,
        steps,
        ..Lesson::default()
    });
    thread.title = Some(file.title);
    Ok(thread)
}

fn block_of(entry: BlockEntry, in_first_call: bool) -> Block {
    let text = match &entry.text {
        Value::Array(lines) => lines.iter().map(as_text).collect::<Vec<_>>().join("\n"),
        other => as_text(other),
    };
    let base = match entry.category {
        Category::ToolCalls => tools::call(None, None, &text.into(), None),
        category => Block::new(entry.role, category, text),
    };
    let usual_origin = match base.origin {
        Origin::Injected if in_first_call => Origin::Start,
        origin => origin,
    };
    Block {
        role: entry.role,
        origin: entry.origin.unwrap_or(usual_origin),
        evidence: Evidence::Declared,
        name: entry.name,
        cause: entry.cause,
        tool_call_id: entry.tool_call_id,
        stored_tokens: entry.tokens,
        ..base
    }
}

fn step_of(entry: StepEntry, place: &str, ids: &Ids, calls: usize) -> Result<Step, String> {
    if !(1..=calls).contains(&(entry.call as usize)) {
        return Err(format!(
            "{place} is at call {}, and the calls are 1 to {calls}",
            entry.call
        ));
    }
    Ok(Step {
        call: entry.call,
        view: entry.view,
        highlight: ids.find(&entry.highlight, place)?,
        caption: entry.caption,
        detail: entry.detail,
        question: entry.question,
        notes: entry.notes,
        ..Step::default()
    })
}
