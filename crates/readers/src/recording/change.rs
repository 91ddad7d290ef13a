//! One JSON value as a change to another, in the form that `docs/recording.md` gives.
//!
//! No part of the old value is used twice, so a small file cannot stand for a huge value.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use crate::json::Fields;

/// A change that keeps fewer bytes is longer than the new value, and harder to read.
const LEAST_KEPT: usize = 64;
/// A change nests twice as deep as its value, and JSON's depth is limited.
const DEEPEST: usize = 8;

pub struct Change {
    pub json: Value,
    /// The [`size`] of what it keeps of the old value.
    pub kept: usize,
}

/// About the length of a value's JSON.
pub fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 3,
        Value::Array(items) => 3 + items.iter().map(size).sum::<usize>(),
        Value::Object(fields) => {
            let sizes = fields.iter().map(|(key, it)| key.len() + 3 + size(it));
            3 + sizes.sum::<usize>()
        }
        _ => 5,
    }
}

/// The order of fields counts too, as it does for a provider's cache.
fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(old), Value::Object(new)) => {
            old.keys().eq(new.keys()) && old.values().zip(new.values()).all(|(a, b)| is_same(a, b))
        }
        _ => old == new,
    }
}

impl Change {
    pub fn between(old: &Value, new: &Value) -> Self {
        Self::at_depth(old, new, 0)
    }

    fn at_depth(old: &Value, new: &Value, depth: usize) -> Self {
        let change = match (old, new) {
            _ if is_same(old, new) => Some(Self {
                json: "same".into(),
                kept: size(old),
            }),
            _ if depth == DEEPEST => None,
            (Value::Object(_), Value::Object(new)) => Some(Self::of_fields(old, new, depth + 1)),
            (Value::Array(old), Value::Array(new)) => Some(Self::of_items(old, new, depth + 1)),
            (Value::String(old), Value::String(new)) => Some(Self::of_text(old, new)),
            _ => None,
        };
        let worthwhile = change.filter(|change| change.kept >= LEAST_KEPT);
        worthwhile.unwrap_or_else(|| Self {
            json: json!({"new": new}),
            kept: 0,
        })
    }

    fn of_fields(old: &Value, new: &Map<String, Value>, depth: usize) -> Self {
        let mut kept = 0;
        let mut fields = Map::new();
        for (key, value) in new {
            let change = Self::at_depth(&old[key], value, depth);
            kept += change.kept;
            fields.insert(key.clone(), change.json);
        }
        let json = Value::from_iter([("fields", fields)]);
        Self { json, kept }
    }

    fn of_items(old: &[Value], new: &[Value], depth: usize) -> Self {
        let mut kept = 0;
        let mut steps: Vec<Value> = Vec::new();
        for (value, source) in new.iter().zip(sources(old, new)) {
            let Some(at) = source else {
                steps.push(json!({"new": value}));
                continue;
            };
            if is_same(&old[at], value) {
                kept += size(value);
                match steps.last_mut().filter(|step| step["keep"][1] == at) {
                    Some(step) => step["keep"][1] = (at + 1).into(),
                    None => steps.push(json!({"keep": [at, at + 1]})),
                }
                continue;
            }
            let mut change = Self::at_depth(&old[at], value, depth);
            if change.kept > 0 {
                change.json["at"] = at.into();
            }
            kept += change.kept;
            steps.push(change.json);
        }
        let json = Value::from_iter([("items", steps)]);
        Self { json, kept }
    }

    fn of_text(old: &str, new: &str) -> Self {
        let length = |(one, other): (char, char)| (one == other).then(|| one.len_utf8());
        let start: usize = old.chars().zip(new.chars()).map_while(length).sum();
        let backwards = old[start..].chars().rev().zip(new[start..].chars().rev());
        let end: usize = backwards.map_while(length).sum();
        Self {
            json: json!({"text": [start, new[start..new.len() - end], end]}),
            kept: start + end,
        }
    }
}

