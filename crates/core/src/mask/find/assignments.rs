//! Values with a sensitive name: in code, settings, command flags, queries and forms.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::assigned::Assigned;
use super::names::{self, Meaning};
use super::prose;
use super::value::{Syntax, Value};
use crate::mask::span::Span;
use crate::mask::words::{compile, is_in, is_ordinary};

const LONGEST_NAME: usize = 60;
/// How far after a name its value may start.
const LONGEST_SIGN: usize = 120;

/// Any word that may make a name sensitive.
static STEM: LazyLock<Regex> = LazyLock::new(|| {
    let lists = [
        names::SECRET_STEMS,
        names::SECRET_WORDS,
        names::MAYBE_SECRET_WORDS,
        names::PERSON_WORDS,
        names::ACCOUNT_WORDS,
        names::MACHINE_WORDS,
        names::PHONE_WORDS,
        names::NUMBER_WORDS,
        names::BIRTH_WORDS,
        names::ADDRESS_WORDS,
        "token name phrase -by",
    ];
    compile(&format!("(?i){}", lists.join(" ").replace(' ', "|")))
});
/// The words that may follow the keyword in a label, as in "Password for the database".
static LABEL_END: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"^(?i:(?: (?:key|code|content|phrase|number|no\.?|nr\.?|id|name|value)){1,3}| (?:for|für|pour|de) [^\n:=]{1,40}:(?://[^\n:]{1,60}:)?| ?\([^\n()]{1,30}\):)",
    )
});
/// What stands between a name and its value. The groups are in the order of [`Sign`].
static SIGN: LazyLock<Regex> = LazyLock::new(|| {
    let line_start = r"\r?\n[ \t]*(?:[0-9]+(?:→|\t))?[ \t+-]*";
    let signs = [
        // A list of names and values, as in Kubernetes, HAR and XML files.
        format!(r#"["']?,?(?:[ \t]*|{line_start})"?(?i:value|default)"?(?:: ?| ?= ?)|</key>\s*<string>"#),
        r#"["']?>|\{"#.into(),
        format!(r": *[|>][-+]?{line_start}"),
        r#"(?:["'`]?\]?|\*\*|\[[0-9]*\]|: *[&A-Za-z_\[\]]+| [Ss]tring| As String)[ \t]*(?::=|=>|\?=|<-|={1,3})[ \t]*"#.into(),
        r#"(?:["'`]\]?|\*\*|\.)?[ \t]*[:：](?:\*\*)?[ \t]*"#.into(),
        r#"["'], *(?:default=)?|\( ?"#.into(),
        r"(?:\*\*|`)? *\| *".into(),
        r"(?:\.|,| on| am)?[ \t]+#?".into(),
    ];
    compile(&format!("^(?:({}))", signs.join(")|(")))
});

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Pair,
    Element,
    Block,
    Equals,
    Colon,
    Argument,
    Cell,
    Space,
}

const SIGNS: [Sign; 8] = [
    Sign::Pair,
    Sign::Element,
    Sign::Block,
    Sign::Equals,
    Sign::Colon,
    Sign::Argument,
    Sign::Cell,
    Sign::Space,
];

/// A sensitive name in its text.
struct Name<'a> {
    text: &'a str,
    range: Range<usize>,
    meaning: Meaning,
}

pub fn find(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut from = 0;
    while let Some(stem) = STEM.find_at(text, from) {
        let identifier = identifier_around(text, stem.range());
        from = identifier.end;
        let Some(name) = Name::at(text, identifier) else {
            continue;
        };
        if let Some(span) = name.value() {
            from = from.max(span.range.end);
            spans.push(span);
        }
    }
    spans
}

fn identifier_around(text: &str, stem: Range<usize>) -> Range<usize> {
    let is_part =
        |c: &char| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit() || "_-".contains(*c);
    let length = |characters: &mut dyn Iterator<Item = char>| -> usize {
        let parts = characters.take(LONGEST_NAME).take_while(is_part);
        parts.map(char::len_utf8).sum()
    };
    stem.start - length(&mut text[..stem.start].chars().rev())
        ..stem.end + length(&mut text[stem.end..].chars())
}

impl<'a> Name<'a> {
    fn at(text: &'a str, mut range: Range<usize>) -> Option<Self> {
        let end = LABEL_END
            .find(&text[range.end..])
            .map_or("", |it| it.as_str());
        let mut meant = range.clone();
        match end.strip_suffix(':') {
            Some(aside) => range.end += aside.len(),
            None if text[range.end + end.len()..].starts_with(char::is_alphanumeric) => {}
            None => (range.end, meant.end) = (range.end + end.len(), meant.end + end.len()),
        }
        // The word before counts too, as in "API key", "Git user" and `user.name`.
        if let Some(before) = text[..range.start].strip_suffix([' ', '.']) {
            let start = identifier_around(text, before.len()..before.len()).start;
            let is_qualified = is_in("key name user phrase code codes", &text[meant.clone()]);
            meant.start = if is_qualified { start } else { meant.start };
        }
        let meaning = Meaning::of(&text[meant])?;
        Some(Self {
            text,
            range,
            meaning,
        })
    }

    fn spelling(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    fn before(&self) -> &'a str {
        &self.text[..self.range.start]
    }

