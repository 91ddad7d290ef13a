//! Blocks that a harness's own markers identify, and the cutting of merged text at those markers.
//!
//! A harness's markers are here if its reader needs the reader of captures, which needs the markers.

pub mod cline;
pub mod qwen;
pub mod vscode;

use ctxview_core::model::{Block, Category, Evidence, Origin, Role};
use ctxview_core::paths::short_path;
use percent_encoding::percent_decode_str;

/// A part of a text between two tags on lines of their own: the tag, its category, and its name.
pub type Element = (&'static str, Category, &'static str);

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

/// The same block, known by a marker to be of another category. A part of the system prompt is there from the start.
pub fn marked_as(block: Block, category: Category, name: &str) -> Block {
    let is_in_head = block.category == Category::System;
    let mut block = relabel(block, category, name);
    block.evidence = Evidence::Marker;
    if is_in_head {
        block.origin = Origin::Start;
        block.is_skill_list = category == Category::Skills;
    }
    if category == Category::User {
        block.name = None;
    }
    block
}

/// The lines of a text, each with its offset.
pub fn lines_at(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |offset, line| {
        let start = std::mem::replace(offset, *offset + line.len());
        Some((start, line.trim_end()))
    })
}

/// Cuts a block at its elements. One inside another does not count, nor one that is never closed.
/// An element whose tag has a path is named after that file.
pub fn cut_at_elements(block: Block, elements: &[Element]) -> Vec<Block> {
    let text = block.text.clone();
    let mut cuts = Vec::new();
    let mut open: Option<(usize, &Element, &str)> = None;
    let mut is_between = false;
    for (at, line) in lines_at(&text) {
        let tag = line.strip_prefix('<').and_then(|it| it.strip_suffix('>'));
        if let Some((start, (name, category, title), attributes)) = open {
            if tag.and_then(|tag| tag.strip_prefix('/')) == Some(name) {
                let title = path_among(attributes).unwrap_or_else(|| (*title).to_owned());
                let start = if cuts.is_empty() { 0 } else { start };
                cuts.push((start, marked_as(block.clone(), *category, &title)));
                (open, is_between) = (None, false);
            }
            continue;
        }
        open = tag.filter(|tag| !tag.contains('<')).and_then(|tag| {
            let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
            let element = elements.iter().find(|element| element.0 == name)?;
            Some((at, element, attributes))
        });
        // Blank lines stay with a neighbour.
        if open.is_none() && !line.is_empty() && !std::mem::replace(&mut is_between, true) {
            cuts.push((if cuts.is_empty() { 0 } else { at }, block.clone()));
        }
    }
    if cuts.is_empty() {
        return vec![block];
    }
    if let Some((start, ..)) = open.filter(|_| !is_between) {
        cuts.push((start, block));
    }
    cut(&text, cuts)
}

fn path_among(attributes: &str) -> Option<String> {
    let (_, rest) = attributes.split_once("ath=\"")?;
    let path = percent_decode_str(rest.split_once('"')?.0).decode_utf8_lossy();
    Some(short_path(&path, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Vec<(Category, String)> {
        let block = Block::new(Role::User, Category::User, text);
        let blocks = cut_at_elements(block, &[("a", Category::Memory, "A")]);
        let texts: String = blocks.iter().map(|block| &*block.text).collect();
        assert_eq!(texts, text);
        let piece = |block: Block| (block.category, block.text.trim().to_owned());
        blocks.into_iter().map(piece).collect()
    }

    #[test]
    fn an_element_needs_both_tags_on_lines_of_their_own() {
        let (own, marked) = (Category::User, Category::Memory);
        assert_eq!(
            pieces("\n<a>\n1\n</a>\n\nx\n<a b=\"c\">\n</a>\n<a>\ny"),
            [
                (marked, "<a>\n1\n</a>".into()),
                (own, "x".into()),
                (marked, "<a b=\"c\">\n</a>".into()),
                (own, "<a>\ny".into()),
            ]
        );
        for text in ["<a>1</a>", "see <a>\n</a>", "<ab>\n</ab>", ""] {
            assert_eq!(pieces(text), [(own, text.into())]);
        }
    }
}
