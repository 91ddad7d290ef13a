//! Secrets that only their name gives away: in code, JSON, YAML, command flags and queries.

use std::sync::LazyLock;

use regex::Regex;

use super::span::{CUT, Span, compile, is_placeholder, mixes_letters_and_digits, starts_word};
use super::value::Value;

/// Types, constants and the words that follow a name in prose.
const PLAIN_WORDS: &str = "any argument async await bool boolean buffer bytes char default else false \
    field flag float from function hash int lambda mut new nil none not null number object option optional options \
    parameter password required secretstr secretstring self some str string text this token true \
    undefined unknown usize value varchar yes";

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = "(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|key|auth|credentials?|sig(?:nature)?)\
        (?:[_-]?(?:key|base|hash|value|prod|dev|test|[0-9]+)){0,2}";
    let line_end = r"(?:\r?\n|\\+n)";
    let signs = [
        // A list of names and values, as Kubernetes and HAR files have.
        &format!(r#",?(?:[ \t]|{line_end})*(?:\\*")?value(?:\\*")?:"#),
        &format!(r": *[|>][-+]?{line_end}"),
        r": *[&a-z_\[\]]+ +=",
        r"[ \t]*(?::=|=>|\?=|={1,3}|:)",
        " is:? ",
        " ",
    ];
    let signs = signs.join("|");
    compile(&format!(
        r#"(?i-u)({name})(?:\\*["']\]?|\*\*)?((?:{signs})(?:\*\* )?[ \t]*)"#
    ))
});
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"^[&*!]?[A-Za-z_][A-Za-z0-9_]*(?:(?:\??\.|::|->)[A-Za-z_][A-Za-z0-9_]*)*")
});

/// How surely a name is that of a secret.
#[derive(Clone, Copy, PartialEq)]
enum Suspicion {
    Sure,
    /// Code about language has tokens too.
    Token,
    /// Only a value that looks random counts.
    Slight,
}

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// `--name value` or `NAME=value`, where a bare word is never a variable.
    Shell,
    TightEquals,
    SpacedEquals,
    Colon,
    /// A space or "is".
    Prose,
}

struct Assignment<'a> {
    /// The whole of it, such as `db_password`.
    name: &'a str,
    suspicion: Suspicion,
    sign: Sign,
    value: Value<'a>,
}

pub fn find(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut groups = NAME.capture_locations();
    let mut from = 0;
    while let Some(found) = NAME.captures_read_at(&mut groups, text, from) {
        from = found.end();
        let (Some((start, end)), Some((sign_start, _))) = (groups.get(1), groups.get(2)) else {
            continue;
        };
        let name = whole_name(text, start, end);
        let sign = Sign::of(name, &text[sign_start..found.end()]);
        let mut assignment = Assignment {
            name,
            suspicion: Suspicion::of(name, &text[start..end]),
            sign,
            value: Value::at(text, found.end()),
        };
        if assignment.is_secret() {
            assignment.value.extend_to_end();
            let opens_line = || {
                let before = text[..end - name.len()].trim_end_matches([' ', '-']);
                before.is_empty() || before.ends_with('\n') || before.ends_with("\\n")
            };
            if sign == Sign::Colon && assignment.suspicion == Suspicion::Sure && opens_line() {
                assignment.value.extend_to_line_end();
            }
            from = assignment.value.range().end;
            spans.push(Span {
                range: assignment.value.range(),
                stand_in: "[secret]",
            });
        }
    }
    spans
}

/// The name that ends in the telling word at `start..end`.
fn whole_name(text: &str, start: usize, end: usize) -> &str {
    const LONGEST_NAME: usize = 60;
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let before = text[..start].bytes().rev().take(LONGEST_NAME);
    let first = start - before.take_while(is_part).count();
    let follows_escape = first < start && text[..first].ends_with('\\');
    let first = first + usize::from(follows_escape && starts_word(text, first + 1));
    &text[first..end]
}

