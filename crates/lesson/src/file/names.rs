//! The author's names for a lesson's blocks, and the steps that use them.

use std::collections::HashMap;

use ctxview_core::model::{BlockId, Thread};
use serde::Deserialize;

use super::{BlockEntry, FIRST_SESSION, LessonFile, StepEntry};
use crate::Fault;
use crate::step::Step;
use crate::task::Assignment;

/// The names in one list of blocks.
#[derive(Default)]
pub struct Ids {
    names: Vec<String>,
    by_name: HashMap<String, BlockId>,
}

impl Ids {
    fn of(names: Vec<String>) -> Result<Self, Fault> {
        let mut by_name = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            if by_name.insert(name.clone(), BlockId::at(index)).is_some() {
                return Err(format!("two blocks have the id `{name}`; rename one"));
            }
        }
        Ok(Self { names, by_name })
    }

    pub fn get(&self, name: &str) -> Option<BlockId> {
        self.by_name.get(name).copied()
    }

    pub fn name(&self, id: BlockId) -> Option<String> {
        self.names.get(id.index()).cloned()
    }

    /// In the order of the blocks.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn one(&self, name: &str, place: &str) -> Result<BlockId, Fault> {
        self.get(name).ok_or_else(|| {
            format!("{place} names `{name}`, which is no block's id; correct it, or add the block")
        })
    }

    pub(crate) fn all(
        &self,
        names: &[impl AsRef<str>],
        place: &str,
    ) -> Result<Vec<BlockId>, Fault> {
        let one = |name| self.one(name, place);
        names.iter().map(AsRef::as_ref).map(one).collect()
    }
}

/// The names of all of a lesson's blocks. Sessions that share their blocks also share the ids.
#[derive(Default)]
pub struct BlockNames {
    shared: Ids,
    /// By session.
    own: HashMap<String, Ids>,
}

impl BlockNames {
    pub(crate) fn of(file: &LessonFile) -> Result<Self, Fault> {
        let names = |blocks: &[BlockEntry]| blocks.iter().map(|it| it.id.clone()).collect();
        let sessions = file.sessions.iter();
        let own = sessions.filter_map(|it| Some((it.id.clone(), names(it.blocks.as_ref()?))));
        Self::of_lists(names(&file.blocks), own)
    }

    fn of_lists(
        shared: Vec<String>,
        own: impl Iterator<Item = (String, Vec<String>)>,
    ) -> Result<Self, Fault> {
        let own = own.map(|(session, names)| Ok((session, Ids::of(names)?)));
        Ok(Self {
            shared: Ids::of(shared)?,
            own: own.collect::<Result<_, Fault>>()?,
        })
    }

    /// None is the first session.
    pub fn in_session(&self, session: Option<&str>) -> &Ids {
        let own = self.own.get(session.unwrap_or(FIRST_SESSION));
        own.unwrap_or(&self.shared)
    }

    pub(crate) fn has_own_blocks(&self, session: Option<&str>) -> bool {
        session.is_some_and(|session| self.own.contains_key(session))
    }
}

/// What a lesson's author wrote beside its sessions. A log has none of it.
#[derive(Default)]
pub struct WrittenSteps {
    /// With their placeholders.
    pub steps: Vec<Step>,
    pub assignment: Option<Assignment>,
    pub names: BlockNames,
}

/// The part of a lesson's file that its steps need, which is much quicker to parse than the whole.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StepsOnly {
    assignment: Option<Assignment>,
    blocks: Vec<BlockName>,
    sessions: Vec<SessionBlocks>,
    steps: Vec<StepEntry>,
}

#[derive(Deserialize)]
struct SessionBlocks {
    id: String,
    blocks: Option<Vec<BlockName>>,
}

#[derive(Deserialize)]
struct BlockName {
    id: String,
}

impl WrittenSteps {
    /// The file was checked when it was read, so this cannot fail.
    pub fn of(thread: &Thread) -> Self {
        let lesson = thread.lesson.as_ref();
        let parsed = lesson.and_then(|lesson| serde_json::from_str(&lesson.file).ok());
        let file: StepsOnly = parsed.unwrap_or_default();
        let list = |blocks: Vec<BlockName>| blocks.into_iter().map(|it| it.id).collect();
        let sessions = file.sessions.into_iter();
        let own = sessions.filter_map(|it| Some((it.id, list(it.blocks?))));
        let names = BlockNames::of_lists(list(file.blocks), own).unwrap_or_default();
        let step =
            |entry: &StepEntry| entry.to_step(names.in_session(entry.session.as_deref()), "");
        Self {
            steps: file.steps.iter().flat_map(step).collect(),
            assignment: file.assignment,
            names,
        }
    }
}