    fn value(&self) -> Option<Span> {
        self.assigned_value()
            .or_else(|| prose::value_after(self.text, self.range.clone(), self.meaning))
    }

    fn assigned_value(&self) -> Option<Span> {
        let end = self.text.floor_char_boundary(self.range.end + LONGEST_SIGN);
        let groups = SIGN.captures(&self.text[self.range.end..end])?;
        let (sign, written) = SIGNS
            .into_iter()
            .zip(groups.iter().skip(1))
            .find_map(|(sign, group)| Some((sign, group?.as_str())))?;
        let start = self.range.end + written.len();
        let mut value = Value::at(self.text, start);
        let (name, before) = (self.spelling(), self.before());
        let is_flag = name.starts_with('-');
        let is_constant = !name.contains(char::is_lowercase);
        let syntax = match sign {
            Sign::Pair | Sign::Block => Syntax::Literal,
            Sign::Element => {
                let closing = match written {
                    // A LaTeX command.
                    "{" => Some("}").filter(|_| before.ends_with('\\'))?,
                    ">" => "</",
                    _ => Some("</")
                        .filter(|_| before.ends_with("name=\"") || before.ends_with("key=\""))?,
                };
                let content = &self.text[start..end];
                let length = content
                    .find(closing)
                    .filter(|at| !content[..*at].contains(['<', '\n']))?;
                value = Value::exactly(self.text, start..start + length);
                Syntax::Literal
            }
            Sign::Equals if written != "=" => Syntax::SpacedEquals,
            Sign::Equals
                if is_flag
                    || is_constant
                    || before.ends_with(['?', '&', ';', '\n', '.'])
                    || before.is_empty() =>
            {
                Syntax::Literal
            }
            Sign::Equals => Syntax::TightEquals,
            // A test runner's verdict.
            Sign::Colon if name == "PASS" => return None,
            Sign::Colon if self.opens_field() => Syntax::Field,
            Sign::Colon => Syntax::Colon,
            Sign::Argument if self.takes_as_argument(written, &value) => Syntax::Literal,
            Sign::Cell
                if before.trim_end_matches([' ', '*', '`']).ends_with('|')
                    && !is_ordinary(value.text())
                    && Meaning::of(value.text()).is_none() =>
            {
                Syntax::Field
            }
            Sign::Space if self.takes_after_space(&value) => Syntax::Literal,
            Sign::Argument | Sign::Cell | Sign::Space => return None,
        };
        let meaning = self.meaning;
        Assigned {
            name,
            meaning,
            syntax,
            value,
        }
        .private_part()
    }

    /// Whether only a line number, a bullet or the like stands before the name.
    fn opens_field(&self) -> bool {
        let is_label =
            self.spelling().starts_with(char::is_uppercase) || is_in("key phrase", self.spelling());
        is_label
            || !self
                .before()
                .strip_suffix(' ')
                .is_some_and(|it| it.ends_with(char::is_alphabetic))
    }

    /// `setPassword("…")` and `define('DB_PASSWORD', '…')`, but not a list of names.
    fn takes_as_argument(&self, sign: &str, value: &Value) -> bool {
        let is_last = value
            .after()
            .get(1..)
            .is_some_and(|it| it.trim_start().starts_with(')'));
        let is_in_call = sign.starts_with('(')
            || self
                .before()
                .trim_end_matches(['"', '\'', '#', ' '])
                .ends_with('(');
        let is_secret = matches!(self.meaning, Meaning::Secret | Meaning::Token);
        value.is_quoted && is_last && is_in_call && is_secret && !is_ordinary(value.text())
    }

    /// A flag, a directive such as `ENV DB_PASS …`, or a label before a number.
    fn takes_after_space(&self, value: &Value) -> bool {
        const DIRECTIVES: &str = "env arg define set setx setenv -x -gx";
        let name = self.spelling();
        let before = self.before().trim_end_matches([' ', '\t']);
        let opens_line = before.is_empty() || before.ends_with(['\n', '→']);
        let word_before = &before[identifier_around(before, before.len()..before.len())];
        let ends_line = value.after().is_empty() || value.after().starts_with(['\n', '\r', ';']);
        let is_setting = self.before().ends_with('.') && (value.is_quoted || ends_line);
        match self.meaning {
            Meaning::Phone | Meaning::Number | Meaning::Birth => true,
            _ if self.text[self.range.end..].starts_with(',') => false,
            _ if name.starts_with('-') => {
                !is_ordinary(value.text()) || (self.meaning == Meaning::Secret && ends_line)
            }
            Meaning::Secret if name.eq_ignore_ascii_case("pass") => false,
            Meaning::Secret | Meaning::Token if value.is_quoted => {
                (!value.text().contains(' ') && !is_ordinary(value.text()))
                    || is_in(DIRECTIVES, word_before)
            }
            Meaning::Secret | Meaning::Token => {
                ends_line
                    && (is_in(DIRECTIVES, word_before)
                        || (opens_line && !is_ordinary(value.text())))
            }
            Meaning::Account if value.is_quoted => true,
            // The settings of ssh and git.
            Meaning::Account | Meaning::Machine | Meaning::Person | Meaning::Network => {
                is_setting || (opens_line && ends_line)
            }
            Meaning::MaybeSecret | Meaning::Name | Meaning::Address => false,
        }
    }
}
