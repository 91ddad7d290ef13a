//! Builds one agent's thread: a call for each reply, as soon as its first line is read.

use std::collections::{HashMap, HashSet};

use ctxview_core::count::Family;
use ctxview_core::model::{
    Block, BlockId, Call, Category, Compaction, Fidelity, Missing, Thread, Tokens,
};
use serde_json::Value;

use super::assemble::{Setting, takes_system_messages};
use super::head::Head;
use super::history::Lineage;
use super::journal::{Journal, Message};
use super::piece::{Piece, PieceStore};
use super::rows::{Kind, ReplyId, RowId, Rows};
use super::titles::Titles;
use crate::json::Fields;
use crate::wire::{anthropic, tokens_in};

/// What the rows have told so far about how the harness sends them.
#[derive(Default)]
struct Habits {
    project: Option<String>,
    rendering_versions: HashSet<String>,
    instruction_files: HashSet<String>,
    system_messages: bool,
}

impl Habits {
    fn setting<'a>(&'a self, rows: &'a Rows) -> Setting<'a> {
        Setting {
            rows,
            project: self.project.as_deref(),
            rendering_versions: &self.rendering_versions,
            instruction_files: &self.instruction_files,
            system_messages: self.system_messages,
        }
    }
}

/// The last call's request, which the next one usually extends.
#[derive(Default)]
struct LastRequest {
    reply: Option<ReplyId>,
    pieces: Vec<Piece>,
    /// The ids of the first pieces, as far as they have been stored.
    ids: Vec<BlockId>,
    messages: Vec<Message>,
}

#[derive(Default)]
pub struct Agent {
    thread: Thread,
    rows: Rows,
    habits: Habits,
    titles: Titles,
    head: Head,
    store: PieceStore,
    last: LastRequest,
    prompt_numbers: HashMap<RowId, u32>,
    /// The first call that waits for its tools, which are logged after the first reply.
    awaiting_tools: Option<usize>,
    has_dialogue: bool,
}

impl Agent {
    pub fn thread(&self) -> &Thread {
        &self.thread
    }

    pub fn has_row(&self, uuid: &str) -> bool {
        self.rows.find(uuid).is_some()
    }

    pub fn has_dialogue(&self) -> bool {
        self.has_dialogue
    }

    pub fn read(
        &mut self,
        mut record: Value,
        line: u32,
        journal: &Journal,
        inherited: bool,
    ) -> Result<(), String> {
        self.titles.read(&record);
        note_windows(&mut self.thread, &record);
        let is_dialogue = matches!(record.text("type"), Some("user" | "assistant"));
        match record.text("uuid") {
            // A second compaction can write old rows again.
            Some(uuid) if self.has_row(uuid) => return Ok(()),
            None if !is_dialogue => return Ok(()),
            _ => {}
        }
        self.has_dialogue |= is_dialogue;
        if self.habits.project.is_none() {
            self.habits.project = record.text("cwd").map(str::to_owned);
        }

        let row = self.rows.add(&mut record, line);
        match &self.rows.all[row].kind {
            Kind::Reply { reply, .. } => self.read_reply(*reply, &record, journal, inherited),
            Kind::User(user) => self.head.note_loaded_tools(&user.content),
            Kind::Attachment(_) => self.read_attachment(row),
            _ => {}
        }
        if is_dialogue && !record["message"].is_object() {
            return Err(
                "a dialogue row without a `message`, so it adds nothing to the session".into(),
            );
        }
        Ok(())
    }

    pub fn pause(&mut self) {
        self.thread.title = self.titles.best();
        self.thread.project = self.habits.project.clone();
        let setting = self.habits.setting(&self.rows);
        let (steps, _) = self.rows.steps_to(self.rows.last(), |_| true);
        let arrivals = steps
            .iter()
            .flat_map(|step| setting.arrivals(step, &setting.reply_pieces(step)));
        // A compaction's preserved rows have been sent before.
        let is_new = |piece: &Piece| !self.store.has(piece);
        self.thread
            .set_unsent(arrivals.filter(is_new).map(|piece| piece.block).collect());
    }

