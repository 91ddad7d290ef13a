//! Blocks that a harness's own markers identify, and the cutting of merged text at those markers.

use ctxview_core::model::{Block, Category, Evidence, Origin, Role};

pub fn marked(role: Role, category: Category, text: &str, name: &str) -> Block {
    Block {
        evidence: Evidence::Marker,
        ..Block::new(role, category, text).named(name)
    }
}

/// Gives a block another category, with that category's usual origin.
pub fn relabel(block: Block, category: Category, name: &str) -> Block {
    Block {
        category,
        origin: Origin::usual_for(category),
        ..block.named(name)
    }
}

pub fn caused_by(cause: &str, block: Block) -> Block {
    Block {
        cause: Some(cause.to_owned()),
        ..block
    }
}

/// The text between `<tag>` and `</tag>`.
pub fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.split_once(&format!("</{tag}>"))?.0)
}

/// Gives each block the text from its offset to the next block's. Only the first can open a message.
pub fn cut(text: &str, cuts: Vec<(usize, Block)>) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut cuts = cuts.into_iter().peekable();
    while let Some((start, block)) = cuts.next() {
        let end = cuts.peek().map_or(text.len(), |(next, _)| *next);
        blocks.push(Block {
            text: text[start..end].into(),
            opens_message: block.opens_message && blocks.is_empty(),
            ..block
        });
    }
    blocks
}

/// What stands before the first `marker`, and then each piece that starts with one.
pub fn cut_before<'a>(text: &'a str, marker: &str) -> (&'a str, Vec<&'a str>) {
    let starts: Vec<_> = text.match_indices(marker).map(|(at, _)| at).collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let pieces = starts
        .iter()
        .zip(ends)
        .map(|(start, end)| &text[*start..end]);
    let lead = &text[..starts.first().copied().unwrap_or(text.len())];
    (lead, pieces.collect())
}

/// The rest of the line on which `marker` first stands.
pub fn named_after<'a>(text: &'a str, marker: &str) -> &'a str {
    let rest = text.split_once(marker).map_or("", |(_, rest)| rest);
    rest.lines().next().unwrap_or_default().trim()
}
