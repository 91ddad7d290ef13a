//! The tools that a call offers, what they cost and which are used.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use ctxview_core::Analysis;
use ctxview_core::count::count_block;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Block, BlockId, Category, Content, Thread, Tokens};
use serde::Serialize;
use ts_rs::TS;

use crate::helpers::{cap, may_lack_anywhere};
use crate::tool_uses::{Uses, name_and_server, names_defined_by, uses_by_name};

const MOST_TOOLS: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ToolList {
    /// Largest first, and the deferred ones last.
    pub tools: Vec<ToolEntry>,
    /// How many more there are. The totals include them.
    pub more: usize,
    /// The definitions that the model is shown, by whether the session ever calls them.
    pub used: ToolTotal,
    pub unused: ToolTotal,
    /// The deferred definitions, with what they would cost once loaded.
    pub deferred: ToolTotal,
    /// Tools that the session calls and that no call defines, most used first.
    pub undefined: Vec<UndefinedTool>,
    pub log_lacks_definitions: bool,
    /// A tool may have been called where the log does not show it.
    pub log_lacks_uses: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ToolEntry {
    pub block: BlockId,
    pub name: MaskedText,
    /// The MCP server, where the tool's name tells it.
    pub server: Option<MaskedText>,
    /// For a deferred tool, which costs nothing yet, what it would cost once loaded.
    pub tokens: Tokens,
    pub deferred: bool,
    /// Up to and including this call's reply.
    pub uses_so_far: usize,
    pub uses: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct ToolTotal {
    pub tools: usize,
    pub tokens: Tokens,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct UndefinedTool {
    pub name: MaskedText,
    pub server: Option<MaskedText>,
    pub uses_so_far: usize,
    pub uses: usize,
}

impl ToolList {
    pub fn of(analysis: &Analysis, call: usize) -> Option<Self> {
        let thread = analysis.thread();
        let log_lacks_definitions = thread
            .calls()
            .get(call)?
            .may_lack(Category::ToolDefinitions);
        let mut uses = uses_by_name(analysis, call);
        let offered = definitions_in(thread, call).into_iter();
        let mut tools: Vec<_> = offered
            .map(|id| ToolEntry::of(analysis, id, &uses))
            .collect();
        tools.sort_by_key(|tool| (tool.deferred, Reverse(tool.tokens)));
        let total = |counts: fn(&ToolEntry) -> bool| {
            let tools = || tools.iter().filter(|tool| counts(tool));
            ToolTotal {
                tools: tools().count(),
                tokens: tools().map(|tool| tool.tokens).sum(),
            }
        };
        let used = total(|tool| !tool.deferred && tool.uses > 0);
        let unused = total(|tool| !tool.deferred && tool.uses == 0);
        let deferred = total(|tool| tool.deferred);

        let definitions = thread.blocks().iter().filter(|block| is_definition(block));
        for name in definitions.flat_map(names_defined_by) {
            uses.remove(name.as_str());
        }
        let mut undefined: Vec<_> = uses.into_values().collect();
        undefined.sort_by_key(|uses| (Reverse(uses.all), uses.first));
        undefined.truncate(MOST_TOOLS);
        let describe = |uses: Uses| {
            let (name, server) = name_and_server(analysis, uses.first);
            UndefinedTool {
                name,
                server,
                uses_so_far: uses.so_far,
                uses: uses.all,
            }
        };
        Some(Self {
            more: cap(&mut tools, MOST_TOOLS),
            tools,
            used,
            unused,
            deferred,
            undefined: undefined.into_iter().map(describe).collect(),
            log_lacks_definitions,
            log_lacks_uses: may_lack_anywhere(analysis, Category::ToolCalls),
        })
    }
}

impl ToolEntry {
    fn of(analysis: &Analysis, id: BlockId, uses: &HashMap<&str, Uses>) -> Self {
        let block = analysis.thread().block(id);
        let deferred = block.content == Content::Deferred;
        let tokens = if deferred {
            let loaded = Block {
                content: Content::Text,
                ..block.clone()
            };
            count_block(&loaded, analysis.thread().family_of(id))
        } else {
            analysis.tokens(id)
        };
        let names = names_defined_by(block);
        let uses = || names.iter().filter_map(|name| uses.get(name.as_str()));
        let (name, server) = name_and_server(analysis, id);
        Self {
            block: id,
            name,
            server,
            tokens,
            deferred,
            uses_so_far: uses().map(|uses| uses.so_far).sum(),
            uses: uses().map(|uses| uses.all).sum(),
        }
    }
}

fn is_definition(block: &Block) -> bool {
    block.category == Category::ToolDefinitions
}

/// A deferred tool that has been loaded counts once, as loaded.
fn definitions_in(thread: &Thread, call: usize) -> Vec<BlockId> {
    let mut definitions = thread.sequences().at(call);
    definitions.retain(|id| is_definition(thread.block(*id)));
    let is_loaded = |block: &Block| block.content != Content::Deferred;
    let blocks = definitions.iter().map(|id| thread.block(*id));
    let loaded: HashSet<_> = blocks
        .filter(|block| is_loaded(block))
        .map(|block| &block.name)
        .collect();
    definitions
        .retain(|id| is_loaded(thread.block(*id)) || !loaded.contains(&thread.block(*id).name));
    definitions
}
