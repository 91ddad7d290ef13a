//! The digest that `summarise` writes offline: lines extracted by rule from the replaced blocks.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::count::count_text;
use crate::model::{Block, BlockId, Category, Role, Thread, Tokens};
use crate::text::excerpt;

const HEADING: &str = "[Digest extracted by rule: a stand-in for a model's summary]\n";

struct Section {
    category: Category,
    title: &'static str,
    /// Its share of the room that the sections before it left.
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

struct Line {
    text: String,
    tokens: Tokens,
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

    fn of(&self, thread: &Thread, id: BlockId) -> &Line {
        self.of_blocks[id.index()].get_or_init(|| {
            let text = line_for(thread.block(id));
            Line {
                tokens: count_text(&text, thread.family_of(id)),
                text,
            }
        })
    }

    fn headings(&self, thread: &Thread) -> (Tokens, [Tokens; 3]) {
        let count = |text| count_text(text, thread.family_of(BlockId(0)));
        *self
            .headings
            .get_or_init(|| (count(HEADING), SECTIONS.map(|section| count(section.title))))
    }
}

fn line_for(block: &Block) -> String {
    let action = [block.name.as_deref(), block.subject.as_deref()];
    let action = excerpt(
        &action.into_iter().flatten().collect::<Vec<_>>().join(" "),
        80,
    );
    match block.category {
        Category::ToolCalls => format!("- {action}\n"),
        Category::ToolResults => format!("- {action}: {}\n", excerpt(&block.text, 120)),
        _ => format!("- {}\n", excerpt(&block.text, 200)),
    }
}

/// The replaced blocks that a digest draws on, by section, oldest first.
#[derive(Default)]
pub struct Notes([Vec<BlockId>; 3]);

impl Notes {
    pub fn take_from(&mut self, thread: &Thread, replaced: &[BlockId]) {
        for (section, notes) in SECTIONS.iter().zip(&mut self.0) {
            let belongs =
                |block: &Block| block.category == section.category && !block.text.is_empty();
            notes.extend(replaced.iter().filter(|id| belongs(thread.block(**id))));
        }
    }

    /// A digest of at most `limit` tokens, preferring the newest lines. None if no line fits.
    pub fn write(&self, thread: &Thread, lines: &Lines, limit: Tokens) -> Option<Block> {
        let (mut tokens, titles) = lines.headings(thread);
        let mut text = HEADING.to_owned();
        for ((section, notes), title) in SECTIONS.iter().zip(&self.0).zip(titles) {
            let mut room = (limit - tokens - title).scaled(section.share);
            let mut seen = HashSet::new();
            let newest = notes
                .iter()
                .rev()
                .take(section.most_lines)
                .map(|id| lines.of(thread, *id));
            let chosen: Vec<&Line> = newest
                .filter(|line| {
                    let chosen = line.tokens <= room && seen.insert(&line.text);
                    room -= line.tokens * usize::from(chosen);
                    chosen
                })
                .collect();
            if !chosen.is_empty() {
                text.push_str(section.title);
                text.extend(chosen.iter().rev().map(|line| line.text.as_str()));
                tokens += title + chosen.iter().map(|line| line.tokens).sum();
            }
        }
        (text.len() > HEADING.len()).then(|| Block {
            stored_tokens: Some(tokens),
            ..Block::new(Role::User, Category::Summary, text).named("Digest")
        })
    }
}
