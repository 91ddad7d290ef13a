//! A saved lesson whose title and steps were changed in the window. All else in its file stays.

use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{BlockId, Step};
use ctxview_disk::{Session, Source, lessons};
use serde::Serialize;
use ts_rs::TS;

use super::steps::entry_in_place;
use super::{Frozen, Plan};
use crate::Error;

/// What the author of an open lesson goes on from.
#[derive(Debug, Serialize, TS)]
pub struct LessonStart {
    pub title: String,
    /// Their figures are still in braces.
    pub steps: Vec<Step>,
    /// How many its first session has.
    pub calls: usize,
    /// The lesson's file. Null for a bundled one.
    pub path: Option<String>,
}

impl LessonStart {
    /// None for a real session.
    pub fn of(session: &Session) -> Option<Self> {
        let (_, first) = *session.threads().first()?;
        let path = session.is_live().then(|| session.key().path);
        Some(Self {
            title: first.title.clone().unwrap_or_default(),
            steps: first.lesson.as_ref()?.steps.clone(),
            calls: first.calls().len(),
            path: path.map(|path| path.display().to_string()),
        })
    }
}

pub fn with_steps(source: Source, plan: &Plan, steps: &[Step]) -> Result<Frozen, Error> {
    let mut file = lessons::file_of(source.session)?;
    let name = |id: BlockId| Some(file.blocks.get(id.index())?.id.clone());
    file.steps = steps
        .iter()
        .map(|step| entry_in_place(step, name))
        .collect();
    if let Some(title) = plan.title.as_ref().filter(|title| !title.trim().is_empty()) {
        file.title = title.trim().to_owned();
    }
    file.window = source.analysis.declared_window().or(file.window);
    Frozen::of(&file, source.analysis.models())
}

/// Whether masking would change none of its words.
pub fn is_left_whole(lesson: &Frozen, mask: &Mask) -> bool {
    mask.privacy() == Privacy::Full && mask.spans(&lesson.text).is_empty()
}
