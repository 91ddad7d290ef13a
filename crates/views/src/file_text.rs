//! A file's own lines, without what a harness puts around and before them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use ctxview_core::mask::{MaskedBlock, MaskedText};
use ctxview_core::model::{Block, Category};
use regex::Regex;
use serde_json::Value;

/// The lines with which harnesses open and close a file or a command's output.
static WRAPPER: LazyLock<Regex> = LazyLock::new(|| {
    let tags = "system-reminder|system-update|INSTRUCTIONS|instructions|custom_instruction\
        |(user|project)_instructions|(project|global|loaded|session)_context\
        |skill|skill[-_]con(text|tent)|activated_skill|content|file";
    let lines = [
        &format!("</?({tags})( [^>]*)?>"),
        "<(path|type|name)>[^<]*</(path|type|name)>",
        "--- (.*Context.*|project-doc) ---",
        "Contents of .*:",
        "Instructions from: .*",
        "#+ [A-Z]+[.]md( instructions( for .*)?)?",
        "These AGENTS.md instructions replace .*",
        "The instructions changed:",
        "Project-specific instructions and guidelines:",
        "Updated system prompt section .*:",
        r"\[Subdirectory context discovered: .*\]",
        "Base directory for this skill: .*",
        "References are relative to .*",
        &format!("{QUOTING_NOTE}.*"),
        r"═+|(MEMORY|USER PROFILE) \(.* chars\]",
        "Read file .*, lines .*",
        r"\(End of file.*\)",
        "(Chunk ID|Exit code|Wall time|Original token count|Total output lines): .*",
        "Process exited with code .*|Output:",
        "",
    ];
    Regex::new(&format!("^(?:{})$", lines.join("|"))).expect("the pattern is fixed")
});

/// A result does not say whether it is an error, so a short one is judged by its words.
static NOTICE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "(?i)error|not found|no such file|not exist|denied|rejected|doesn't want|unchanged\
        |exceeds|interrupted|aborted|is a directory|is empty|are empty|cleared|binary content\
        |read image|^\\[\\w+\\] ";
    Regex::new(words).expect("the pattern is fixed")
});

/// How harnesses say that they have left out some of a long output.
static CUT: LazyLock<Regex> = LazyLock::new(|| {
    let notes = r"(?mi)^(<persisted-output>|\[showing lines \d|\(showing lines \d|.{0,40}(output|content) (was |has been )?truncated)|\d+ (tokens|chars|lines) truncated";
    Regex::new(notes).expect("the pattern is fixed")
});

const QUOTING_NOTE: &str = "Each line's leading \"> \"";
const AFTER_NUMBER: [&str; 5] = ["\t", "→", "|", ":", "."];
const LONGEST_NOTICE_LINES: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Prefix {
    None,
    Number,
    Quote,
}

pub(crate) struct FileText<'a> {
    text: Cow<'a, str>,
    /// Which of the text's lines are the file's.
    own: Range<usize>,
    prefix: Prefix,
}

impl<'a> FileText<'a> {
    pub fn of(block: &'a Block) -> Self {
        let text = content(block);
        let lines: Vec<&str> = text.lines().collect();
        let is_own = |line: &&str| !WRAPPER.is_match(line.trim());
        let start = lines.iter().position(is_own).unwrap_or(lines.len());
        let end = lines
            .iter()
            .rposition(is_own)
            .map_or(start, |last| last + 1);
        let is_result = block.category == Category::ToolResults;
        let (own, prefix) = match numbered_run(&lines[start..end], is_result) {
            Some(length) => (start..start + length, Prefix::Number),
            None if lines[..start]
                .iter()
                .any(|line| line.starts_with(QUOTING_NOTE)) =>
            {
                (start..end, Prefix::Quote)
            }
            None => (start..end, Prefix::None),
        };
        Self { text, own, prefix }
    }

    pub fn lines(&self) -> Vec<&str> {
        self.lines_in(&self.text)
    }

