//! Blocks that a harness's own markers identify, and the cutting of merged text at those markers.

use ctxview_core::model::{Block, Category, Evidence, Role};

pub fn marked(role: Role, category: Category, text: &str, name: &str) -> Block {
    Block {
        evidence: Evidence::Marker,
        ..Block::new(role, category, text).named(name)
    }
}

pub fn caused_by(cause: &str, block: Block) -> Block {
    Block {
        cause: Some(cause.to_owned()),
        ..block
    }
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