/// For each new item, an old one that is equal or else the one that stood in its place.
fn sources(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let shared = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let mut sources: Vec<_> = (0..shared).map(Some).collect();
    let mut is_used: Vec<_> = (0..old.len()).map(|at| at < shared).collect();
    let mut places: FxHashMap<&Value, Vec<usize>> = FxHashMap::default();
    for at in (shared..old.len()).rev() {
        places.entry(&old[at]).or_default().push(at);
    }
    let mut next = shared;
    for value in &new[shared..] {
        let found = match old.get(next) {
            Some(item) if !is_used[next] && item == value => Some(next),
            _ => (places.get_mut(value))
                .and_then(|places| std::iter::from_fn(|| places.pop()).find(|at| !is_used[*at])),
        };
        if let Some(at) = found {
            (is_used[at], next) = (true, at + 1);
        }
        sources.push(found);
    }
    let mut next = 0;
    for source in &mut sources {
        if source.is_none() && is_used.get(next) == Some(&false) {
            (*source, is_used[next]) = (Some(next), true);
        }
        next = source.map_or(next, |at| at + 1);
    }
    sources
}

/// None if the change does not fit the old value.
pub fn apply(mut old: Value, mut change: Value) -> Option<Value> {
    if change == "same" {
        return Some(old);
    }
    if let Some(new) = change.get_mut("new") {
        return Some(new.take());
    }
    if let Value::Object(fields) = change.take_field("fields") {
        let changed = |(key, change): (String, Value)| {
            let value = apply(old.take_field(&key), change)?;
            Some((key, value))
        };
        return fields.into_iter().map(changed).collect();
    }
    if let Value::Array(steps) = change.take_field("items") {
        return apply_steps(old.as_array_mut()?, steps);
    }
    let (old, text) = (old.as_str()?, &change["text"]);
    let (start, rest) = old.split_at_checked(index(&text[0])?)?;
    let end = rest.get(rest.len().checked_sub(index(&text[2])?)?..)?;
    Some([start, text[1].as_str()?, end].concat().into())
}

fn apply_steps(old: &mut [Value], steps: Vec<Value>) -> Option<Value> {
    let mut unused = old.len();
    let mut items = Vec::new();
    for step in steps {
        if let Some(range) = step.get("keep") {
            let kept = old.get_mut(index(&range[0])?..index(&range[1])?)?;
            unused = unused.checked_sub(kept.len())?;
            items.extend(kept.iter_mut().map(Value::take));
        } else {
            let item = match index(&step["at"]) {
                Some(at) => old.get_mut(at)?.take(),
                None => Value::Null,
            };
            items.push(apply(item, step)?);
        }
    }
    Some(items.into())
}

fn index(number: &Value) -> Option<usize> {
    number.as_u64()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Few and long strings, so that two values have much in common.
    fn values() -> impl Strategy<Value = Value> {
        let text = "[aé]{0,2}".prop_map(|it| json!(format!("{0}{it}{0}", "ü".repeat(20))));
        let leaf = prop_oneof![text, Just(Value::Null), (0..3).prop_map(Value::from)];
        leaf.prop_recursive(4, 40, 6, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
                prop::collection::vec(("new|keep|at", inner), 0..3).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #[test]
        fn a_change_gives_the_new_value(old in values(), new in values(), both in values()) {
            let (old, new) = (json!([both, old, both]), json!([new, both]));
            let change = Change::between(&old, &new);
            prop_assert_eq!(apply(old, change.json).unwrap().to_string(), new.to_string());
        }
    }

    #[test]
    fn what_is_sent_again_is_not_written_again() {
        let turn = |number: usize| json!(format!("{number} {}", "pear ".repeat(30)));
        let list = |head: &str, turns: std::ops::Range<usize>| -> Value {
            let turns = turns.flat_map(|number| [turn(number), json!("Plum.")]);
            [json!(head)].into_iter().chain(turns).collect()
        };
        let text = |turns| json!([{"content": list("", turns).to_string().trim_end_matches(']')}]);
        for (old, new) in [
            (list("a", 0..500), list("a", 0..501)),
            (list("a", 0..500), list("b", 1..501)),
            (text(0..500), text(0..501)),
        ] {
            let change = Change::between(&old, &new).json;
            assert!(change.to_string().len() < 400, "{change}");
            assert_eq!(apply(old, change), Some(new));
        }
    }

    #[test]
    fn a_change_cannot_multiply_its_value() {
        let twice = json!({"items": [{"keep": [0, 1]}, {"keep": [0, 1]}]});
        assert_eq!(apply(json!(["pear"]), twice), None);
        assert_eq!(apply(json!("pear"), json!({"text": [3, "", 3]})), None);
    }
}
