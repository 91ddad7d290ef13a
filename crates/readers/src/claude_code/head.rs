//! The system prompt and the tools, from snapshots or from the journal's shapes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Content, Thread};
use serde_json::Value;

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
    /// The last head that was built, and its shape's hash if it came from one.
    current: Option<(Option<String>, Vec<BlockId>)>,
    stored: HashMap<(Content, Arc<str>), BlockId>,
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

    /// The head of the next call: from its `shape` and that shape's hash, or else from the snapshots.
    pub fn blocks(
        &mut self,
        thread: &mut Thread,
        shape: Option<(&str, &Value)>,
        family: Family,
    ) -> Vec<BlockId> {
        let hash = shape.map(|(hash, _)| hash.to_owned());
        if let Some((_, ids)) = self
            .current
            .as_ref()
            .filter(|(current, _)| *current == hash)
        {
            return ids.clone();
        }
        let blocks = match shape {
            Some((_, shape)) => {
                anthropic::head_blocks(&shape["system"], shape.list("tools"), &self.loaded_tools)
            }
            None => self.snapshot_blocks(),
        };
        let mut seen = HashSet::new();
        let store = |block: Block| {
            let key = (block.content, block.text.clone());
            *self
                .stored
                .entry(key)
                .or_insert_with(|| thread.add_block(block, family))
        };
        let ids: Vec<_> = blocks
            .into_iter()
            .map(store)
            .filter(|id| seen.insert(*id))
            .collect();
        self.current = Some((hash, ids.clone()));
        ids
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