impl Suspicion {
    fn of(name: &str, telling_word: &str) -> Self {
        let word = telling_word.to_ascii_lowercase();
        let start = name[..name.len() - word.len()].to_ascii_lowercase();
        let starts = |words: &[&str]| starts_with_any(&word, words);
        let follows = |words: &[&str]| {
            let start = start.trim_end_matches(['_', '-']);
            words.iter().any(|it| start.ends_with(it))
        };
        let is_key = starts(&["key"])
            && follows(&[
                "api",
                "access",
                "private",
                "account",
                "auth",
                "encryption",
                "signing",
                "master",
                "license",
            ]);
        let is_abbreviated = starts(&["pass", "pwd"])
            && (start.ends_with(['_', '-']) || name == "Pwd" || name == "pwd");
        if starts(&["passw", "passph", "passcode", "secret"]) || is_key || is_abbreviated {
            Self::Sure
        } else if starts(&["token"]) || name == "pass" {
            Self::Token
        } else {
            Self::Slight
        }
    }
}

impl Sign {
    fn of(name: &str, sign: &str) -> Self {
        let is_flag = name.starts_with("--") && (sign == "=" || sign.trim().is_empty());
        let is_variable = sign == "=" && !name.contains(char::is_lowercase);
        match sign.trim() {
            _ if is_flag || is_variable => Self::Shell,
            "" | "is" => Self::Prose,
            _ if sign == "=" => Self::TightEquals,
            _ if sign.contains('=') => Self::SpacedEquals,
            _ => Self::Colon,
        }
    }
}

impl Assignment<'_> {
    fn is_secret(&self) -> bool {
        let Self { value, .. } = self;
        let (text, is_cut) = (value.text(), value.after().starts_with(CUT));
        if is_placeholder(text) || (!value.is_quoted && self.is_code()) {
            return false;
        }
        let is_random = || {
            let is_one_word = !text.contains([' ', '.', ':']) && !text.starts_with('/');
            let has_random_part = text
                .split(['_', '-', '/'])
                .any(|part| (part.len() >= 12 || is_cut) && mixes_letters_and_digits(part));
            is_one_word && has_random_part && (text.len() >= 16 || is_cut)
        };
        match (self.suspicion, self.sign) {
            (Suspicion::Sure, Sign::Prose) => {
                (value.is_quoted && !text.contains(' '))
                    || (text.len() >= 6 && mixes_letters_and_digits(text))
            }
            (Suspicion::Slight, Sign::Shell) if self.name.ends_with("_KEY") => {
                !text.starts_with(['/', '~', '.']) && (text.len() >= 8 || is_cut)
            }
            (Suspicion::Slight, _) | (_, Sign::Prose) => is_random(),
            (Suspicion::Sure, _) => value.is_quoted || text.len() >= 4 || is_cut,
            (Suspicion::Token, _) => text.len() >= 6 || is_cut,
        }
    }

    /// Whether a bare value is a type, a variable or a call.
    fn is_code(&self) -> bool {
        let text = self.value.text();
        let is_plain = |word: &str| {
            PLAIN_WORDS
                .split(' ')
                .any(|plain| plain.eq_ignore_ascii_case(word))
        };
        if text.starts_with(['{', '[', '(', '<', ':']) || starts_with_any(text, &["--", "&["]) {
            return true;
        }
        let Some(identifier) = IDENTIFIER.find(text).map(|found| found.as_str()) else {
            return false;
        };
        let rest = &text[identifier.len()..];
        if starts_with_any(rest, &["(", "[", "<", "!(", "![", "::<"]) {
            // A generated password may hold a bracket too.
            return self.sign != Sign::Shell || identifier.contains(['.', '_']);
        }
        if !matches!(rest, "" | "?" | ":" | ".") {
            return false;
        }
        let word = identifier.trim_start_matches(['&', '*', '!']);
        if is_plain(word) || word.eq_ignore_ascii_case(self.name) {
            return true;
        }
        if self.sign == Sign::Shell || mixes_letters_and_digits(word) {
            return false;
        }
        let after = self.value.after();
        let is_among_code = self.sign == Sign::SpacedEquals
            || after.starts_with([',', ')'])
            || (self.sign == Sign::Colon && after.starts_with(';'));
        let lower = word.to_ascii_lowercase();
        let is_like_a_variable = word.contains('_')
            || ["pass", "key", "secret", "token"]
                .iter()
                .any(|part| lower.contains(part));
        word.contains(['.', ':', '>'])
            || (is_among_code && is_like_a_variable)
            || (self.suspicion == Suspicion::Token && (word.len() < 16 || is_like_a_variable))
    }
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}
