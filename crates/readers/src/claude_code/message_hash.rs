//! Finds the rows of a message that the journal knows only by its hash.

use std::borrow::Cow;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::rows::{Kind, RowId, Rows};

/// Of `candidates`, the lines of one reply or the run of user rows whose message has this hash.
pub fn rows_with_hash(hash: &str, candidates: &[RowId], rows: &Rows) -> Option<Vec<RowId>> {
    let messages: Vec<_> = candidates
        .iter()
        .filter_map(|row| Some((*row, message_in(&rows.all[*row].kind)?)))
        .collect();
    for start in 0..messages.len() {
        let (_, (role, _)) = messages[start];
        // With sorted keys, the content comes before the role.
        let mut hasher = Sha256::new_with_prefix(r#"{"content":["#);
        let mut separator = "";
        let mut run = Vec::new();
        for (row, (_, content)) in messages[start..]
            .iter()
            .take_while(|(_, (other, _))| *other == role)
        {
            let wrapped = content
                .as_str()
                .map(|text| [json!({"type": "text", "text": text})]);
            for part in wrapped
                .iter()
                .flatten()
                .chain(content.as_array().into_iter().flatten())
            {
                let mut json = std::mem::replace(&mut separator, ",").to_owned();
                write_canonical(part, true, &mut json);
                hasher.update(json);
            }
            run.push(*row);
            let digest = hasher
                .clone()
                .chain_update(format!(r#"],"role":"{role}"}}"#))
                .finalize();
            if digest
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect::<String>()
                == hash
            {
                return Some(run);
            }
        }
    }
    None
}

fn message_in(kind: &Kind) -> Option<(&'static str, Cow<'_, Value>)> {
    match kind {
        Kind::Reply { content, .. } => Some(("assistant", Cow::Borrowed(content))),
        Kind::User(user) => Some(("user", user.content.json())),
        _ => None,
    }
}

/// Compact JSON with sorted keys, as JavaScript writes it. A part's cache marker is left out.
fn write_canonical(value: &Value, is_part: bool, json: &mut String) {
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields
                .iter()
                .filter(|(key, _)| !(is_part && *key == "cache_control"))
                .collect();
            fields.sort_by_key(|(key, _)| *key);
            json.push('{');
            for (index, (key, value)) in fields.into_iter().enumerate() {
                json.push_str(if index > 0 { "," } else { "" });
                json.push_str(&json!(key).to_string());
                json.push(':');
                write_canonical(value, false, json);
            }
            json.push('}');
        }
        Value::Array(items) => {
            json.push('[');
            for (index, item) in items.iter().enumerate() {
                json.push_str(if index > 0 { "," } else { "" });
                write_canonical(item, false, json);
            }
            json.push(']');
        }
        Value::Number(number) if number.is_f64() => {
            json.push_str(&number.as_f64().unwrap_or_default().to_string())
        }
        other => json.push_str(&other.to_string()),
    }
}
