//! The transcripts that VS Code writes for hooks. They look like Copilot CLI's events, and hold much less.

use ctxview_core::model::{Call, Missing, Problem, Role, Thread};
use serde_json::{Value, json};

use super::parts::{as_sent, thinking_block, tool_call};
use crate::dialogue::Dialogue;
use crate::json::{Fields, seconds_in};
use crate::outline::title_from;
use crate::wire::{text_block, tools};
use crate::{LogLocation, Outline, Reader, Skimmer, parse_record};

const MISSING: [Missing; 5] = [
    Missing::SystemPrompt,
    Missing::ToolDefinitions,
    Missing::InstructionFiles,
    Missing::Environment,
    Missing::Reminders,
];

pub fn recognises(record: &Value) -> bool {
    record["type"] == "session.start" && record["data"].get("vscodeVersion").is_some()
}

#[derive(Default)]
pub struct Transcript(Dialogue);

impl Reader for Transcript {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        let (dialogue, data) = (&mut self.0, &record["data"]);
        dialogue.builder.line = Some(line);
        let said = |role| Vec::from_iter(data.id("content").map(|text| text_block(role, text)));
        let kind = record.text("type");
        match kind.ok_or("not an event, so this record was skipped")? {
            "session.start" => {
                dialogue.builder.thread.project = data["context"].text("cwd").map(str::to_owned);
            }
            "user.message" => {
                dialogue.forget_thinking();
                dialogue.add(said(Role::User));
            }
            "assistant.message" => {
                let project = dialogue.thread().project.as_deref();
                let mut reply =
                    Vec::from_iter(thinking_block(&json!({"text": data["reasoningText"]})));
                reply.extend(said(Role::Assistant));
                let calls = data.list("toolRequests").iter();
                reply.extend(calls.map(|call| tool_call(call.id("toolCallId"), call, project)));
                let call = Call {
                    time: seconds_in(&record["timestamp"]),
                    ..Call::default()
                };
                dialogue.add_call(call, &MISSING, reply);
            }
            "tool.execution_complete" => {
                if let Some(text) = data["result"].text("content") {
                    let id = data.id("toolCallId").map(as_sent);
                    dialogue.add(tools::result(
                        id,
                        Role::Tool,
                        vec![text_block(Role::Tool, text)],
                    ));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn pause(&mut self) {
        self.0.builder.pause(Vec::new());
    }

    fn problems(&self) -> Vec<Problem> {
        self.0.problems()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, self.0.thread())]
    }
}

/// None where the saved chat of the same session is listed, which holds more.
pub struct Skim(Option<Outline>);

impl Skim {
    pub fn new(log: &LogLocation) -> Self {
        let chat = log.path.ancestors().nth(3).zip(log.path.file_name());
        let chat = chat.map(|(workspace, name)| workspace.join("chatSessions").join(name));
        let has_chat = chat.is_some_and(|chat| {
            let copies = [chat.with_extension("json"), chat];
            copies.iter().any(|it| log.files.metadata(it).is_file)
        });
        Self((!has_chat).then(Outline::default))
    }
}

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _: u32) {
        let untitled = self.0.as_mut().filter(|outline| outline.title.is_none());
        if let Some((outline, Ok(record))) = untitled.map(|it| (it, parse_record(record))) {
            let (data, is_prompt) = (&record["data"], record["type"] == "user.message");
            let project = data["context"].text("cwd").map(str::to_owned);
            outline.project = outline.project.take().or(project);
            outline.title = data
                .text("content")
                .filter(|_| is_prompt)
                .and_then(title_from);
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        Vec::from_iter(self.0.clone())
    }
}
