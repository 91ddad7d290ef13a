//! What lies outside the model, on the disk and in MCP servers, and what travels at one call.

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Action, Block, BlockId, Category, Content};
use serde::Serialize;
use ts_rs::TS;

use super::files::{FileState, FileTree};
use super::skills::SkillCosts;
use crate::helpers::{LONGEST_NAME, cap, numbered};
use crate::tool_uses::{name_and_server, server_in};

const MOST_THINGS: usize = 30;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Outside {
    /// The disk, and then the servers. None is empty.
    pub stores: Vec<Store>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Store {
    /// Null for the disk.
    pub server: Option<MaskedText>,
    pub things: Vec<Thing>,
    pub more: usize,
}

/// A file, a skill or a tool.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Thing {
    pub name: MaskedText,
    pub category: Category,
    /// Of its copy in the window, or of a tool's definition.
    pub state: FileState,
    pub block: Option<BlockId>,
    pub trips: Vec<Trip>,
}

/// A block that this call is the first to carry, or that its reply sends out.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Trip {
    pub block: BlockId,
    pub is_outward: bool,
}

impl Outside {
    pub fn of(analysis: &Analysis, call: usize) -> Option<Self> {
        let mut stores = vec![Store::of(None, on_disk(analysis, call)?)];
        stores.extend(servers(analysis, call));
        stores.retain(|store| !store.things.is_empty());
        Some(Self { stores })
    }
}

impl Store {
    fn of(server: Option<MaskedText>, mut things: Vec<Thing>) -> Self {
        if things.len() > MOST_THINGS {
            things.sort_by_key(|thing| thing.trips.is_empty());
        }
        let more = cap(&mut things, MOST_THINGS);
        Self {
            server,
            things,
            more,
        }
    }
}

fn arrival(analysis: &Analysis, block: BlockId, call: usize) -> Option<Trip> {
    let is_outward = false;
    (analysis.presence().first_call(block) == Some(call)).then_some(Trip { block, is_outward })
}

fn on_disk(analysis: &Analysis, call: usize) -> Option<Vec<Thing>> {
    let thing = |name, category, state, block: Option<BlockId>| Thing {
        trips: Vec::from_iter(block.and_then(|block| arrival(analysis, block, call))),
        name,
        category,
        state,
        block,
    };
    let files = FileTree::of(analysis, call)?
        .rows
        .into_iter()
        .filter_map(|row| row.file);
    let mut things: Vec<_> = files
        .map(|file| {
            let category = file
                .loaded
                .as_ref()
                .map_or(Category::Instructions, |it| it.category);
            thing(
                file.path,
                category,
                file.state,
                file.loaded.map(|it| it.block),
            )
        })
        .collect();
    add_writes(analysis, call, &mut things);
    let skills = SkillCosts::of(analysis, call)?;
    let (name, present) = ("The skills’ descriptions", FileState::Present);
    things.extend(
        skills
            .listing
            .first()
            .map(|id| thing(name.into(), Category::Skills, present, Some(*id))),
    );
    things.extend(
        skills
            .bodies
            .into_iter()
            .map(|it| thing(it.name, Category::Skills, it.state, Some(it.block))),
    );
    Some(things)
}

/// A file that the model writes is on the disk from then on, even if this session never loads it.
fn add_writes(analysis: &Analysis, call: usize, things: &mut Vec<Thing>) {
    for (index, earlier) in analysis.thread().calls()[..=call].iter().enumerate() {
        for &id in &earlier.reply {
            let block = analysis.thread().block(id);
            let access = block.file_access.as_ref();
            let writes = access.is_some_and(|it| matches!(it.action, Action::Edit | Action::Write));
            let Some(category) = block.mark.filter(|mark| writes && mark.is_guidance()) else {
                continue;
            };
            let path = |block: &Block| block.subject.clone().unwrap_or_default();
            let name = analysis
                .shown()
                .block(id)
                .describe(path)
                .excerpt(LONGEST_NAME);
            let at = things
                .iter()
                .position(|thing| *thing.name == *name)
                .unwrap_or_else(|| {
                    things.push(Thing {
                        name,
                        category,
                        state: FileState::Never,
                        block: None,
                        trips: Vec::new(),
                    });
                    things.len() - 1
                });
            things[at].trips.extend((index == call).then_some(Trip {
                block: id,
                is_outward: true,
            }));
        }
    }
}

fn servers(analysis: &Analysis, call: usize) -> Vec<Store> {
    use Category::{ToolCalls, ToolDefinitions, ToolResults};
    let (thread, presence) = (analysis.thread(), analysis.presence());
    let mut tools: Vec<(&str, BlockId, Thing)> = Vec::new();
    for (id, block) in numbered(thread) {
        let is_of_tool = matches!(block.category, ToolDefinitions | ToolCalls | ToolResults);
        let Some(name) = block
            .name
            .as_deref()
            .filter(|name| is_of_tool && server_in(name).is_some())
        else {
            continue;
        };
        let at = tools
            .iter()
            .position(|(other, ..)| *other == name)
            .unwrap_or_else(|| {
                let (name_shown, _) = name_and_server(analysis, id);
                let thing = Thing {
                    name: name_shown
                        .slice_ref(name_shown.rsplit("__").next().unwrap_or(&name_shown)),
                    category: ToolDefinitions,
                    state: FileState::Never,
                    block: None,
                    trips: Vec::new(),
                };
                tools.push((name, id, thing));
                tools.len() - 1
            });
        let thing = &mut tools[at].2;
        match block.category {
            ToolCalls if thread.calls()[call].reply.contains(&id) => thing.trips.push(Trip {
                block: id,
                is_outward: true,
            }),
            ToolResults => thing.trips.extend(arrival(analysis, id, call)),
            ToolDefinitions if block.content == Content::Deferred && thing.block.is_none() => {
                thing.state = FileState::NotYet
            }
            ToolDefinitions if block.content != Content::Deferred && presence.carries(id, call) => {
                (thing.state, thing.block) = (FileState::Present, Some(id));
                thing.trips.extend(arrival(analysis, id, call));
            }
            _ => {}
        }
    }
    tools.sort_by_key(|(name, ..)| server_in(name));
    let store = |tools: &[(&str, BlockId, Thing)]| {
        let (_, server) = name_and_server(analysis, tools[0].1);
        Store::of(
            server,
            tools.iter().map(|(.., thing)| thing.clone()).collect(),
        )
    };
    tools
        .chunk_by(|a, b| server_in(a.0) == server_in(b.0))
        .map(store)
        .collect()
}
