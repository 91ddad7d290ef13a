//! A thread's parent and sub-agents, wherever their harness keeps them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use ctxview_core::Analysis;
use ctxview_core::model::Thread;

use crate::log::{Log, ThreadRef};

/// Each is read and counted whole. Any more are only counted as left out.
const MOST_SUB_AGENTS: usize = 60;
/// A damaged log could name itself as its parent.
const MOST_ANCESTORS: usize = 8;

/// A parent with its sub-agents, read and counted whole. Keep it until it is stale.
pub(crate) struct Relatives {
    pub parent: Analysis,
    pub left_out: usize,
    versions: BTreeMap<PathBuf, Option<u64>>,
}

impl Relatives {
    /// `own` is the analysis of the log's open thread.
    pub fn of(log: &Log, own: &Analysis) -> Self {
        let (parent, mut sub_agents) = parent_and_sub_agents(log);
        let left_out = sub_agents.len().saturating_sub(MOST_SUB_AGENTS);
        sub_agents.truncate(MOST_SUB_AGENTS);

        let paths = sub_agents.iter().chain([&parent]).map(|it| it.path.clone());
        let with_version = |path: PathBuf| (path.clone(), log.host.version(&path));
        let versions = paths.map(with_version).collect();
        let read = |reference: &ThreadRef| {
            let thread = log.other_thread(reference).ok()?;
            Some(Analysis::of(&thread, own.models()))
        };
        let named = |reference: &ThreadRef| Some((reference.to_string(), read(reference)?));
        let parent = (parent != log.key()).then(|| read(&parent)).flatten();
        let sub_agents = sub_agents.iter().filter_map(named).collect();
        Self {
            parent: parent.as_ref().unwrap_or(own).with_sub_agents(sub_agents),
            left_out,
            versions,
        }
    }

    pub fn is_stale(&self, log: &Log) -> bool {
        let mut versions = self.versions.iter();
        versions.any(|(path, version)| log.host.version(path) != *version)
    }
}

/// The open thread and its sub-agents or, if it is a sub-agent without any, its parent and the parent's.
pub fn parent_and_sub_agents(log: &Log) -> (ThreadRef, Vec<ThreadRef>) {
    let (own, links) = (log.key(), links(log));
    let sub_agents_of = |parent: &ThreadRef| {
        let links = links.iter().filter(|(_, other)| other == parent);
        links.map(|(child, _)| child.clone()).collect::<Vec<_>>()
    };
    let parent = links.iter().find(|(child, _)| *child == own);
    match (parent, sub_agents_of(&own)) {
        (Some((_, parent)), none) if none.is_empty() => (parent.clone(), sub_agents_of(parent)),
        (_, sub_agents) => (own, sub_agents),
    }
}

/// The session's main agent. A lesson's sessions all count as one.
pub fn root(log: &Log) -> ThreadRef {
    match log.thread().lesson {
        Some(_) => log.key().with_id(None),
        None => root_among(&links(log).into_iter().collect(), &log.key()).clone(),
    }
}

/// The other threads under the session's main agent, or in its lesson.
pub(crate) fn others(log: &Log) -> Vec<ThreadRef> {
    let own = log.key();
    let mut all: Vec<_> = if log.thread().lesson.is_some() {
        let threads = log.threads().into_iter();
        threads.map(|(id, _)| own.with_id(id)).collect()
    } else {
        let parents = links(log).into_iter().collect();
        let root = root_among(&parents, &own);
        let listed = log.threads_beside().iter().map(|it| &it.reference);
        let related = listed.filter(|reference| root_among(&parents, reference) == root);
        related.cloned().collect()
    };
    all.retain(|reference| *reference != own);
    all
}

/// Each sub-agent with its parent, oldest first. A lesson's all belong to its first session.
fn links(log: &Log) -> Vec<(ThreadRef, ThreadRef)> {
    if log.thread().lesson.is_none() {
        let listed = log.threads_beside().iter();
        return listed
            .filter_map(|it| Some((it.reference.clone(), it.parent.clone()?)))
            .collect();
    }
    let is_sub_agent = |thread: &Thread| thread.lesson.as_ref().is_some_and(|it| it.is_sub_agent);
    let (own, threads) = (log.key(), log.threads().into_iter());
    threads
        .filter(|(_, thread)| is_sub_agent(thread))
        .map(|(id, _)| (own.with_id(id), own.with_id(None)))
        .collect()
}

fn root_among<'a>(
    parents: &'a HashMap<ThreadRef, ThreadRef>,
    reference: &'a ThreadRef,
) -> &'a ThreadRef {
    let ancestors = std::iter::successors(Some(reference), |child| parents.get(child));
    ancestors.take(MOST_ANCESTORS).last().unwrap_or(reference)
}
