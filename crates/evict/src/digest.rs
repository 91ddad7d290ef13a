//! The digest that `summarise` writes: lines extracted by rule from the replaced blocks, or a model's own.

use std::collections::HashSet;
use std::sync::OnceLock;

use ctxview_core::count::count_text;
use ctxview_core::model::{Block, BlockId, Category, Role, Thread, Tokens};
use ctxview_core::text::excerpt;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const HEADING: &str = "[Digest extracted by rule: a stand-in for a model's summary]\n";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Digest {
    pub call: usize,
    pub tokens: Tokens,
    /// How many extra calls write it, and how much each of them reads.
    pub calls: usize,
    pub read: Tokens,
    #[serde(skip)]
    pub block: Block,
    /// The blocks that this digest takes in, beside the previous digest.
    #[serde(skip)]
    pub replaced: Vec<BlockId>,
    /// The most tokens that there was room for.
    #[serde(skip)]
    pub limit: Tokens,
}

struct Section {
    category: Category,
    title: &'static str,
    /// The share that this section gets of the room that earlier sections left.
    share: f64,
    most_lines: usize,
}

const SECTIONS: [Section; 3] = [
    Section {
        category: Category::User,
        title: "Prompts:\n",
        share: 0.5,
        most_lines: 40,
    },
    Section {
        category: Category::ToolCalls,
        title: "Files and commands:\n",
        share: 0.6,
        most_lines: 60,
    },
    Section {
        category: Category::ToolResults,
        title: "Last results:\n",
        share: 1.0,
        most_lines: 3,
    },
];

pub struct Line {
    text: String,
    /// Stands for the text that a frozen block had.
    key: Option<u32>,
    pub tokens: Tokens,
}

impl Line {
    /// Equal for lines that said the same before any masking.
    pub fn identity(&self) -> (Option<u32>, &str) {
        match self.key {
            Some(key) => (Some(key), ""),
            None => (None, &self.text),
        }
    }
}

/// Each block's line, written and counted once however often the budget moves.
pub struct Lines {
    of_blocks: Vec<OnceLock<Line>>,
    headings: OnceLock<(Tokens, [Tokens; 3])>,
}

impl Lines {
    pub fn for_thread(thread: &Thread) -> Self {
        let of_blocks = thread.blocks().iter().map(|_| OnceLock::new()).collect();
        Self {
            of_blocks,
            headings: OnceLock::new(),
        }
    }

    pub fn has_one(block: &Block) -> bool {
        match &block.keys {
            Some(keys) => keys.digest_line.is_some(),
            None => {
                !block.text.is_empty() && SECTIONS.iter().any(|it| it.category == block.category)
            }
        }
    }

    pub fn of(&self, thread: &Thread, id: BlockId) -> &Line {
        self.of_blocks[id.index()].get_or_init(|| {
            let block = thread.block(id);
            let text = line_for(block);
            let stored = block.keys.as_ref().and_then(|keys| keys.digest_line);
            let (key, tokens) = stored.unzip();
            Line {
                tokens: tokens.unwrap_or_else(|| count_text(&text, thread.family_of(id))),
                key,
                text,
            }
        })
    }

    /// The sizes of the digest's heading and of each section's title.
    fn headings(&self, thread: &Thread) -> (Tokens, [Tokens; 3]) {
        let count = |text| count_text(text, thread.family_of(BlockId(0)));
        *self
            .headings
            .get_or_init(|| (count(HEADING), SECTIONS.map(|section| count(section.title))))
    }
}

fn line_for(block: &Block) -> String {
    let action = [block.name.as_deref(), block.subject.as_deref()];
    let action: Vec<_> = action.into_iter().flatten().collect();
    let action = excerpt(&action.join(" "), 80);
    match block.category {
        Category::ToolCalls => format!("- {action}\n"),
        Category::ToolResults => format!("- {action}: {}\n", excerpt(&block.text, 120)),
        _ => format!("- {}\n", excerpt(&block.text, 200)),
    }
}

/// The replaced blocks that a digest draws on, by section, oldest first.
#[derive(Default)]
pub struct DigestSources([Vec<BlockId>; 3]);

impl DigestSources {
    pub fn add(&mut self, thread: &Thread, replaced: &[BlockId]) {
        for (section, sources) in SECTIONS.iter().zip(&mut self.0) {
            let belongs =
                |block: &Block| block.category == section.category && Lines::has_one(block);
            sources.extend(replaced.iter().filter(|id| belongs(thread.block(**id))));
        }
    }

    /// A digest of at most `limit` tokens, preferring the newest lines. None if no line fits.
    pub fn write(&self, thread: &Thread, lines: &Lines, limit: Tokens) -> Option<Block> {
        let (mut tokens, titles) = lines.headings(thread);
        let mut text = HEADING.to_owned();
        for ((section, sources), title) in SECTIONS.iter().zip(&self.0).zip(titles) {
            let mut room = (limit - tokens - title).scaled(section.share);
            let (mut seen, mut chosen) = (HashSet::new(), Vec::new());
            for id in sources.iter().rev().take(section.most_lines) {
                let line = lines.of(thread, *id);
                if line.tokens <= room && seen.insert(line.identity()) {
                    room -= line.tokens;
                    chosen.push(line);
                }
            }
            if !chosen.is_empty() {
                text.push_str(section.title);
                text.extend(chosen.iter().rev().map(|line| line.text.as_str()));
                tokens += title + chosen.iter().map(|line| line.tokens).sum();
            }
        }
        (text.len() > HEADING.len()).then(|| digest_block(text, tokens))
    }
}

/// What a model wrote. It is used where exactly these blocks are replaced at this call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct WrittenDigest {
    pub call: usize,
    pub replaced: Vec<BlockId>,
    pub model: String,
    pub text: String,
}

impl WrittenDigest {
    /// The digest as a block, cut to `limit`. None if no word fits.
    pub(crate) fn within(&self, thread: &Thread, limit: Tokens) -> Option<Block> {
        let heading = format!("[Digest written by {}]\n", self.model);
        let mut words = self.text.trim();
        while !words.is_empty() {
            let text = format!("{heading}{words}");
            let tokens = count_text(&text, thread.latest_family());
            if tokens <= limit {
                return Some(digest_block(text, tokens));
            }
            let fitting = words.len() as f64 * limit.0 as f64 / tokens.0 as f64;
            words = &words[..words.floor_char_boundary(fitting as usize)];
        }
        None
    }
}

fn digest_block(text: String, tokens: Tokens) -> Block {
    Block {
        stored_tokens: Some(tokens),
        ..Block::new(Role::User, Category::Summary, text).named("Digest")
    }
}
