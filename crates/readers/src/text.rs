//! A plain text as a session: one call, with one block and no reply.

use std::path::Path;

use ctxview_core::count::{Tokenizer, count_text};
use ctxview_core::model::{Block, Call, Category, Family, Fidelity, Origin, Role, Thread, Tokens};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::Error;
use crate::format::Format;
use crate::paths::guidance_kind;
use crate::reading::Reading;

/// About a million tokens of prose.
pub const LARGEST_TEXT: usize = 4 << 20;

const TYPED_TITLE: &str = "Your text";
const NOT_UTF_8: &str = "bytes that are not UTF-8 are shown and counted as \u{fffd}; \
    if the file has another encoding, convert it to UTF-8";

/// Nothing in a file shows that it is a text, so this format is not among those that are tried.
pub static FORMAT: Format = Format {
    name: "text",
    description: "plain texts",
    how_to_see_the_rest: "",
    ..Format::DEFAULTS
};

/// Whose tokenizer counts a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TextTokenizer {
    #[default]
    Claude,
    OlderClaude,
    Gpt,
}

/// A text's size by one tokenizer.
#[derive(Serialize)]
pub struct TextCount {
    pub tokenizer: TextTokenizer,
    pub tokens: Tokens,
    pub exact: bool,
}

impl TextTokenizer {
    pub const ALL: [Self; 3] = [Self::Claude, Self::OlderClaude, Self::Gpt];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude from 4.7",
            Self::OlderClaude => "Claude up to 4.6",
            Self::Gpt => "GPT (o200k)",
        }
    }

    pub fn count(self, text: &str) -> TextCount {
        TextCount {
            tokenizer: self,
            tokens: count_text(text, self.family()),
            exact: self.family().calibration().tokenizer == Tokenizer::Own,
        }
    }

    fn family(self) -> Family {
        match self {
            Self::Claude => Family::ClaudeFrom47,
            Self::OlderClaude => Family::ClaudeTo46,
            Self::Gpt => Family::Gpt,
        }
    }
}

/// A text that is in no file.
pub fn of_typed(text: &str, tokenizer: TextTokenizer) -> Result<Reading, Error> {
    check_size(Path::new(TYPED_TITLE), text)?;
    let block = Block::new(Role::User, Category::User, text).named(TYPED_TITLE);
    Ok(Reading::of_thread(&FORMAT, thread_of(block, tokenizer)))
}

/// `text` is the decoded content of the file at `path`.
pub fn of_file(path: &Path, text: &str, tokenizer: TextTokenizer) -> Result<Reading, Error> {
    check_size(path, text)?;
    if text.contains('\0') {
        return Err(Error::NotText(path.to_owned()));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let category = guidance_kind(&path.to_string_lossy()).unwrap_or(Category::Other);
    let block = Block {
        origin: Origin::Start,
        ..Block::new(Role::User, category, text).named(name)
    };
    let mut thread = thread_of(block, tokenizer);
    if text.contains(char::REPLACEMENT_CHARACTER) {
        thread.warnings.push(NOT_UTF_8.into());
    }
    Ok(Reading::of_thread(&FORMAT, thread))
}

fn thread_of(block: Block, tokenizer: TextTokenizer) -> Thread {
    let mut thread = Thread::default();
    thread.title = block.name.clone();
    let call = Call {
        prompt: 1,
        model: Some(tokenizer.family().example().into()),
        fidelity: Fidelity::Text,
        ..Call::default()
    };
    let id = thread.add_block(block, tokenizer.family());
    thread.add_call(call, &[id]);
    thread
}

fn check_size(path: &Path, text: &str) -> Result<(), Error> {
    if text.len() <= LARGEST_TEXT {
        return Ok(());
    }
    Err(Error::TooLarge {
        path: path.to_owned(),
        limit: format!("more than {} MB of text", LARGEST_TEXT >> 20),
    })
}
