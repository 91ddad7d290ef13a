//! What both versions of OpenCode record alike.

use ctxview_core::model::{Block, Category, Problem, Role, Tokens, Usage};
use serde_json::{Value, json};

use crate::database::{self, Database};
use crate::json::{Fields, as_text};
use crate::outline::title_from;
use crate::wire::{file_block, image_block, tokens_in, tools, unknown_block, usage};
use crate::{Outline, parse_record};

/// OpenCode opens a compacted history with this, and gives the summary as the answer.
pub const SUMMARY_QUESTION: &str = "What did we do so far?";
pub const INSTRUCTIONS_FROM: &str = "Instructions from: ";

/// A session's row, in the shape of an export's `info`.
pub fn session_info(row: &Value) -> Value {
    json!({
        "id": row["id"],
        "parentID": row["parent_id"],
        "title": row["title"],
        "directory": row["directory"],
        "version": row["version"],
        "time": {"created": row["time_created"], "updated": row["time_updated"]},
    })
}

pub fn outline(info: &Value) -> Outline {
    let id = info.text("id").map(str::to_owned);
    let project = info
        .text("directory")
        .or(info["location"].text("directory"));
    Outline {
        format: None,
        key: id.clone(),
        id,
        title: info.text("title").and_then(title_from),
        project: project.map(str::to_owned),
        updated: info["time"]["updated"].as_i64().map(|time| time / 1000),
        parent_key: info.text("parentID").map(str::to_owned),
        ..Outline::default()
    }
}

pub fn is_session(info: &Value) -> bool {
    info.text("id").is_some_and(|id| id.starts_with("ses_"))
}

/// The object in a row's `data`, with these columns merged in as an export has them.
pub fn row_data(row: &Value, columns: &[&str], problems: &mut Vec<Problem>) -> Option<Value> {
    let data = parse_record(row.text("data").unwrap_or_default().as_bytes());
    let Ok(Value::Object(mut fields)) = data else {
        let message = format!("row {} is damaged, and is left out", as_text(&row["id"]));
        problems.push(Problem {
            line: None,
            message,
        });
        return None;
    };
    fields.extend(
        columns
            .iter()
            .map(|name| ((*name).to_owned(), row[name].clone())),
    );
    Some(fields.into())
}

pub fn created(record: &Value) -> Option<i64> {
    record["time"]["created"].as_i64()
}

/// A fork's copies keep their times, and so are older than their session.
pub fn is_inherited(message: &Value, session: &Value) -> bool {
    created(message)
        .zip(created(session))
        .is_some_and(|(message, session)| message < session)
}

/// The usage of a message or a step. `input` leaves out cached tokens. All counts are zero until the
/// reply is complete, and a price or reasoning that is not known stays zero.
pub fn usage_in(record: &Value, session: &Value) -> Option<Usage> {
    let tokens = &record["tokens"];
    let cache_read = tokens_in(&tokens["cache"]["read"]);
    let cache_write = tokens_in(&tokens["cache"]["write"]);
    let input = usage::sum(&[tokens_in(&tokens["input"]), cache_read, cache_write])?;
    let output = tokens_in(&tokens["output"]);
    let reasoning = tokens_in(&tokens["reasoning"]).filter(|tokens| *tokens > Tokens::ZERO);
    // Earlier versions pass on the provider's output, which holds the reasoning except at Google.
    let holds_reasoning = match tokens_in(&tokens["total"]) {
        Some(total) => usage::sum(&[Some(input), output]) == Some(total),
        None => is_before_totals(session) && output >= reasoning && !is_googles(record),
    };
    let usage = Usage {
        input,
        cache_read,
        cache_write,
        output: usage::sum(&[output, reasoning.filter(|_| !holds_reasoning)]),
        reasoning,
        cost: record["cost"].as_f64().filter(|cost| *cost > 0.0),
        ..Usage::default()
    };
    Some(usage).filter(usage::is_counted)
}

fn is_before_totals(session: &Value) -> bool {
    let version = session.text("version").unwrap_or_default();
    let is_development_build = version.starts_with("0.0.0");
    let is_early = ["0.", "1.0.", "1.1."]
        .iter()
        .any(|start| version.starts_with(start));
    is_early && !is_development_build
}

fn is_googles(message: &Value) -> bool {
    message
        .text("providerID")
        .is_some_and(|id| id.starts_with("google"))
}

/// When a message was created, in seconds since 1970.
pub fn time_of(message: &Value) -> Option<i64> {
    created(message).map(|time| time / 1000)
}

pub fn tool_call(
    id: Option<&str>,
    name: Option<&str>,
    state: &Value,
    project: Option<&str>,
) -> Block {
    let mut call = tools::call(id, name, &state["input"], project);
    call.mark = tools::guidance_kind(name).or(call.mark);
    call
}

/// A part of a type that is not known. One that holds nothing but its ids and times is no content.
pub fn unknown_part(role: Role, part: &Value) -> Option<Block> {
    const BOOKKEEPING: [&str; 4] = ["id", "sessionID", "messageID", "time"];
    let mut fields = part.as_object()?.clone();
    fields.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
    (fields.len() > 1).then(|| unknown_block(role, &fields.into()))
}

pub fn attachment(role: Role, file: &Value) -> Block {
    let data = file
        .first_of(&["data", "url", "uri"])
        .and_then(Value::as_str);
    if file
        .text("mime")
        .is_some_and(|mime| mime.starts_with("image/"))
    {
        return image_block(role, data);
    }
    let name = file.text("filename").or(file.text("name"));
    file_block(role, Category::User, name.unwrap_or("File"), data)
}

/// Of every session in `table`.
pub fn outlines(database: &Database, table: &str) -> database::Result<Vec<Outline>> {
    let rows = database.rows(&format!("select * from {table} where id is not null"), [])?;
    Ok(rows.iter().map(|row| outline(&session_info(row))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_in_the_output_once_whichever_version_wrote_it() {
        let output = |version: &str, total: Option<u64>| {
            let tokens = json!({"input": 100, "output": 30, "reasoning": 20, "total": total});
            let usage = usage_in(&json!({"tokens": tokens}), &json!({"version": version}));
            usage.unwrap().output.unwrap().0
        };
        assert_eq!(output("1.1.34", None), 30);
        assert_eq!(output("1.2.0", Some(130)), 30);
        assert_eq!(output("1.19.5", Some(150)), 50);
        assert_eq!(output("2.2.5", None), 50);
    }

    #[test]
    fn a_cost_of_zero_is_not_recorded() {
        let cost = |cost: f64| {
            usage_in(&json!({"tokens": {"input": 1}, "cost": cost}), &Value::Null)?.cost
        };
        assert_eq!([cost(0.0), cost(0.25)], [None, Some(0.25)]);
    }
}
