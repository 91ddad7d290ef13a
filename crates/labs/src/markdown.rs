//! What the labs need to know of a Markdown file.

use std::collections::HashMap;

use ctxview_core::text::excerpt;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use yaml_rust2::parser::{Event as YamlEvent, Parser as YamlParser};

/// The top-level fields of the front matter, and the rest of the text.
pub fn split_front_matter(text: &str) -> (HashMap<String, String>, &str) {
    let parser = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let Some((Event::Start(Tag::MetadataBlock(_)), range)) = parser.into_offset_iter().next()
    else {
        return (HashMap::new(), text);
    };
    let (yaml, body) = text.split_at(range.end);
    let fields = fields(yaml).or_else(|| fields(&with_values_as_text(yaml)));
    (fields.unwrap_or_default(), body)
}

/// Each value is on one line, and is empty unless it is a scalar. None if the YAML is invalid.
/// Loading a whole document would expand its aliases, which can take any amount of memory.
fn fields(yaml: &str) -> Option<HashMap<String, String>> {
    let mut parser = YamlParser::new_from_str(yaml);
    let (mut depth, mut keys_and_values) = (0, Vec::new());
    loop {
        let (event, _) = parser.next_token().ok()?;
        match &event {
            YamlEvent::DocumentEnd | YamlEvent::StreamEnd => break,
            YamlEvent::MappingEnd | YamlEvent::SequenceEnd => depth -= 1,
            YamlEvent::Scalar(text, ..) if depth == 1 => {
                keys_and_values.push(excerpt(text, usize::MAX))
            }
            _ if depth == 1 => keys_and_values.push(String::new()),
            _ => {}
        }
        if let YamlEvent::MappingStart(..) | YamlEvent::SequenceStart(..) = event {
            depth += 1;
        }
    }
    let pairs = keys_and_values.as_chunks().0.iter().cloned();
    Some(pairs.map(|[key, value]| (key, value)).collect())
}

/// People write `description: Use when: …` and `paths: **/*.rs`, which are not YAML, and mean plain text.
fn with_values_as_text(yaml: &str) -> String {
    let line = |line: &str| match line.split_once(':') {
        Some((key, value)) if key.starts_with(char::is_alphanumeric) => {
            let value = value.trim().trim_start_matches(['|', '>', '-']);
            format!("{key}: |1\n {}\n", value.trim_matches(['"', '\'']))
        }
        _ if line.starts_with("---") => format!("{line}\n"),
        _ => format!(" {line}\n"),
    };
    yaml.lines().map(line).collect()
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
    fn front_matter_is_yaml() {
        let text = "---\r\ndescription: >-\r\n  Prunes\r\n  pears\r\nmeta: &a {name: inner}\r\n\
            copy: *a\r\nname: 'it''s' # quoted\r\n---\r\nBody";
        let (fields, body) = split_front_matter(text);
        assert_eq!(fields["description"], "Prunes pears");
        assert_eq!((&*fields["name"], &*fields["meta"]), ("it's", ""));
        assert_eq!((fields.get("paths"), body.trim()), (None, "Body"));
    }

    #[test]
    fn front_matter_that_is_not_quite_yaml_keeps_its_fields() {
        let text =
            "---\nname: \"x\"\ndescription: Use when: pruning\n  pears\npaths:\n- **/*.rs\n---\n";
        let (fields, _) = split_front_matter(text);
        assert_eq!(fields["description"], "Use when: pruning pears");
        assert_eq!((&*fields["name"], &*fields["paths"]), ("x", "- **/*.rs"));
    }
}