    fn read_attachment(&mut self, row: RowId) {
        let Kind::Attachment(attachment) = &mut self.rows.all[row].kind else {
            return;
        };
        if !attachment.rendered.is_null() {
            self.habits
                .rendering_versions
                .insert(attachment.version.clone());
        }
        let fields = &attachment.fields;
        match fields.text("type") {
            Some("instructions") => {
                let files = fields
                    .list("files")
                    .iter()
                    .filter(|file| file.text("type") != Some("AutoMem"));
                self.habits.instruction_files.extend(
                    files
                        .filter_map(|file| file.text("path"))
                        .map(str::to_owned),
                );
            }
            Some("deferred_tools_record") => self.head.read_deferred_tools(fields),
            Some("prompt_snapshot") => {
                // Snapshots are large and repeat each other, so the row does not keep its copy.
                let snapshot = attachment.fields.take();
                self.head.read_snapshot(&snapshot);
                match snapshot.get("tools") {
                    Some(_) => self.give_tools_to_waiting_calls(),
                    None => self.awaiting_tools = Some(self.thread.calls().len()),
                }
            }
            _ => {}
        }
    }

    fn give_tools_to_waiting_calls(&mut self) {
        let first = self
            .awaiting_tools
            .take()
            .unwrap_or(self.thread.calls().len());
        let waiting = &self.thread.calls()[first..];
        if waiting.is_empty() || waiting.iter().any(|call| call.fidelity == Fidelity::Exact) {
            return;
        }
        let family = self.thread.latest_family();
        let head = self.head.blocks(&mut self.thread, None, family);
        let fixed: Vec<bool> = self
            .thread
            .blocks()
            .iter()
            .map(|block| block.category.is_fixed())
            .collect();
        self.thread.revise(first, |sequence| {
            sequence.retain(|id| !fixed[id.index()]);
            sequence.splice(..0, head.iter().copied());
        });
        for index in first..self.thread.calls().len() {
            self.thread
                .call_mut(index)
                .missing
                .retain(|part| *part != Missing::ToolDefinitions);
        }
    }

    fn read_reply(&mut self, reply: ReplyId, record: &Value, journal: &Journal, inherited: bool) {
        let message = &record["message"];
        let usage = anthropic::input_tokens(&message["usage"]);
        let lines = self.rows.replies[reply].rows.clone();
        let (call, new_lines) = match self.rows.replies[reply].call {
            Some(call) => (call, &lines[lines.len() - 1..]),
            // Replies that the harness made up, and copies whose usage was wiped, are history but no call.
            None if message.text("model") == Some("<synthetic>") || usage == Some(Tokens::ZERO) => {
                return;
            }
            None => (self.add_call(reply, record, journal, inherited), &lines[..]),
        };
        let family = Family::of(message.text("model"));
        let setting = self.habits.setting(&self.rows);
        for piece in new_lines.iter().flat_map(|line| setting.reply_line(*line)) {
            let id = self.store.store(&mut self.thread, &piece, family);
            self.thread.call_mut(call).reply.push(id);
        }
        if usage > Some(Tokens::ZERO) {
            self.thread.call_mut(call).reported_tokens = usage;
        }
    }

    fn add_call(
        &mut self,
        reply: ReplyId,
        record: &Value,
        journal: &Journal,
        inherited: bool,
    ) -> usize {
        let model = record["message"].text("model");
        let family = Family::of(model);
        let first_line = self.rows.replies[reply].rows[0];
        let leaf = self.rows.all[first_line].parent;
        self.rebuild_by_rules(reply, leaf, takes_system_messages(model));

        let request = record.text("requestRef").and_then(|id| journal.request(id));
        let shape = request.and_then(|request| journal.shape(request));
        let mut sequence = self.head.blocks(&mut self.thread, shape, family);
        let Self {
            thread,
            store,
            last,
            rows,
            ..
        } = self;
        let exact = request.and_then(|request| {
            journal.resolve(request, &mut last.messages, &last.pieces, rows, first_line)
        });
        let mut id_of = |piece| store.store(thread, piece, family);
        if exact.is_some() {
            sequence.extend(
                last.messages
                    .iter()
                    .flat_map(|message| &message.pieces)
                    .map(id_of),
            );
        } else {
            last.ids
                .extend(last.pieces[last.ids.len()..].iter().map(&mut id_of));
            sequence.extend(&last.ids);
        }

        let lineage = self.rows.lineage_of(leaf);
        let follows = lineage
            .follows
            .and_then(|reply| self.rows.replies[reply].call);
        let call = Call {
            prompt: self.prompt_number(follows, lineage.compacted),
            model: model.map(str::to_owned),
            response_id: record["message"].text("id").map(str::to_owned),
            line: Some(self.rows.all[first_line].line),
            reply_reserve: request.and_then(|request| request.max_tokens),
            inherited,
            follows,
            compaction: lineage.compacted.then(|| self.compaction(&lineage, family)),
            fidelity: if exact.and(shape).is_some() {
                Fidelity::Exact
            } else {
                Fidelity::Rebuilt
            },
            missing: if shape.is_some() {
                Vec::new()
            } else {
                self.missing(record)
            },
            ..Call::default()
        };
        let index = self.thread.add_call(call, &sequence);
        self.rows.replies[reply].call = Some(index);
        index
    }

