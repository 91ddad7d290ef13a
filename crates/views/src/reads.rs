//! Which file a tool call reads, and how much of it.

use ctxview_core::model::Block;
use ctxview_evict::access::{Action, access_of, from_home, relative};
use serde_json::Value;

use crate::file_text::FileText;

const START_KEYS: [&str; 4] = ["offset", "start_line", "startLine", "start"];
const LENGTH_KEYS: [&str; 5] = ["limit", "end_line", "endLine", "end", "max_lines"];

/// The path that a call reads, spelled as the names of instruction files are.
pub(crate) fn file_read_by(call: &Block, project: Option<&str>) -> Option<String> {
    let access = access_of(call, project).filter(|access| access.action == Action::Read)?;
    Some(short_path(access.files.first()?, project))
}

/// One spelling for a path: from the project if it lies there, or else from the home folder.
pub(crate) fn short_path(path: &str, project: Option<&str>) -> String {
    let path = from_home(&relative(path, project));
    relative(&path, project.map(from_home).as_deref())
}

/// Whether `result` is all of the file. Asking for the first 200 lines of 50 gets all of it too.
pub(crate) fn is_whole(call: &Block, result: &FileText) -> bool {
    let most = most_lines(call).filter(|_| !result.is_notice() && !result.is_partial());
    most.is_some_and(|most| (result.length() as u64) < most)
}

/// How many lines from the first a read asks for. None for any other part.
fn most_lines(call: &Block) -> Option<u64> {
    let arguments: Value = serde_json::from_str(&call.text).ok()?;
    let command = ["command", "cmd"]
        .iter()
        .find_map(|key| match &arguments[key] {
            Value::Array(words) => words.last()?.as_str(),
            other => other.as_str(),
        });
    if let Some(command) = command.filter(|command| command.contains(' ')) {
        return most_lines_printed(command);
    }
    let number = |keys: &[&str], in_range: usize| {
        let named = keys.iter().find_map(|key| arguments[key].as_i64());
        named.or(arguments["view_range"][in_range].as_i64())
    };
    let starts_at_top = number(&START_KEYS, 0).is_none_or(|start| (0..=1).contains(&start));
    let length = number(&LENGTH_KEYS, 1).and_then(|length| u64::try_from(length).ok());
    starts_at_top.then_some(length.unwrap_or(u64::MAX))
}

fn most_lines_printed(command: &str) -> Option<u64> {
    let words: Vec<_> = command.split_whitespace().collect();
    match words[..] {
        ["cat" | "nl", _] | ["cat", "-n", _] | ["nl", "-ba", _] => Some(u64::MAX),
        ["head", "-n", lines, _] => lines.parse().ok(),
        ["sed", "-n", range, _] => {
            let range = range.trim_matches(['\'', '"']);
            range.strip_prefix("1,")?.strip_suffix('p')?.parse().ok()
        }
        _ => None,
    }
}
