//! What the labs need to know of a Markdown file.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// The front matter, and the rest.
pub fn split_front_matter(text: &str) -> (&str, &str) {
    match Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
        .into_offset_iter()
        .next()
    {
        Some((Event::Start(Tag::MetadataBlock(_)), range)) => text.split_at(range.end),
        _ => ("", text),
    }
}

/// A top-level field of front matter, with the indented lines that continue it.
pub fn field(front_matter: &str, name: &str) -> Option<String> {
    let mut lines = front_matter.lines();
    let first = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    let first = first.trim().trim_start_matches(['|', '>', '-']);
    let rest = lines.take_while(|line| line.starts_with([' ', '\t']));
    let words: Vec<_> = [first]
        .into_iter()
        .chain(rest)
        .flat_map(str::split_whitespace)
        .collect();
    Some(words.join(" ").trim_matches(['"', '\'']).to_owned())
}

/// The paths that follow an `@`, outside code.
pub fn imports(text: &str) -> Vec<String> {
    let (mut prose, mut in_code) = (String::new(), false);
    for event in Parser::new(text) {
        match event {
            Event::Text(text) if !in_code => prose += &text,
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            _ => prose.push(' '),
        }
    }
    let paths = prose
        .split_whitespace()
        .filter_map(|word| word.strip_prefix('@'));
    paths
        .map(|path| path.trim_end_matches(['.', ',', ';', ':', ')']).to_owned())
        .collect()
}

/// The text cut before each heading. Together the pieces are the whole text.
pub fn sections(text: &str) -> Vec<&str> {
    let events =
        Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter();
    let headings = events.filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. })));
    let starts = headings
        .map(|(_, range)| range.start)
        .filter(|at| !text[..*at].trim().is_empty());
    let cuts: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    cuts.windows(2)
        .map(|pair| &text[pair[0]..pair[1]])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_holds_no_heading_and_no_import() {
        let text = "\n# A\nSee @docs/a_b.md, `@no`, a@b.c\n```\n# no @no\n```\n## B\n";
        assert_eq!(imports(text), ["docs/a_b.md"]);
        assert_eq!(sections(text)[1..], ["## B\n"]);
        assert_eq!(sections(text).concat(), text);
    }

    #[test]
    fn a_field_may_run_over_lines() {
        let (front, body) = split_front_matter(
            "---\r\ndescription: >-\r\n  Prunes\r\n  pears\r\nname: 'x'\r\n---\r\nBody",
        );
        assert_eq!(field(front, "description").unwrap(), "Prunes pears");
        assert_eq!(field(front, "name").unwrap(), "x");
        assert_eq!((field(front, "paths"), body.trim()), (None, "Body"));
    }
}
