//! A thread's parent and sub-agents, wherever their harness keeps them.

use std::collections::HashMap;

use ctxview_core::Analysis;

use crate::log::{Log, ThreadRef};

/// Each is read and counted whole. Any more are only counted as left out.
const MOST_SUB_AGENTS: usize = 1000;
/// A damaged log could name itself as its parent.
const MOST_ANCESTORS: usize = 8;

/// The threads that were read for the open one's family, each with its file's version.
#[derive(Default)]
pub(crate) struct Relatives {
    known: HashMap<ThreadRef, (Option<u64>, Analysis)>,
}

/// A parent with all below it.
pub(crate) struct Kin {
    pub reference: ThreadRef,
    pub parent: Analysis,
    pub left_out: usize,
}

/// One walk down from a parent.
struct Walk<'a> {
    log: &'a Log,
    own: &'a Analysis,
    children: HashMap<ThreadRef, Vec<ThreadRef>>,
    earlier: Relatives,
    read: Relatives,
    left_out: usize,
}

impl Relatives {
    /// `own` is the analysis of the log's open thread. Only the files that have changed are read again.
    pub fn gather(&mut self, log: &Log, own: &Analysis) -> Option<Kin> {
        let mut walk = Walk {
            log,
            own,
            children: HashMap::new(),
            earlier: std::mem::take(self),
            read: Self::default(),
            left_out: 0,
        };
        for (child, parent) in links(log) {
            walk.children.entry(parent).or_default().push(child);
        }
        let (reference, _) = parent_and_sub_agents(log);
        let parent = walk.with_sub_agents(&reference);
        *self = walk.read;
        Some(Kin {
            reference,
            parent: parent?,
            left_out: walk.left_out,
        })
    }

    /// Threads in the log's own file come from its reading, which may be behind the file's version.
    pub fn forget_those_in(&mut self, log: &Log) {
        let path = log.key().path;
        self.known.retain(|reference, _| reference.path != path);
    }

    pub fn is_stale(&self, log: &Log) -> bool {
        let mut known = self.known.iter();
        known.any(|(reference, (version, _))| log.host.version(&reference.path) != *version)
    }
}

impl Walk<'_> {
    fn with_sub_agents(&mut self, reference: &ThreadRef) -> Option<Analysis> {
        let analysis = self.analysis_of(reference)?;
        let mut sub_agents = Vec::new();
        // Taking the children out ends a walk among threads that name each other as parents.
        for child in self.children.remove(reference).unwrap_or_default() {
            let has_room = self.read.known.len() < MOST_SUB_AGENTS;
            match has_room.then(|| self.with_sub_agents(&child)).flatten() {
                Some(agent) => sub_agents.push((child.to_string(), agent)),
                None => self.left_out += 1,
            }
        }
        Some(analysis.with_sub_agents(sub_agents))
    }

    fn analysis_of(&mut self, reference: &ThreadRef) -> Option<Analysis> {
        if *reference == self.log.key() {
            return Some(self.own.clone());
        }
        let version = self.log.host.version(&reference.path);
        let analysis = match self.earlier.known.remove(reference) {
            Some((known, analysis)) if known == version => analysis,
            _ => Analysis::of(&self.log.other_thread(reference).ok()?, self.own.models()),
        };
        self.read
            .known
            .insert(reference.clone(), (version, analysis.clone()));
        Some(analysis)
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
    let (own, threads) = (log.key(), log.threads().into_iter());
    threads
        .filter(|(id, thread)| id.is_some() && thread.is_sub_agent)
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