    /// The same lines of the block's masked copy.
    pub fn shown_lines(&self, copy: MaskedBlock) -> Vec<MaskedText> {
        let text = copy.decoded(content);
        let lines = self.lines_in(&text).into_iter();
        lines.map(|line| text.slice_ref(line)).collect()
    }

    fn lines_in<'b>(&self, text: &'b str) -> Vec<&'b str> {
        let own = text.lines().take(self.own.end).skip(self.own.start);
        let mut lines: Vec<_> = own
            .map(|line| self.without_prefix(line).trim_end())
            .collect();
        let length = lines.iter().rposition(|line| !line.is_empty());
        lines.truncate(length.map_or(0, |last| last + 1));
        lines
    }

    /// How many lines the file has, blank ones at the end included.
    pub fn length(&self) -> usize {
        let blank = self.text.lines().skip(self.own.end);
        let blank = blank.take_while(|line| line.trim().is_empty()).count();
        self.own.len()
            + if self.prefix == Prefix::Number {
                0
            } else {
                blank
            }
    }

    /// Whether the line numbers or a note show that some of the file is left out.
    pub fn is_partial(&self) -> bool {
        let first = self.text.lines().nth(self.own.start).and_then(split_number);
        let starts_late = first.is_some_and(|(number, ..)| number > 1);
        (self.prefix == Prefix::Number && starts_late) || CUT.is_match(&self.text)
    }

    /// Whether a read brought only a message from the harness, such as "File not found".
    pub fn is_notice(&self) -> bool {
        let is_short = self.prefix == Prefix::None && self.own.len() <= LONGEST_NOTICE_LINES;
        self.own.is_empty() || (is_short && NOTICE.is_match(&self.text))
    }

    fn without_prefix<'b>(&self, line: &'b str) -> &'b str {
        match self.prefix {
            Prefix::None => line,
            Prefix::Number => split_number(line).map_or(line, |(.., rest)| rest),
            Prefix::Quote => line
                .strip_prefix("> ")
                .or(line.strip_prefix('>'))
                .unwrap_or(line),
        }
    }
}

/// Some tools answer with a line of JSON that has the file in one field.
fn content(block: &Block) -> Cow<'_, str> {
    let may_wrap = block.category == Category::ToolResults
        && block.text.starts_with('{')
        && !block.text.contains('\n');
    let wrapped = may_wrap.then(|| {
        let result: Value = serde_json::from_str(&block.text).ok()?;
        let file = result["content"].as_str().or(result["output"].as_str())?;
        Some(file.to_owned())
    });
    wrapped
        .flatten()
        .map_or(Cow::Borrowed(&block.text), Cow::Owned)
}

/// How many lines from the first are numbered by a harness. A note may follow them after a blank line.
fn numbered_run(lines: &[&str], is_result: bool) -> Option<usize> {
    let (first, separator, _) = split_number(lines.first()?)?;
    let counts_on = |(index, line): &(usize, &&str)| {
        split_number(line).is_some_and(|(number, ..)| number.checked_sub(first) == Some(*index))
    };
    let length = lines.iter().enumerate().take_while(counts_on).count();
    let is_harnesses = match (separator, lines.get(length)) {
        // A Markdown list looks the same.
        (".", next) => is_result && next.is_none(),
        (_, next) => next.is_none_or(|next| WRAPPER.is_match(next.trim())),
    };
    is_harnesses.then_some(length)
}

/// A line's number, what follows the number, and the line itself.
fn split_number(line: &str) -> Option<(usize, &'static str, &str)> {
    let line = line.trim_start_matches(' ');
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    let separator = AFTER_NUMBER
        .into_iter()
        .find(|sign| rest.starts_with(sign))?;
    let rest = &rest[separator.len()..];
    match separator {
        ":" | "." if !rest.is_empty() => Some((number, separator, rest.strip_prefix(' ')?)),
        _ => Some((number, separator, rest)),
    }
}
