//! The list of threads as both programs show it.

use std::collections::HashMap;
use std::path::Path;
use std::time::UNIX_EPOCH;

use ctxview_readers::{Format, Outline};
use ctxview_session::ThreadRef;
use serde::Serialize;
use ts_rs::TS;

use crate::ReadError;
use crate::system::Stamp;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SessionEntry {
    #[serde(rename = "ref")]
    pub reference: String,
    pub format: &'static str,
    pub title: String,
    /// The ref of the thread that spawned a sub-agent.
    pub parent: Option<String>,
    /// True even while its parent is not listed.
    #[serde(skip)]
    pub is_sub_agent: bool,
    /// Whether it only makes requests beside its parent's conversation, such as for a title.
    pub is_beside: bool,
    /// The folder that the agent worked in, or else the file's own.
    pub project: String,
    /// In seconds since 1970.
    pub updated: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FileProblem {
    pub path: String,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Listing {
    /// Newest first.
    pub sessions: Vec<SessionEntry>,
    pub problems: Vec<FileProblem>,
}

impl Listing {
    pub(crate) fn sort(&mut self) {
        self.sessions
            .sort_by_key(|session| std::cmp::Reverse(session.updated));
    }
}

pub fn problem(path: &Path, error: &ReadError) -> FileProblem {
    FileProblem {
        path: path.display().to_string(),
        message: error.to_string(),
    }
}

pub fn entry(
    path: &Path,
    stamp: Option<Stamp>,
    format: &Format,
    outline: &Outline,
) -> SessionEntry {
    let modified = stamp.and_then(|stamp| stamp.modified?.duration_since(UNIX_EPOCH).ok());
    let folder = || path.parent().unwrap_or(path).display().to_string();
    SessionEntry {
        reference: ThreadRef {
            path: path.to_owned(),
            id: outline.id.clone(),
        }
        .to_string(),
        format: outline.format.unwrap_or(format.name),
        title: outline
            .title
            .clone()
            .unwrap_or_else(|| path.file_name().unwrap_or_default().display().to_string()),
        parent: None,
        is_sub_agent: outline.parent_key.is_some(),
        is_beside: outline.is_beside,
        project: outline.project.clone().unwrap_or_else(folder),
        updated: outline
            .updated
            .or(modified.map(|since| since.as_secs() as i64))
            .unwrap_or(0),
    }
}

/// Each outline comes with its file's format.
/// Where copies of a session share a key, the parent is the one whose path is nearest.
pub fn link_parents(sessions: &mut [SessionEntry], outlines: &[(&str, Outline)]) {
    let mut by_key: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
    let mut by_child: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
    for (index, &(format, ref outline)) in outlines.iter().enumerate() {
        outline
            .key
            .iter()
            .for_each(|key| by_key.entry((format, key)).or_default().push(index));
        outline
            .child_keys
            .iter()
            .for_each(|key| by_child.entry((format, key)).or_default().push(index));
    }
    for (index, &(format, ref outline)) in outlines.iter().enumerate() {
        let own = &sessions[index];
        let spawners = outline
            .key
            .as_deref()
            .and_then(|key| by_child.get(&(format, key)));
        let owners = outline
            .parent_key
            .as_deref()
            .and_then(|key| by_key.get(&(format, key)));
        let shared_path = |other: &&str| {
            other
                .bytes()
                .zip(own.reference.bytes())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let others = spawners
            .or(owners)
            .into_iter()
            .flatten()
            .filter(|other| **other != index);
        let parent = others
            .map(|other| sessions[*other].reference.as_str())
            .max_by_key(shared_path);
        sessions[index].parent = parent.map(str::to_owned);
        sessions[index].is_sub_agent |= sessions[index].parent.is_some();
    }
}
