//! The threads beside the conversation: sub-agents, and requests of which only the cost is logged.

use ctxview_core::model::{Block, Call, CallKind, Category, Missing, Role, Thread, Usage};
use serde_json::Value;

use super::agent::{Agent, WHOLE_HEAD};
use super::messages::usage_in;
use crate::builder::ThreadBuilder;
use crate::json::{Fields, seconds_in};
use crate::outline::title_from;

/// One run of the example extension's `subagent` tool, which keeps the messages in its result.
pub struct SubAgentRun<'a>(&'a Value);

impl<'a> SubAgentRun<'a> {
    pub fn all_in(record: &'a Value) -> impl Iterator<Item = Self> {
        let runs = record["message"]["details"].list("results").iter();
        let has_replied = |run: &&Value| {
            let mut messages = run.list("messages").iter();
            messages.any(|message| message["role"] == "assistant")
        };
        runs.filter(has_replied).map(Self)
    }

    pub fn id(index: usize) -> String {
        format!("agent-{}", index + 1)
    }

    pub fn title(&self) -> Option<String> {
        let words = ["agent", "task"].iter().filter_map(|key| self.0.text(key));
        title_from(&words.collect::<Vec<_>>().join(": "))
    }

    pub fn agent(&self, project: Option<String>, line: u32, inherited: bool) -> Agent {
        let mut agent = Agent::default();
        agent.builder.thread.title = self.title();
        agent.builder.thread.project = project;
        agent.builder.thread.is_sub_agent = true;
        for message in self.0.list("messages") {
            agent.read_message(message, line, inherited);
        }
        agent
    }
}

/// Summaries are asked for with a prompt of their own, so they are no part of the conversation.
#[derive(Default)]
pub struct SideRequests(ThreadBuilder);

impl SideRequests {
    pub const TITLE: &'static str = "Summaries and other side requests";

    pub fn kind_of(record: &Value) -> Option<CallKind> {
        usage_in(&record["usage"])?;
        match record.text("type")? {
            "compaction" => Some(CallKind::Compaction),
            "branch_summary" | "usage" => Some(CallKind::Side),
            _ => None,
        }
    }

    pub fn read(&mut self, record: &Value, line: u32, inherited: bool, main: &Thread) {
        let Some(kind) = Self::kind_of(record) else {
            return;
        };
        let latest = main.calls().last();
        let summary = record.text("summary");
        // A turn that is cut in two takes a second request, and then the usage is their sum.
        let is_sum = record.flag("fromHook")
            || summary.is_some_and(|text| text.contains("**Turn Context (split turn):**"));
        let model = record.text("model").map(str::to_owned);
        let model = model.or_else(|| latest?.model.clone());
        self.0.line = Some(line);
        let reply = summary.map(|text| Block::new(Role::Assistant, Category::Summary, text));
        let reply = reply.map(|block| self.0.draft(block));
        // A request that keeps the cache warm repeats the conversation's head.
        let mut missing = match summary {
            Some(_) => vec![Missing::SystemPrompt],
            None => WHOLE_HEAD.to_vec(),
        };
        missing.push(Missing::EarlierMessages);
        let call = Call {
            prompt: latest.map_or(1, |call| call.prompt),
            kind,
            model,
            time: seconds_in(&record["timestamp"]),
            usage: usage_in(&record["usage"]).map(|usage| Usage { is_sum, ..usage }),
            inherited,
            missing,
            ..Call::default()
        };
        self.0.add_call(call, reply.as_slice());
        self.0.truncate(0);
        self.0.thread.title = Some(Self::TITLE.into());
        self.0.thread.project = main.project.clone();
    }

    pub fn thread(&self) -> Option<&Thread> {
        Some(&self.0.thread).filter(|thread| !thread.calls().is_empty())
    }
}
