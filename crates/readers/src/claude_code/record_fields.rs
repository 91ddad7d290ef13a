//! The types of a record's fields. Each takes any JSON, so that an odd field costs that field only.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A field that most records lack. As a plain `Value`, each would make every record slower to move.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Rare(Option<Box<Value>>);

impl Rare {
    pub fn get_mut(&mut self) -> Option<&mut Value> {
        self.0.as_deref_mut()
    }

    pub fn take(&mut self) -> Value {
        self.0.take().map_or(Value::Null, |value| *value)
    }

    pub fn is_true(&self) -> bool {
        **self == true
    }
}

impl Deref for Rare {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.0.as_deref().unwrap_or(&Value::Null)
    }
}

/// A field that should hold a string.
#[derive(Default)]
pub enum Text<'a> {
    #[default]
    Absent,
    /// Null, any other type, or the blank string that some proxies give as an id.
    Empty,
    Present(Cow<'a, str>),
}

impl<'a> Text<'a> {
    fn of(text: Cow<'a, str>) -> Self {
        match text.trim_ascii_start().is_empty() {
            true => Self::Empty,
            false => Self::Present(text),
        }
    }

    pub fn get(&self) -> Option<&str> {
        match self {
            Self::Present(text) => Some(text),
            Self::Absent | Self::Empty => None,
        }
    }

    pub fn owned(&self) -> Option<String> {
        self.get().map(str::to_owned)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Text::of(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Text::of(Cow::Owned(text.to_owned())))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Text::Empty)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(Text::Empty)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self::Value, E> {
        Ok(Text::Empty)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self::Value, E> {
        Ok(Text::Empty)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self::Value, E> {
        Ok(Text::Empty)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Text::Empty)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_map(fields).map(|_| Text::Empty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_string_with_something_in_it_is_a_text() {
        let json = r#"["a", "b\n", " ", "\t", null, true, 1, -1, 0.5, [["c"]], {"d": "e"}]"#;
        let fields: Vec<Text> = serde_json::from_str(json).unwrap();
        let texts: Vec<_> = fields.iter().filter_map(Text::get).collect();
        assert_eq!(texts, ["a", "b\n"]);
        assert!(fields[2..].iter().all(|it| matches!(it, Text::Empty)));
    }
}
