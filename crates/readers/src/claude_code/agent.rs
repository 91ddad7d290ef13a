//! Builds one agent's thread: a call for each reply, as soon as its first line is read.

use std::collections::HashSet;

use ctxview_core::model::{
    Block, Call, CallKind, Category, Fidelity, Missing, Problem, Thread, Tokens,
};

use super::assemble::{Harness, asks_to_keep_thinking, takes_system_messages};
use super::head::Head;
use super::history::Predecessor;
use super::journal::Journal;
use super::last_request::LastRequest;
use super::piece::{Piece, PieceKeys};
use super::record::Record;
use super::rows::{Kind, ReplyId, RowId, Rows};
use super::titles::Titles;
use crate::builder::ThreadBuilder;
use crate::json::{Fields, seconds_of};
use crate::side_requests::kind_by_opening;
use crate::wire::{anthropic, is_unknown, tokens_in, unknown_part_problem};

const LACKS_START: &str = "the log starts in mid-conversation, so its calls lack the earlier messages; \
    these may be in another log of the same folder";

#[derive(Default)]
pub struct Agent {
    builder: ThreadBuilder,
    rows: Rows,
    harness: Harness,
    titles: Titles,
    head: Head,
    keys: PieceKeys,
    last: LastRequest,
    /// The first call that waits for its tools, which are logged after the first reply.
    awaiting_tools: Option<usize>,
    has_named_lost_start: bool,
}

impl Agent {
    pub fn thread(&self) -> &Thread {
        &self.builder.thread
    }

    pub fn has_row(&self, uuid: &str) -> bool {
        self.rows.find(uuid).is_some()
    }

    pub fn has_dialogue(&self) -> bool {
        self.rows.has_dialogue()
    }

    /// Each type of part that is not understood, at its first line.
    pub fn unknown_parts(&self) -> Vec<Problem> {
        let drafted = self
            .keys
            .unknown()
            .iter()
            .map(|key| self.builder.block(*key));
        let unsent = self
            .thread()
            .unsent()
            .iter()
            .filter(|block| is_unknown(block));
        let mut names = HashSet::new();
        let firsts = drafted
            .chain(unsent)
            .filter(|block| names.insert(&block.name));
        let problem = |block: &Block| Problem {
            line: block.line,
            message: unknown_part_problem(block),
        };
        firsts.map(problem).collect()
    }

    pub fn read(
        &mut self,
        record: &mut Record,
        line: u32,
        journal: &Journal,
        inherited: bool,
    ) -> Result<(), String> {
        self.titles.read(record);
        self.builder.thread.is_sub_agent = record.is_sidechain == true;
        note_limits(&mut self.builder.thread, record);
        match record.uuid.get() {
            // A second compaction can write old rows again.
            Some(uuid) if self.has_row(uuid) => return Ok(()),
            None if !record.is_dialogue() => return Ok(()),
            _ => {}
        }
        if self.harness.project.is_none() {
            self.harness.project = record.cwd.owned();
        }

        let project = self.harness.project.as_deref();
        let row = self.rows.add(record, line, project);
        match &self.rows.all[row].kind {
            Kind::Reply { reply, .. } => self.read_reply(*reply, record, journal, inherited),
            Kind::User(_) => {
                let loaded = anthropic::loaded_tools(record.message_content());
                self.head.note_loaded_tools(loaded);
            }
            Kind::Attachment(_) => self.read_attachment(row),
            _ => {}
        }
        self.check(row, record)
    }

    fn check(&mut self, row: RowId, record: &Record) -> Result<(), String> {
        if record.is_dialogue() && record.message.is_none() {
            return Err(
                "a dialogue row without a `message`, so it adds nothing to the session".into(),
            );
        }
        if self.rows.all[row].lacks_start && !self.has_named_lost_start {
            self.has_named_lost_start = true;
            return Err(LACKS_START.into());
        }
        Ok(())
    }

    pub fn pause(&mut self) {
        self.builder.thread.title = self.titles.best();
        self.builder.thread.project = self.harness.project.clone();
        let assembler = self.harness.assembler(&self.rows);
        let (steps, _) = self.rows.steps_to(self.rows.last(), |_| true);
        let arrivals = steps
            .iter()
            .flat_map(|step| assembler.arrivals(step, &assembler.reply_pieces(step)));
        // A compaction's preserved rows have been sent before.
        let is_new = |piece: &Piece| !self.keys.has(piece);
        let unsent = arrivals.filter(is_new).map(|piece| piece.block).collect();
        self.builder.pause(unsent);
    }

    fn read_attachment(&mut self, row: RowId) {
        let Kind::Attachment(attachment) = &mut self.rows.all[row].kind else {
            return;
        };
        self.harness.learn_from(attachment);
        let fields = &attachment.fields;
        match fields.text("type") {
            Some("deferred_tools_record") => self.head.read_deferred_tools(fields),
            Some("prompt_snapshot") => {
                // Snapshots are large and repeat each other, so the row does not keep its copy.
                let snapshot = attachment.fields.take();
                self.head.read_snapshot(&snapshot);
                match snapshot.get("tools") {
                    Some(_) => self.give_tools_to_waiting_calls(),
                    None => self.awaiting_tools = Some(self.builder.thread.calls().len()),
                }
            }
            _ => {}
        }
    }