    /// Brings the last request's pieces up to `leaf`, walking only the new rows where it can.
    fn rebuild_by_rules(&mut self, reply: ReplyId, leaf: Option<RowId>, system_messages: bool) {
        let same_placement =
            std::mem::replace(&mut self.habits.system_messages, system_messages) == system_messages;
        let extendable = self.last.reply.replace(reply).filter(|_| same_placement);
        let (steps, extends) = self.rows.steps_to(leaf, |reply| Some(reply) == extendable);
        if !extends {
            self.last.pieces.clear();
            self.last.ids.clear();
        }
        self.last
            .pieces
            .extend(self.habits.setting(&self.rows).pieces(&steps));
    }

    fn prompt_number(&mut self, follows: Option<usize>, compacted: bool) -> u32 {
        let continued = follows.map(|call| self.thread.calls()[call].prompt);
        let typed = self
            .last
            .pieces
            .iter()
            .rev()
            .map(|piece| (piece.source.row, &piece.block));
        // `/compact` is typed, but asks the model nothing.
        let is_prompt = |block: &Block| {
            block.category == Category::User
                && !(compacted && block.text.starts_with("<command-name>"))
        };
        let newest = typed
            .filter(|(_, block)| is_prompt(block))
            .map(|(row, _)| row)
            .next();
        match (
            newest.filter(|row| !self.prompt_numbers.contains_key(row)),
            continued,
        ) {
            (Some(row), _) => {
                let number = self.prompt_numbers.len() as u32 + 1;
                self.prompt_numbers.insert(row, number);
                number
            }
            (None, continued) => continued
                .max(newest.map(|row| self.prompt_numbers[&row]))
                .unwrap_or(1),
        }
    }

    fn compaction(&mut self, lineage: &Lineage, family: Family) -> Compaction {
        let (steps, _) = self.rows.steps_to(lineage.before_compaction, |reply| {
            Some(reply) == lineage.follows
        });
        let preserved: HashSet<_> = self.last.pieces.iter().map(|piece| piece.source).collect();
        let pieces = self.habits.setting(&self.rows).pieces(&steps);
        let swept: Vec<_> = pieces
            .iter()
            .filter(|piece| !preserved.contains(&piece.source) && !self.store.has(piece))
            .collect();
        Compaction {
            swept: swept
                .into_iter()
                .map(|piece| self.store.store(&mut self.thread, piece, family))
                .collect(),
        }
    }

    fn missing(&self, record: &Value) -> Vec<Missing> {
        let renders = self
            .habits
            .rendering_versions
            .contains(record.text("version").unwrap_or_default());
        let lists_skills = self
            .last
            .pieces
            .iter()
            .any(|piece| piece.block.name.as_deref() == Some("Skill list"));
        let parts = [
            (Missing::SystemPrompt, self.head.has_system()),
            (Missing::ToolDefinitions, self.head.has_tools()),
            (Missing::InstructionFiles, renders),
            (Missing::Memory, renders),
            (Missing::SkillList, renders || lists_skills),
            (Missing::Environment, renders),
            (Missing::Reminders, renders),
        ];
        parts
            .into_iter()
            .filter(|(_, is_logged)| !is_logged)
            .map(|(part, _)| part)
            .collect()
    }
}

/// The log names a window in the output of `/context`, and as `[1m]` after a model's name.
fn note_windows(thread: &mut Thread, record: &Value) {
    let context = &record["contextUsage"];
    if let (Some(model), Some(window)) =
        (context.text("model"), tokens_in(&context["raw_max_tokens"]))
    {
        thread
            .recorded_windows
            .insert(model.trim_end_matches("[1m]").to_owned(), window);
    }
    let billed = record["modelUsage"]
        .as_object()
        .into_iter()
        .flat_map(|models| models.keys().map(String::as_str));
    let named = [
        record["attachment"]["identity"].text("modelId"),
        record.text("requestedModel"),
    ];
    for model in named
        .into_iter()
        .flatten()
        .chain(billed)
        .filter_map(|model| model.strip_suffix("[1m]"))
    {
        thread
            .recorded_windows
            .entry(model.to_owned())
            .or_insert(Tokens(1_000_000));
    }
}
