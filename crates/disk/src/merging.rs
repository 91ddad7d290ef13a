//! Joins the changes that two running copies made to one draft.

use serde_json::{Map, Value};

pub struct Merged {
    pub work: Value,
    /// Both changed the same field, so `work` lacks one of the other copy's changes.
    pub has_conflict: bool,
}

/// `base` is what `own` was made from. Where both changed a field, `own` wins.
pub fn merge(base: &Value, own: &Value, other: &Value) -> Merged {
    let mut has_conflict = false;
    let work = merge_field(Some(base), Some(own), Some(other), &mut has_conflict);
    Merged {
        work: work.unwrap_or_default(),
        has_conflict,
    }
}

/// None stands for a field that is absent.
fn merge_field(
    base: Option<&Value>,
    own: Option<&Value>,
    other: Option<&Value>,
    has_conflict: &mut bool,
) -> Option<Value> {
    match (base, own, other) {
        _ if own == base => other.cloned(),
        _ if other == base || other == own => own.cloned(),
        (Some(Value::Object(base)), Some(Value::Object(own)), Some(Value::Object(other))) => {
            let only_in_other = other.keys().filter(|key| !own.contains_key(*key));
            let field = |key: &String| {
                let merged = merge_field(base.get(key), own.get(key), other.get(key), has_conflict);
                Some((key.clone(), merged?))
            };
            let fields: Map<_, _> = own.keys().chain(only_in_other).filter_map(field).collect();
            Some(fields.into())
        }
        // Both added steps or trials.
        (Some(Value::Array(base)), Some(Value::Array(own)), Some(Value::Array(other)))
            if own.starts_with(base) && other.starts_with(base) =>
        {
            Some([own, &other[base.len()..]].concat().into())
        }
        _ => {
            *has_conflict = true;
            own.cloned()
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn changes_to_different_fields_and_additions_to_a_list_all_stay() {
        let base = json!({"name": "", "answers": {"gone": "x"}, "steps": [1]});
        let own = json!({"name": "Seat 4", "answers": {"a": "1"}, "steps": [1, 2]});
        let other = json!({"name": "", "answers": {"gone": "x", "b": "2"}, "steps": [1, 3]});
        let merged = merge(&base, &own, &other);
        let expected =
            json!({"name": "Seat 4", "answers": {"a": "1", "b": "2"}, "steps": [1, 2, 3]});
        assert_eq!((merged.work, merged.has_conflict), (expected, false));
    }

    #[test]
    fn two_changes_to_one_field_are_a_conflict() {
        let merged = merge(&json!({"a": ""}), &json!({"a": "1"}), &json!({"a": "2"}));
        assert_eq!(
            (merged.work, merged.has_conflict),
            (json!({"a": "1"}), true)
        );
    }
}
