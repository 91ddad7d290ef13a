//! Blocks that were read, and that enter the thread only once a call needs them.

use std::collections::HashMap;

use ctxview_core::model::{Block, BlockId, Category, Content, Family, Role};

use super::{Likeness, ThreadBuilder};

/// Names a drafted block, which takes an id only once a call needs it. Later drafts have greater keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u32);

pub(super) struct Draft {
    place: Place,
    /// The block of which this one is a cleared or shortened copy.
    replaces: Option<Key>,
    /// Overrides the rule that whatever the person typed is a prompt.
    pub is_prompt: Option<bool>,
}

enum Place {
    Waiting(Box<Block>),
    Stored(BlockId),
}

/// The roles under which an API takes the blocks that were drafted as a tool's and as the system's.
#[derive(Clone, Copy)]
pub struct Roles {
    pub tool: Role,
    pub system: Role,
}

impl ThreadBuilder {
    pub fn block(&self, key: Key) -> &Block {
        match &self.draft_of(key).place {
            Place::Waiting(block) => block,
            Place::Stored(id) => self.thread.block(*id),
        }
    }

    /// A block can be changed until a call has needed it.
    pub fn block_mut(&mut self, key: Key) -> Option<&mut Block> {
        match &mut self.draft_mut(key).place {
            Place::Waiting(block) => Some(block),
            Place::Stored(_) => None,
        }
    }

    pub fn is_stored(&self, key: Key) -> bool {
        self.id_of(key).is_some()
    }

    /// Every block drafted from now on has this key or a greater one.
    pub fn next_key(&self) -> Key {
        Key(self.drafts.len() as u32)
    }

    pub fn draft(&mut self, mut block: Block) -> Key {
        let key = self.next_key();
        block.line = block.line.or(self.line);
        self.drafts.push(Draft {
            place: Place::Waiting(Box::new(block)),
            replaces: None,
            is_prompt: None,
        });
        key
    }

    pub fn draft_all(&mut self, blocks: Vec<Block>) -> Vec<Key> {
        blocks.into_iter().map(|block| self.draft(block)).collect()
    }

    pub fn draft_message(&mut self, mut blocks: Vec<Block>) -> Vec<Key> {
        if let Some(first) = blocks.first_mut() {
            first.opens_message = true;
        }
        self.draft_all(blocks)
    }

    /// Drafts parts of a system prompt or tools. A part keeps its key however often it is logged.
    pub fn intern(&mut self, blocks: Vec<Block>) -> Vec<Key> {
        let mut copies = HashMap::new();
        let mut keys = Vec::new();
        for block in blocks {
            let likeness = Likeness::of(&block);
            let copy = copies.entry(likeness.clone()).or_insert(0);
            let identity = (likeness, block.name.clone(), *copy);
            *copy += 1;
            let known = self.interned.get(&identity).copied();
            let key = known.unwrap_or_else(|| self.draft(block));
            self.interned.insert(identity, key);
            keys.push(key);
        }
        keys
    }

    /// Drafts the `text` that the harness sent in place of a block that it cleared or shortened.
    pub fn draft_replacement(&mut self, replaced: Key, text: &str) -> Key {
        let key = self.draft(Block {
            text: text.into(),
            content: Content::Text,
            ..self.block(replaced).clone()
        });
        self.set_replaces(key, replaced);
        key
    }

    pub fn set_replaces(&mut self, key: Key, replaced: Key) {
        // A replacement that no call carried is passed over.
        let earlier = self.draft_of(replaced).replaces;
        let replaced = earlier
            .filter(|_| !self.is_stored(replaced))
            .unwrap_or(replaced);
        if replaced < key {
            self.draft_mut(key).replaces = Some(replaced);
        }
    }

    /// Whether the block was stored, or stands for one that was.
    pub fn was_seen(&self, key: Key) -> bool {
        self.is_stored(key) || self.is_stored(self.original_of(key))
    }

    pub fn set_is_prompt(&mut self, key: Key, is_prompt: bool) {
        self.draft_mut(key).is_prompt = Some(is_prompt);
    }

    pub(super) fn draft_of(&self, key: Key) -> &Draft {
        &self.drafts[key.0 as usize]
    }

    fn draft_mut(&mut self, key: Key) -> &mut Draft {
        &mut self.drafts[key.0 as usize]
    }

    pub(super) fn id_of(&self, key: Key) -> Option<BlockId> {
        match self.draft_of(key).place {
            Place::Waiting(_) => None,
            Place::Stored(id) => Some(id),
        }
    }

    /// The block as it was before any replacement.
    pub(super) fn original_of(&self, mut key: Key) -> Key {
        while let Some(replaced) = self.draft_of(key).replaces {
            key = replaced;
        }
        key
    }

    /// A block is counted by the family of the first call that needs it.
    pub(super) fn store(&mut self, key: Key, family: Family) -> BlockId {
        if let Some(id) = self.id_of(key) {
            return id;
        }
        let replaced = self.draft_of(key).replaces;
        let replaces = replaced.map(|replaced| self.store(replaced, family));
        let id = BlockId::at(self.thread.blocks().len());
        let place = std::mem::replace(&mut self.draft_mut(key).place, Place::Stored(id));
        if let Place::Waiting(block) = place {
            let block = self.with_api_role(Block { replaces, ..*block });
            self.thread.add_block(block, family);
        }
        id
    }

    pub(super) fn store_all(&mut self, keys: &[Key], family: Family) -> Vec<BlockId> {
        keys.iter().map(|key| self.store(*key, family)).collect()
    }

    pub(super) fn with_api_role(&self, mut block: Block) -> Block {
        match (self.roles, block.role) {
            (Some(roles), Role::Tool) => {
                block.role = roles.tool;
                block.opens_message &= roles.tool == Role::Tool;
            }
            (Some(roles), Role::System) if block.category != Category::ToolDefinitions => {
                block.role = roles.system;
            }
            _ => {}
        }
        block
    }
}
