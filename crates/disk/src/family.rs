//! A session's parent and sub-agents, wherever their harness keeps them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use ctxview_core::Analysis;
use ctxview_core::mask::Mask;
use ctxview_core::model::Thread;
use ctxview_core::model_table::ModelTable;
use ctxview_views::Agents;

use crate::discovery::neighbours;
use crate::stamp::Stamp;
use crate::{Library, Session, SessionEntry, ThreadRef};

/// Each is read and counted whole. Any more are only counted as left out.
const MOST_CHILDREN: usize = 60;

/// A snapshot, read and counted whole. It does not depend on the call, so keep it until it is stale.
pub struct AgentFamily {
    pub parent: Relative,
    pub children: Vec<Relative>,
    left_out: usize,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

pub struct Relative {
    /// For [`ThreadRef::parse`].
    pub reference: String,
    pub analysis: Analysis,
}

/// The parent, unless that is the session itself, and the parent's sub-agents.
type Kin = (Option<ThreadRef>, Vec<ThreadRef>);

impl AgentFamily {
    /// The session with its sub-agents or, if it is one and has none, its parent with the parent's.
    pub fn of(session: &Session, models: &Arc<ModelTable>) -> Self {
        let (parent, mut children) = match session.thread().lesson {
            Some(_) => kin_in_lesson(session),
            None => kin_on_disk(session),
        };
        let left_out = children.len().saturating_sub(MOST_CHILDREN);
        children.truncate(MOST_CHILDREN);

        let mut files = session.files();
        files.extend(
            parent
                .iter()
                .chain(&children)
                .map(|relative| relative.path.clone()),
        );
        files.sort();
        files.dedup();
        let stamps = files
            .into_iter()
            .map(|path| (path.clone(), Stamp::at(&path)))
            .collect();
        let open = |reference| {
            Some(Relative::of(
                &reference,
                session.copy_of(&reference).ok()?,
                models,
            ))
        };
        Self {
            parent: parent.and_then(open).unwrap_or_else(|| {
                Relative::of(session.reference(), session.thread().clone(), models)
            }),
            children: children.into_iter().filter_map(open).collect(),
            left_out,
            stamps,
        }
    }

    /// Whether one of its files has changed since.
    pub fn is_stale(&self) -> bool {
        self.stamps
            .iter()
            .any(|(path, stamp)| Stamp::at(path) != *stamp)
    }

    pub fn agents(&self, mask: &Mask) -> Option<Agents> {
        let child = |child: &Relative| (child.reference.clone(), child.analysis.clone());
        let parent = self.parent.analysis.masked(mask);
        let mut agents =
            Agents::of(&parent.with_sub_agents(self.children.iter().map(child).collect()))?;
        agents.more += self.left_out;
        Some(agents)
    }
}

impl Relative {
    pub(crate) fn of(reference: &ThreadRef, thread: Thread, models: &Arc<ModelTable>) -> Self {
        Self {
            reference: reference.to_string(),
            analysis: Analysis::of(&thread, models),
        }
    }
}

/// A lesson's sub-agents all belong to its first session.
fn kin_in_lesson(session: &Session) -> Kin {
    let is_sub_agent = |thread: &Thread| {
        thread
            .lesson
            .as_ref()
            .is_some_and(|lesson| lesson.is_sub_agent)
    };
    let own = session.reference().absolute();
    if own.id.is_some() && !is_sub_agent(session.thread()) {
        return Kin::default();
    }
    let reference = |id: Option<&str>| ThreadRef {
        path: own.path.clone(),
        id: id.map(str::to_owned),
    };
    let children = session
        .threads()
        .into_iter()
        .filter(|(_, thread)| is_sub_agent(thread));
    (
        Some(reference(None)),
        children.map(|(id, _)| reference(id)).collect(),
    )
}

/// The session's main agent. A lesson's sessions all count as one.
pub(crate) fn root_of(session: &Session) -> ThreadRef {
    let own = session.key();
    if session.thread().lesson.is_some() {
        return ThreadRef { id: None, ..own };
    }
    let entries = entries_beside(session);
    ThreadRef::parse(root_among(&parents_in(&entries), &own.to_string()))
}

/// The other threads under the session's main agent, or in its lesson.
pub(crate) fn relatives_of(session: &Session) -> Vec<ThreadRef> {
    let own = session.key();
    let mut relatives: Vec<_> = if session.thread().lesson.is_some() {
        let reference = |(id, _): (Option<&str>, _)| ThreadRef {
            path: own.path.clone(),
            id: id.map(str::to_owned),
        };
        session.threads().into_iter().map(reference).collect()
    } else {
        let (entries, own) = (entries_beside(session), own.to_string());
        let parents = parents_in(&entries);
        let root = root_among(&parents, &own);
        let references = entries.iter().map(|entry| entry.reference.as_str());
        let related = references.filter(|reference| root_among(&parents, reference) == root);
        related.map(ThreadRef::parse).collect()
    };
    relatives.retain(|relative| *relative != own);
    relatives
}

fn parents_in(entries: &[SessionEntry]) -> HashMap<&str, &str> {
    let links = entries.iter();
    links
        .filter_map(|it| Some((it.reference.as_str(), it.parent.as_deref()?)))
        .collect()
}

fn root_among<'a>(parents: &HashMap<&str, &'a str>, reference: &'a str) -> &'a str {
    // A damaged log could name itself as its parent.
    const DEEPEST: usize = 8;
    let parent_of = |child: &&str| parents.get(child).copied();
    let line = std::iter::successors(Some(reference), parent_of);
    line.take(DEEPEST).last().unwrap_or(reference)
}

/// The threads among which the session's parent and sub-agents are, oldest first.
fn entries_beside(session: &Session) -> Vec<SessionEntry> {
    let mut library = Library::default();
    if let Some(reading) = session.reading() {
        library.scan(&neighbours(&session.key().path, reading.format));
    }
    let mut entries = library.listing().sessions;
    entries.sort_by_key(|entry| entry.updated);
    entries
}

fn kin_on_disk(session: &Session) -> Kin {
    let (entries, own) = (entries_beside(session), session.key().to_string());
    let children_of = |parent: &str| {
        let is_child = |entry: &&SessionEntry| entry.parent.as_deref() == Some(parent);
        let children = entries.iter().filter(is_child);
        children
            .map(|entry| ThreadRef::parse(&entry.reference))
            .collect::<Vec<_>>()
    };
    let entry = entries.iter().find(|entry| entry.reference == own);
    match (
        entry.and_then(|entry| entry.parent.as_deref()),
        children_of(&own),
    ) {
        (Some(parent), children) if children.is_empty() => {
            (Some(ThreadRef::parse(parent)), children_of(parent))
        }
        (_, children) => (None, children),
    }
}