    fn give_tools_to_waiting_calls(&mut self) {
        let first = self
            .awaiting_tools
            .take()
            .unwrap_or(self.builder.thread.calls().len());
        let waiting = &self.builder.thread.calls()[first..];
        if waiting.is_empty() || waiting.iter().any(|call| call.fidelity == Fidelity::Exact) {
            return;
        }
        self.head.update(&mut self.builder, None);
        self.builder.revise_head_from(first);
        for index in first..self.builder.thread.calls().len() {
            self.builder
                .thread
                .call_mut(index)
                .missing
                .retain(|part| *part != Missing::ToolDefinitions);
        }
    }

    fn read_reply(&mut self, reply: ReplyId, record: &Record, journal: &Journal, inherited: bool) {
        let call = match self.rows.replies[reply].call {
            Some(call) => call,
            None if self.rows.replies[reply].is_synthetic => return,
            None => self.add_call(reply, record, journal, inherited),
        };
        let assembler = self.harness.assembler(&self.rows);
        let pieces = assembler.reply_line(self.rows.all.len() - 1);
        let keys = self.keys.of(&pieces, &mut self.builder);
        self.builder.add_to_reply(call, &keys);
        let (logged, own) = (
            &self.rows.replies[reply],
            self.builder.thread.call_mut(call),
        );
        own.usage = logged.usage;
        own.output_only = logged.output.filter(|_| logged.usage.is_none());

        // The API names its edits at the end of the stream, so often only the last line has them.
        let answered = record.message.as_ref().map(|it| &it.context_management);
        if let Some(answered) = answered.filter(|it| !it.list("applied_edits").is_empty())
            && call + 1 == self.builder.thread.calls().len()
        {
            self.last.cleared.apply_edits(answered, &mut self.builder);
        }
    }

    fn add_call(
        &mut self,
        reply: ReplyId,
        record: &Record,
        journal: &Journal,
        inherited: bool,
    ) -> usize {
        let model = record.model();
        let first_line = self.rows.replies[reply].rows[0];
        let leaf = self.rows.all[first_line].parent;
        self.harness.system_messages = takes_system_messages(model);
        let assembler = self.harness.assembler(&self.rows);
        self.last.rebuild_by_rules(reply, leaf, &assembler);

        let request = record.request_ref.get().and_then(|id| journal.request(id));
        let shape = request.and_then(|request| journal.shape(request));
        self.head.update(&mut self.builder, shape);
        let exact =
            request.and_then(|request| self.last.resolve(journal, request, &self.rows, first_line));
        match exact {
            Some(()) => self.last.send_exact(&mut self.keys, &mut self.builder),
            None => self.last.send_rebuilt(&mut self.keys, &mut self.builder),
        }

        let predecessor = self.rows.predecessor_of(leaf);
        let follows = predecessor
            .follows
            .and_then(|it| self.rows.replies[it].call);
        self.builder.continue_from(follows);
        if predecessor.compacted {
            self.note_compaction(&predecessor);
        }
        let version = record.version.get().unwrap_or_default();
        let mut missing = match shape {
            Some(_) => Vec::new(),
            None => self
                .harness
                .missing(version, &self.head, self.last.has_skill_list()),
        };
        if exact.is_none() && self.rows.all[first_line].lacks_start {
            missing.push(Missing::EarlierMessages);
        }
        let call = Call {
            kind: self.kind_of_call(record),
            model: model.map(str::to_owned),
            response_id: record.message_id().map(str::to_owned),
            line: Some(self.rows.all[first_line].line),
            time: record.timestamp.get().and_then(seconds_of),
            reply_reserve: request.and_then(|request| request.max_tokens),
            inherited,
            fidelity: match exact.and(shape) {
                Some(_) => Fidelity::Exact,
                None => Fidelity::Rebuilt,
            },
            missing,
            ..Call::default()
        };
        self.builder.keeps_thinking = asks_to_keep_thinking(record).then_some(true);
        let index = self.builder.add_call(call, &[]);
        self.rows.replies[reply].call = Some(index);
        index
    }

    /// The log of a side request may begin with a copy of the conversation, so the last prompt decides.
    fn kind_of_call(&self, record: &Record) -> CallKind {
        if !record.is_of_side_request() {
            return CallKind::Main;
        }
        let history = self.builder.history().iter();
        let mut blocks = history.map(|key| self.builder.block(*key));
        let prompt = blocks.rfind(|block| block.category == Category::User);
        let kind = prompt.and_then(|prompt| kind_by_opening("", &prompt.text));
        kind.unwrap_or(CallKind::Main)
    }

    fn note_compaction(&mut self, predecessor: &Predecessor) {
        let assembler = self.harness.assembler(&self.rows);
        let dropped_pieces = self.last.dropped_pieces(predecessor, &assembler);
        let before = self.keys.of(&dropped_pieces, &mut self.builder);
        // `/compact` is typed, but asks the model nothing.
        for key in [&before, self.builder.history()].concat() {
            if self.builder.block(key).text.starts_with("<command-name>") {
                self.builder.set_is_prompt(key, false);
            }
        }
        self.builder.note_compaction(before, predecessor.automatic);
    }
}

/// The log names a limit in the output of `/context`, and as `[1m]` after a model's name.
fn note_limits(thread: &mut Thread, record: &Record) {
    let context = &record.context_usage;
    if let (Some(model), Some(limit)) =
        (context.text("model"), tokens_in(&context["raw_max_tokens"]))
    {
        thread
            .recorded_windows
            .insert(model.trim_end_matches("[1m]").to_owned(), limit);
    }
    let billed = record
        .model_usage
        .as_object()
        .into_iter()
        .flat_map(|models| models.keys().map(String::as_str));
    let named = [
        record.attachment["identity"].text("modelId"),
        record.requested_model.get(),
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
