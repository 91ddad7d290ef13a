//! The system prompt and the tools, from snapshots or from the journal's shapes.

use std::collections::HashSet;

use ctxview_core::model::Block;
use serde_json::Value;

use crate::builder::ThreadBuilder;
use crate::json::Fields;
use crate::wire::anthropic;

const BLOCK_BOUNDARY: &str = "__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__";

#[derive(Default)]
pub struct Head {
    system: Option<Vec<String>>,
    prefix: Option<String>,
    tools: Option<Vec<Value>>,
    deferred_tools: Vec<Value>,
    loaded_tools: HashSet<String>,
    /// Set while the builder's head is up to date, to the hash of its shape if it came from one.
    current: Option<Option<String>>,
}

impl Head {
    pub fn has_system(&self) -> bool {
        self.system.is_some()
    }

    pub fn has_tools(&self) -> bool {
        self.tools.is_some()
    }

    pub fn read_snapshot(&mut self, snapshot: &Value) {
        let sections: Vec<_> = snapshot
            .list("systemPrompt")
            .iter()
            .filter_map(Value::as_str)
            .collect();
        let blocks = sections.split(|section| *section == BLOCK_BOUNDARY);
        self.system = Some(
            blocks
                .filter(|block| !block.is_empty())
                .map(|block| block.join("\n\n"))
                .collect(),
        );
        if let Some(tools) = snapshot["tools"].as_array() {
            self.tools = Some(
                tools
                    .iter()
                    .map(|tool| tool.get("schema").unwrap_or(tool).clone())
                    .collect(),
            );
            self.prefix = snapshot.text("cliPrefix").map(str::to_owned);
        }
        self.current = None;
    }

    pub fn read_deferred_tools(&mut self, record: &Value) {
        for tool in record.list("entries") {
            self.deferred_tools
                .retain(|known| known["name"] != tool["name"]);
            self.deferred_tools.push(tool.clone());
        }
        self.current = None;
    }

    pub fn note_loaded_tools<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        for name in names {
            self.loaded_tools.insert(name.to_owned());
            self.current = None;
        }
    }

    /// Sets the next call's head: from its `shape` and that shape's hash, or else from the snapshots.
    pub fn update(&mut self, builder: &mut ThreadBuilder, shape: Option<(&str, &Value)>) {
        let hash = Some(shape.map(|(hash, _)| hash.to_owned()));
        if self.current == hash {
            return;
        }
        let blocks = match shape {
            Some((_, shape)) => {
                anthropic::head_blocks(&shape["system"], shape.list("tools"), &self.loaded_tools)
            }
            None => self.snapshot_blocks(),
        };
        let head = builder.intern(blocks);
        builder.set_head(head);
        self.current = hash;
    }

    fn snapshot_blocks(&self) -> Vec<Block> {
        let system: Value = self
            .prefix
            .iter()
            .chain(self.system.iter().flatten())
            .cloned()
            .collect();
        let mut tools = self.tools.clone().unwrap_or_default();
        let is_new = |tool: &&Value| {
            !self
                .tools
                .iter()
                .flatten()
                .any(|known| known["name"] == tool["name"])
        };
        tools.extend(self.deferred_tools.iter().filter(is_new).cloned());
        anthropic::head_blocks(&system, &tools, &self.loaded_tools)
    }
}
