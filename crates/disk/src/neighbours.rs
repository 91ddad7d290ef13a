//! The files in which a session's parent and sub-agents may be. Listing all of a harness's logs would take too long.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::discovery::is_skipped;

const MOST_FILES: usize = 2000;
/// How many days with sessions may lie between the start of a parent and of its sub-agent.
const MOST_DAYS_APART: usize = 3;

/// `path` is absolute, and is among them.
pub fn files_beside(path: &Path, format: &str) -> Vec<PathBuf> {
    let folder = path.parent().unwrap_or(path);
    let mut files = match format {
        "claude-code" => beside_claude_code(path, folder),
        "codex" => days_around(folder)
            .iter()
            .flat_map(|day| logs_in(day, 1))
            .collect(),
        // A sub-agent is in a folder of its parent's, inside `chats`.
        "gemini-cli" => logs_in(
            path.ancestors()
                .take(3)
                .find(|above| above.ends_with("chats"))
                .unwrap_or(folder),
            2,
        ),
        // An export, or the store from before the database, has a file for each session.
        "opencode" | "opencode2" if has_extension(path, &["json"]) => logs_in(folder, 1),
        _ => Vec::new(),
    };
    files.push(path.to_owned());
    files
}

/// Sub-agents are in `SESSION/subagents` or, in older versions, beside the sessions.
fn beside_claude_code(path: &Path, folder: &Path) -> Vec<PathBuf> {
    let is_agent = |file: &Path| {
        file.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("agent-"))
    };
    let agents = path
        .ancestors()
        .take(4)
        .find(|above| above.ends_with("subagents"));
    let own_folder = agents
        .and_then(Path::parent)
        .map_or(path.with_extension(""), Path::to_owned);
    let mut files = logs_in(&own_folder.join("subagents"), 3);
    match agents {
        Some(_) => files.push(own_folder.with_added_extension("jsonl")),
        None => files.extend(
            logs_in(folder, 1)
                .into_iter()
                .filter(|file| is_agent(path) || is_agent(file)),
        ),
    }
    files
}

/// The folders of the days around this one, where logs are filed by year, month and day.
fn days_around(day: &Path) -> Vec<PathBuf> {
    let is_number = |name: &std::ffi::OsStr| {
        name.to_str()
            .is_some_and(|name| name.parse::<u16>().is_ok())
    };
    let is_dated = day.iter().rev().take(3).all(is_number);
    let Some(root) = day.ancestors().nth(3).filter(|_| is_dated) else {
        return vec![day.to_owned()];
    };
    let days = WalkDir::new(root)
        .min_depth(3)
        .max_depth(3)
        .sort_by_file_name();
    let days: Vec<_> = days
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .collect();
    let at = days.iter().position(|other| other == day).unwrap_or(0);
    let around = days.into_iter().take(at + 1 + MOST_DAYS_APART);
    around.skip(at.saturating_sub(MOST_DAYS_APART)).collect()
}

fn logs_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(depth)
        .into_iter();
    entries
        .filter_entry(|entry| !is_skipped(entry.file_name().as_ref()))
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|file| has_extension(file, &["jsonl", "json", "zst", "gz"]) && file.is_file())
        .take(MOST_FILES)
        .collect()
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own == *extension))
}
