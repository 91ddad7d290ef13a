//! Our own lesson format. `docs/lessons.md` describes it.

pub mod file;
mod frozen;
mod ids;
mod sessions;
mod steps;

use ctxview_core::model::Thread;
use serde_json::Value;

use self::file::LessonFile;
use self::ids::Ids;
use self::sessions::Script;
use crate::{Format, Outline, Reader, Skimmer, parse_record};

pub const VERSION: u64 = 1;

pub const FORMAT: Format = Format {
    name: "lesson",
    description: "a ctxview lesson",
    recognises: |record| record.get("ctxview_lesson").is_some(),
    reader: |_| Box::<LessonReader>::default(),
    skimmer: Some(|_| Box::<LessonReader>::default()),
    ..Format::DEFAULTS
};

/// The place of a fault and what it is, and then, after a semicolon, the remedy.
type Fault = String;

/// Each session with its id. The first has none.
#[derive(Default)]
struct LessonReader(Vec<(Option<String>, Thread)>);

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
        self.0 = serde_path_to_error::deserialize(record)
            .map_err(|error| format!("{error}; mend it as docs/lessons.md describes"))
            .and_then(|file| threads_of(&file))
            .map_err(|fault| format!("the lesson is damaged: {fault}"))?;
        Ok(())
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        let sessions = self.0.iter();
        sessions
            .map(|(id, thread)| (id.as_deref(), thread))
            .collect()
    }
}

impl Skimmer for LessonReader {
    fn skim(&mut self, record: &[u8], line: u32) {
        if let Ok(record) = parse_record(record) {
            // A damaged lesson is still listed: opening it reports the fault.
            let _ = self.read(record, line);
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        let Some(((_, first), others)) = self.0.split_first() else {
            return vec![Outline::default()];
        };
        let first_outline = Outline {
            title: first.title.clone(),
            key: first.title.clone(),
            ..Outline::default()
        };
        let other_outline = |(id, thread): &(Option<String>, Thread)| {
            let (title, lesson) = first.title.as_ref().zip(thread.lesson.as_ref())?;
            Some(Outline {
                id: id.clone(),
                title: Some(format!("{title}: {}", lesson.name.as_ref()?)),
                parent_key: lesson.is_sub_agent.then(|| title.clone()),
                ..Outline::default()
            })
        };
        let others = others.iter().filter_map(other_outline);
        [first_outline].into_iter().chain(others).collect()
    }
}

fn threads_of(file: &LessonFile) -> Result<Vec<(Option<String>, Thread)>, Fault> {
    let ids = Ids::of(file)?;
    let scripts = Script::all_in(file)?;
    let steps = steps::read(file, &ids, &scripts)?;
    let thread_of = |script: &Script| {
        let thread = script.thread(file, &ids, &scripts, &steps)?;
        Ok((script.id.map(str::to_owned), thread))
    };
    scripts.iter().map(thread_of).collect()
}
