//! What one log line says, less its ids and times, and never with a login or an image.

use std::collections::HashSet;

use ctxview_core::mask::{Mask, MaskedText, Privacy};
use ctxview_core::text::excerpt;
use ctxview_readers::{decode, parse_record};
use serde_json::Value;

pub const LONGEST_PREVIEW: usize = 200;
const OPENING_CHARS: usize = 40;
/// From this length on, a run of mixed letters and digits is taken for encoded data.
const SHORTEST_DATA: usize = 56;
const DATA: &str = "[data]";

/// A field is left out, with all that is in it, if its name has one of these in any case.
const LOGINS: [&str; 8] = [
    "header",
    "cookie",
    "authorization",
    "api-key",
    "api_key",
    "apikey",
    "auth_token",
    "access_token",
];
const NOISE: &str = "id uuid ts timestamp time type role cwd version gitBranch userType entrypoint slug \
    usage tokens model hash isSidechain signature encrypted_content thoughtSignature ordinal";

/// Structure alone shows only types that are made of these words, as a log may call its records anything.
const TYPE_WORDS: &str = "agent ai api assistant attachment blob boundary call change command compact compacted \
    compaction complete completed context count crash custom end error event execution file function gemini \
    history info item last level message meta model msg operation output progress prompt queue reasoning record \
    request response result session shape snapshot start started state summary system task thinking title token \
    tool turn usage user";

#[derive(Default)]
pub struct LineSummary {
    kind: String,
    /// The first fields. No value is cut short, since a secret's start alone may escape the mask.
    fields: String,
    /// How each string in the line starts.
    openings: HashSet<String>,
}

impl LineSummary {
    pub fn of(line: &[u8]) -> Self {
        let line = decode::without_byte_order_mark(line).trim_ascii();
        let mut summary = Self::default();
        match parse_record(line) {
            Ok(record) => {
                summary.kind = kind_of(&record);
                summary.add("", &record);
            }
            Err(_) => summary.fields = before_logins(&String::from_utf8_lossy(line)).to_owned(),
        }
        summary
    }

    pub fn record(&self, mask: &Mask) -> MaskedText {
        let is_common = |word: &str| {
            TYPE_WORDS
                .split(' ')
                .any(|known| known.eq_ignore_ascii_case(word))
        };
        let is_shown = |kind: &&str| {
            let mut words = kind.split(|c: char| !c.is_alphanumeric());
            mask.privacy() != Privacy::Structure || words.all(is_common)
        };
        let kinds: Vec<_> = self.kind.split(": ").take_while(is_shown).collect();
        match kinds.join(": ") {
            _ if self.kind.is_empty() => "line".into(),
            kind if kind.is_empty() => "record".into(),
            kind => mask.show(kind).excerpt(OPENING_CHARS),
        }
    }

    pub fn preview(&self, mask: &Mask) -> MaskedText {
        mask.quote(self.fields.as_str()).map(preview_of)
    }

    pub fn has_opening(&self, opening: &str) -> bool {
        self.openings.contains(opening)
    }

    fn add(&mut self, key: &str, value: &Value) {
        let name = key.to_ascii_lowercase();
        if LOGINS.iter().any(|word| name.contains(word)) {
            return;
        }
        let is_id = ["Id", "ID", "_id", "Uuid", "UUID", "Hash"]
            .iter()
            .any(|end| key.ends_with(end));
        let pairs_tools = name.starts_with("tool") || name.starts_with("call");
        let is_noise = (is_id && !pairs_tools) || NOISE.split(' ').any(|noise| noise == key);
        match value {
            _ if is_noise => {}
            Value::Object(fields) => {
                let holds_media = ["media_type", "mimeType", "mime_type"]
                    .iter()
                    .any(|key| fields.contains_key(*key));
                for (key, value) in fields {
                    match key.as_str() {
                        "base64" => self.add_field(key, DATA),
                        "data" if holds_media => self.add_field(key, DATA),
                        _ => self.add(key, value),
                    }
                }
            }
            Value::Array(items) => items.iter().for_each(|item| self.add(key, item)),
            Value::String(text) if text.starts_with("data:") => self.add_field(key, DATA),
            // An address may carry a key in its query.
            Value::String(text) if name == "url" || name == "path" && text.contains("key=") => {
                self.add_field(key, Value::from(text.split('?').next()))
            }
            Value::String(text) if !text.is_empty() => {
                self.openings.extend(opening(text));
                self.add_field(key, value);
            }
            Value::Number(_) | Value::Bool(true) => self.add_field(key, value),
            _ => {}
        }
    }

    fn add_field(&mut self, key: &str, value: impl std::fmt::Display) {
        if self.fields.len() < 2 * LONGEST_PREVIEW {
            let comma = if self.fields.is_empty() { "" } else { ", " };
            self.fields += &format!("{comma}{key}: {value}");
        }
    }
}

/// Enough of a text's start to know it again. None if it is too short to tell.
pub fn opening(text: &str) -> Option<String> {
    let opening: String = text.trim().chars().take(OPENING_CHARS).collect();
    (opening.len() >= OPENING_CHARS / 4).then_some(opening)
}

/// The start of a text that is masked already, on one line and without encoded data.
pub fn preview_of(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(20 * LONGEST_PREVIEW)];
    let start = start
        .replace("\\n", " ")
        .replace("\\t", " ")
        .replace("\\\"", "\"");
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let mut preview = String::new();
    for piece in start.split_inclusive(|c| !is_base64(c)) {
        let run = piece.trim_end_matches(|c| !is_base64(c));
        let is_mixed = run.contains(char::is_numeric) && run.contains(char::is_uppercase);
        if preview.ends_with("base64,") || (run.len() >= SHORTEST_DATA && is_mixed) {
            preview.extend([DATA, &piece[run.len()..]]);
        } else {
            preview.push_str(piece);
        }
    }
    excerpt(&preview, LONGEST_PREVIEW)
}

/// A record's type and, where that only names an envelope, the type of what is in it.
fn kind_of(record: &Value) -> String {
    let outer = ["type", "kind", "event", "role"]
        .iter()
        .find_map(|key| record[key].as_str());
    let inner = [
        &record["subtype"],
        &record["payload"]["type"],
        &record["attachment"]["type"],
        &record["message"]["role"],
    ];
    match (outer, inner.iter().find_map(|kind| kind.as_str())) {
        (Some(outer), Some(inner)) if outer != inner => format!("{outer}: {inner}"),
        (Some(kind), _) | (None, Some(kind)) => kind.to_owned(),
        _ if record.get("request").or(record.get("messages")).is_some() => "request".into(),
        _ => "record".into(),
    }
}

/// A damaged line has no fields to leave out, so it ends where a login might start.
fn before_logins(line: &str) -> &str {
    let folded = line.to_ascii_lowercase();
    let starts = LOGINS
        .iter()
        .chain(&["key="])
        .filter_map(|word| folded.find(word));
    &line[..starts.min().unwrap_or(line.len())]
}
