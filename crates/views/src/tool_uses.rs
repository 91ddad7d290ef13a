//! Which tools a session calls, and the names that they go by.

use std::collections::{HashMap, HashSet};

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Block, BlockId, Category};
use serde_json::Value;

use crate::helpers::{LONGEST_NAME, numbered, replied_tool_calls};

/// How one tool is called over the session.
pub struct Uses {
    pub first: BlockId,
    pub so_far: usize,
    pub all: usize,
}

pub fn uses_by_name(analysis: &Analysis, until: usize) -> HashMap<&str, Uses> {
    let thread = analysis.thread();
    let mut made: Vec<_> = replied_tool_calls(thread).collect();
    // A capture may start in the middle of a session, with tool calls that are in no reply.
    let presence = analysis.presence();
    let replied: HashSet<_> = made.iter().map(|(_, id)| *id).collect();
    let mut known: HashSet<_> = replied
        .iter()
        .filter_map(|id| thread.block(*id).tool_call_id.as_ref())
        .collect();
    for (id, block) in numbered(thread) {
        if block.category == Category::ToolCalls
            && !replied.contains(&id)
            && block
                .tool_call_id
                .as_ref()
                .is_none_or(|call_id| known.insert(call_id))
        {
            made.extend(presence.first_call(id).map(|call| (call, id)));
        }
    }

    let mut by_name = HashMap::new();
    for (call, id) in made {
        if let Some(name) = thread.block(id).name.as_deref() {
            let uses = by_name.entry(name).or_insert(Uses {
                first: id,
                so_far: 0,
                all: 0,
            });
            uses.so_far += usize::from(call <= until);
            uses.all += 1;
        }
    }
    by_name
}

/// A definition may be a namespace of tools, which are called by their own names.
pub fn names_defined_by(definition: &Block) -> HashSet<String> {
    let may_be_namespace = definition.text.contains("\"tools\"");
    let parsed = may_be_namespace.then(|| serde_json::from_str::<Value>(&definition.text).ok());
    let parsed = parsed.flatten().unwrap_or_default();
    let members = parsed["tools"].as_array().into_iter().flatten();
    let members = members.filter_map(|tool| tool["name"].as_str());
    members
        .chain(definition.name.as_deref())
        .map(str::to_owned)
        .collect()
}

/// If a stand-in name hides the server, "MCP server" is given instead.
pub fn name_and_server(analysis: &Analysis, id: BlockId) -> (MaskedText, Option<MaskedText>) {
    let own = analysis.thread().block(id).name.as_deref();
    let shown = analysis.shown().block(id).field(|block| &block.name);
    let name = shown.unwrap_or("tool".into()).excerpt(LONGEST_NAME);
    let server = own.and_then(server_in).map(|_| match server_in(&name) {
        Some(server) => name.slice_ref(server),
        None => "MCP server".into(),
    });
    (name, server)
}

/// `mcp__server__tool`, `mcp_server_tool`, or the namespace `mcp__server`.
pub fn server_in(name: &str) -> Option<&str> {
    match name.strip_prefix("mcp__") {
        Some(rest) => rest.split("__").next(),
        None => Some(name.strip_prefix("mcp_")?.split_once('_')?.0),
    }
}
