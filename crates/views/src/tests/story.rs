//! Miniature threads with real words, for the tests that a sketch's bare sizes cannot serve.

use ctxview_core::Analysis;
use ctxview_core::model::{
    Block, BlockId, Call, Category, Compaction, Family, FileAccess, Origin, Role, Thread,
};
use ctxview_core::model_table::ModelTable;
use serde_json::{Value, json};

#[derive(Default)]
pub struct Story {
    pub thread: Thread,
    sequence: Vec<BlockId>,
    next: Call,
}

impl Story {
    pub fn analysis(&self) -> Analysis {
        Analysis::of(&self.thread, &ModelTable::bundled().into())
    }

    /// The assistant's blocks are the last call's reply.
    pub fn add(&mut self, block: Block) -> BlockId {
        let is_reply = block.role == Role::Assistant;
        let id = self.thread.add_block(block, Family::Unknown);
        self.sequence.push(id);
        if let Some(call) = self.next.follows.filter(|_| is_reply) {
            self.thread.call_mut(call).reply.push(id);
        }
        id
    }

    pub fn call(&mut self) {
        let next = Call {
            follows: Some(self.thread.calls().len()),
            ..Call::default()
        };
        self.thread
            .add_call(std::mem::replace(&mut self.next, next), &self.sequence);
    }

    pub fn compact(&mut self) {
        self.next.compaction = Some(Compaction::default());
        self.sequence.clear();
    }

    pub fn prompt(&mut self, text: &str) -> BlockId {
        self.add(Block::new(Role::User, Category::User, text))
    }

    pub fn reply(&mut self, text: &str) -> BlockId {
        self.add(Block::new(Role::Assistant, Category::Assistant, text))
    }

    pub fn file(&mut self, category: Category, origin: Origin, name: &str, text: &str) -> BlockId {
        self.add(Block {
            origin,
            ..Block::new(Role::User, category, text).named(name)
        })
    }

    pub fn rules(&mut self, path: &str, text: &str) -> BlockId {
        self.file(Category::Instructions, Origin::Start, path, text)
    }

    pub fn tool_call(&mut self, id: &str, tool: &str, arguments: Value) -> BlockId {
        self.add(Block {
            tool_call_id: Some(id.into()),
            file_access: FileAccess::of(tool, &arguments, self.thread.project.as_deref()),
            subject: arguments["path"].as_str().map(str::to_owned),
            ..Block::new(Role::Assistant, Category::ToolCalls, arguments.to_string()).named(tool)
        })
    }

    pub fn result(&mut self, id: &str, text: &str) -> BlockId {
        self.add(Block {
            tool_call_id: Some(id.into()),
            ..Block::new(Role::User, Category::ToolResults, text)
        })
    }

    /// A call whose reply runs a tool. Returns the result.
    pub fn run(&mut self, tool: &str, arguments: Value, result: &str) -> BlockId {
        self.call();
        let id = format!("t{}", self.thread.blocks().len());
        self.tool_call(&id, tool, arguments);
        self.result(&id, result)
    }

    pub fn read(&mut self, path: &str, result: &str) -> BlockId {
        self.run("Read", json!({"path": path}), result)
    }
}
