//! Reads a lesson's file into a thread for each of its sessions.

mod sessions;
mod steps;

use std::sync::Arc;

use ctxview_core::model::Thread;
use ctxview_readers::{Format, Outline, Reader, Skimmer, parse_record};
use serde_json::Value;

use self::sessions::SessionSpec;
use crate::file::{BlockNames, LessonFile, VERSION};
use crate::{Fault, migrate};

pub const FORMAT: Format = Format {
    name: "lesson",
    description: "a ctxview lesson",
    how_to_see_the_rest: "Start your agent with this command, with its own name in place of “claude”:",
    command_to_record: Some("claude"),
    recognises: |record| record.get("ctxview_lesson").is_some(),
    reader: |_| Box::<LessonReader>::default(),
    skimmer: Some(|_| Box::new(LessonSkimmer(vec![Outline::default()]))),
    ..Format::DEFAULTS
};

#[derive(Default)]
struct LessonReader(Vec<Thread>);

impl Reader for LessonReader {
    fn read(&mut self, record: Value, _line: u32) -> Result<(), String> {
        if let Some(version) = record["ctxview_lesson"]
            .as_u64()
            .filter(|version| *version > VERSION)
        {
            return Err(format!(
                "this lesson has format version {version} and this ctxview reads up to {VERSION}; install a newer ctxview"
            ));
        }
        self.0 = file_of(record)
            .and_then(|file| threads_of(&file))
            .map_err(|fault| format!("the lesson is damaged: {fault}"))?;
        Ok(())
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        let threads = self.0.iter();
        threads.map(|thread| (id_of(thread), thread)).collect()
    }
}

/// A lesson of any version up to ours, as our version spells it.
pub fn file_of(mut record: Value) -> Result<LessonFile, Fault> {
    let with_remedy = |fault| format!("{fault}; mend it as docs/lessons.md describes");
    migrate::lesson(&mut record).map_err(with_remedy)?;
    serde_path_to_error::deserialize(record).map_err(|error| with_remedy(error.to_string()))
}

/// None for a lesson's first session, and for a log.
pub fn id_of(thread: &Thread) -> Option<&str> {
    thread.lesson.as_ref()?.id.as_deref()
}

fn threads_of(file: &LessonFile) -> Result<Vec<Thread>, Fault> {
    let names = BlockNames::of(file)?;
    let sessions = SessionSpec::all_in(file)?;
    let steps = steps::read(file, &names, &sessions)?;
    let json = Arc::from(serde_json::to_string(file).unwrap_or_default());
    let thread_of = |session: &SessionSpec| session.thread(file, &json, &names, &sessions, &steps);
    sessions.iter().map(thread_of).collect()
}

struct LessonSkimmer(Vec<Outline>);

impl Skimmer for LessonSkimmer {
    fn skim(&mut self, record: &[u8], line: u32) {
        let mut reader = LessonReader::default();
        // A damaged lesson is still listed: opening it reports the fault.
        if parse_record(record).is_ok_and(|record| reader.read(record, line).is_ok()) {
            self.0 = reader.0.iter().filter_map(outline_of).collect();
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        self.0.clone()
    }
}

fn outline_of(thread: &Thread) -> Option<Outline> {
    let (title, lesson) = thread.title.clone().zip(thread.lesson.as_ref())?;
    Some(match &lesson.id {
        None => Outline {
            title: Some(title.clone()),
            key: Some(title),
            ..Outline::default()
        },
        Some(id) => Outline {
            id: Some(id.clone()),
            title: Some(format!("{title}: {}", lesson.name.as_ref()?)),
            parent_key: thread.is_sub_agent.then_some(title),
            ..Outline::default()
        },
    })
}
