//! Tolerant access to JSON that other programs wrote.

use memchr::memmem;
use serde_json::Value;

const MOST_FIELDS_COMPARED: usize = 16;

pub trait Fields {
    /// The same as indexing, and quicker.
    fn field(&self, key: &str) -> &Value;
    /// The string in a field.
    fn text(&self, key: &str) -> Option<&str>;
    /// The string in a field, unless it is blank: some servers send a blank id with every reply.
    fn id(&self, key: &str) -> Option<&str>;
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
    fn field(&self, key: &str) -> &Value {
        field(self, key).unwrap_or(&Value::Null)
    }

    fn text(&self, key: &str) -> Option<&str> {
        field(self, key)?.as_str()
    }

    fn id(&self, key: &str) -> Option<&str> {
        self.text(key).filter(|id| !id.trim().is_empty())
    }

    fn flag(&self, key: &str) -> bool {
        field(self, key).is_some_and(|value| *value == true)
    }

    fn list(&self, key: &str) -> &[Value] {
        let list = field(self, key).and_then(Value::as_array);
        list.map_or(&[], Vec::as_slice)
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

/// In an object of the usual size, comparing the keys is quicker than hashing one.
fn field<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let fields = object.as_object()?;
    if fields.len() > MOST_FIELDS_COMPARED {
        return fields.get(key);
    }
    let found = fields.iter().find(|(own, _)| *own == key);
    found.map(|(_, value)| value)
}

/// A string as itself, null as nothing, and anything else as JSON.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        // `Display` is several times slower.
        other => serde_json::to_string(other).unwrap_or_default(),
    }
}

/// A list's items. Null is an empty list, and any other value a list of one.
pub fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(values) => values,
        value => std::slice::from_ref(value),
    }
}

/// A date and time, such as `2026-03-01T10:00:00Z`, as seconds since 1970.
pub fn seconds_in(time: &Value) -> Option<i64> {
    seconds_of(time.as_str()?)
}

pub fn seconds_of(time: &str) -> Option<i64> {
    let time: jiff::Timestamp = time.parse().ok()?;
    Some(time.as_second())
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

/// Like [`raw_values`], for plain strings such as ids and dates.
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
    fn a_key_quoted_in_a_string_is_not_a_field() {
        let json = br#"{"text":"{\"id\":\"inner\"}", "id" : "outer"}"#;
        assert_eq!(raw_strings(json, r#""id""#).collect::<Vec<_>>(), ["outer"]);
    }
}
