//! Tolerant access to JSON that other programs wrote.

use memchr::memmem;
use serde_json::Value;

/// Parses one record. Invalid UTF-8 and halves of surrogate pairs become U+FFFD, and NaN null.
pub fn parse_record(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes).or_else(|_| {
        let text = without_lone_surrogates(&String::from_utf8_lossy(bytes));
        serde_json::from_str(&without_python_numbers(&text))
    })
}

fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(backslash) = rest.find('\\') {
        mended.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let (length, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, None),
            (Some(0xD800..=0xDFFF), _) => (6, Some("\\uFFFD")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        mended.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    mended + rest
}

/// Python's `json.dumps` writes these, though JSON has no such numbers.
fn without_python_numbers(json: &str) -> String {
    const WORDS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];
    // Most damaged lines have none, and the walk below is slow on a long one.
    let occurs = |word: &&str| memmem::find(json.as_bytes(), word.as_bytes()).is_some();
    if !WORDS.iter().any(occurs) {
        return json.to_owned();
    }
    let mut mended = String::with_capacity(json.len());
    let (mut in_string, mut is_escaped) = (false, false);
    let mut rest = json;
    while let Some(next) = rest.chars().next() {
        let word = WORDS
            .into_iter()
            .find(|word| !in_string && rest.starts_with(word));
        let length = word.map_or(next.len_utf8(), str::len);
        mended.push_str(word.map_or(&rest[..length], |_| "null"));
        rest = &rest[length..];
        in_string ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
    }
    mended
}

pub trait Fields {
    /// The string in a field.
    fn text(&self, key: &str) -> Option<&str>;
    /// Whether a field is `true`.
    fn flag(&self, key: &str) -> bool;
    /// The list in a field, or an empty one.
    fn list(&self, key: &str) -> &[Value];
    /// The first of these fields that is present and not null.
    fn first_of(&self, keys: &[&str]) -> Option<&Value>;
    /// Moves a field's value out.
    fn take_field(&mut self, key: &str) -> Value;
}

impl Fields for Value {
    fn text(&self, key: &str) -> Option<&str> {
        self[key].as_str()
    }

    fn flag(&self, key: &str) -> bool {
        self[key] == true
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn first_of(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter()
            .map(|key| &self[key])
            .find(|value| !value.is_null())
    }

    fn take_field(&mut self, key: &str) -> Value {
        self.get_mut(key).map(Value::take).unwrap_or_default()
    }
}

/// A string as itself, null as nothing, and anything else as JSON.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// What follows each `"key":` in unparsed JSON, at any depth. A key quoted inside a string is not found.
pub fn raw_values<'a>(json: &'a [u8], quoted_key: &'a str) -> impl Iterator<Item = &'a [u8]> {
    memmem::find_iter(json, quoted_key).filter_map(|at| {
        let value = json[at + quoted_key.len()..]
            .trim_ascii_start()
            .strip_prefix(b":")?;
        Some(value.trim_ascii_start())
    })
}

/// The same, for plain strings such as ids and dates.
pub fn raw_strings<'a>(json: &'a [u8], quoted_key: &'a str) -> impl Iterator<Item = &'a str> {
    raw_values(json, quoted_key).filter_map(|value| {
        let value = value.strip_prefix(b"\"")?;
        std::str::from_utf8(&value[..memchr::memchr(b'"', value)?]).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_keeps_its_record() {
        let record =
            parse_record(br#"["cut \ud83e", "\ud83e\udd80", "\\ud83e", "\udd80"]"#).unwrap();
        assert_eq!(
            record,
            serde_json::json!(["cut \u{fffd}", "🦀", "\\ud83e", "\u{fffd}"])
        );
    }

    #[test]
    fn pythons_nan_keeps_its_record() {
        let record = parse_record(br#"[NaN, -Infinity, "a \" NaN"]"#).unwrap();
        assert_eq!(record, serde_json::json!([null, null, "a \" NaN"]));
    }

    #[test]
    fn a_key_quoted_in_a_string_is_not_a_field() {
        let json = br#"{"text":"{\"id\":\"inner\"}", "id" : "outer"}"#;
        assert_eq!(raw_strings(json, r#""id""#).collect::<Vec<_>>(), ["outer"]);
    }
}
