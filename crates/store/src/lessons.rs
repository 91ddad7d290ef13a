//! The lessons that are built into the programs. Their refs are `lesson:NAME`.

use serde::Serialize;
use ts_rs::TS;

use crate::{Session, ThreadRef};

const BUNDLED: &[(&str, &str)] = &[(
    "lesson:fix-the-bug",
    include_str!("../../../captures/fix-the-bug.json"),
)];

#[derive(Clone, Debug, Serialize, TS)]
pub struct LessonEntry {
    #[serde(rename = "ref")]
    pub reference: String,
    pub title: String,
    pub description: String,
    pub calls: usize,
}

pub(crate) fn find(reference: &ThreadRef) -> Option<&'static str> {
    BUNDLED
        .iter()
        .find(|(name, _)| reference.path.as_os_str() == *name)
        .map(|(_, text)| *text)
}

pub fn all() -> Vec<LessonEntry> {
    let entry = |(name, _): &(&str, &str)| {
        let session = Session::open(ThreadRef::parse(name)).ok()?;
        let thread = session.thread();
        Some(LessonEntry {
            reference: (*name).to_owned(),
            title: thread.title.clone()?,
            description: thread.lesson.as_ref()?.description.clone()?,
            calls: thread.calls().len(),
        })
    };
    BUNDLED.iter().filter_map(entry).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_bundled_lesson_opens() {
        assert_eq!(super::all().len(), super::BUNDLED.len());
    }
}
