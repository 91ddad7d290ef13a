//! The words that a file holds, under headings.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use ctxview_core::model::Block;
use ctxview_lesson::{Frozen, Step};
use serde_json::Value;

#[derive(Default)]
pub struct Words {
    pub passages: Vec<Passage>,
    /// The texts that the passages were made from, before masking.
    pub originals: Vec<Arc<str>>,
}

pub struct Passage {
    /// Our own words. All that comes from the session is in `text`.
    pub heading: String,
    pub text: String,
}

impl Words {
    /// Read back from the lesson itself, so that a review shows what the file holds.
    pub fn of_lesson(lesson: &Frozen) -> Self {
        let mut words = Self {
            passages: Vec::new(),
            originals: lesson.originals.clone(),
        };
        let title = lesson
            .reading
            .thread(None)
            .and_then(|it| it.title.as_deref());
        words.add("Title", title.unwrap_or_default());
        for (number, step) in (1..).zip(&lesson.steps) {
            words.add_step(number, step);
        }
        // A lesson's sessions share their blocks, and a text may stand in many.
        let mut seen = HashSet::new();
        for (_, thread) in lesson.reading.threads() {
            for block in thread.blocks() {
                let text = text_of(block);
                if seen.insert(text.clone()) {
                    words.add(&heading_of(block), &text);
                }
            }
            words.add_models(thread.calls().iter().filter_map(|it| it.model.as_deref()));
            if let Some(own) = &thread.lesson {
                let about = [&own.name, &own.description].into_iter().flatten();
                let lines = about.chain(&own.unsent_files).chain(&own.log);
                words.add(
                    "About the lesson",
                    &Vec::from_iter(lines.cloned()).join("\n"),
                );
            }
        }
        words
    }

    pub fn add(&mut self, heading: &str, text: &str) {
        if !text.trim().is_empty() {
            self.passages.push(Passage {
                heading: heading.to_owned(),
                text: text.trim_end().to_owned(),
            });
        }
    }

    pub fn add_original(&mut self, text: &str) {
        self.originals.push(text.into());
    }

    pub fn append(&mut self, other: Self) {
        self.passages.extend(other.passages);
        self.originals.extend(other.originals);
    }

    pub fn add_step(&mut self, number: usize, step: &Step) {
        let said = Step {
            tasks: Vec::new(),
            ..step.clone()
        };
        let phrases = step.state.find.iter().map(String::as_str);
        let lines: Vec<_> = said.texts().chain(phrases).collect();
        self.add(&format!("Step {number}"), &lines.join("\n"));
        for task in &step.tasks {
            let asked = [&task.text].into_iter().chain(&task.choices).cloned();
            self.add(
                &format!("Step {number}, a question"),
                &Vec::from_iter(asked).join("\n"),
            );
            self.add("Its key, in your copy only", &task.answer);
            self.add("What it shows once it is locked", &task.shows);
        }
    }

    pub fn add_models(&mut self, models: impl Iterator<Item: Into<String>>) {
        let distinct: BTreeSet<String> = models.map(Into::into).collect();
        self.add("Models", &Vec::from_iter(distinct).join("\n"));
    }
}

pub fn heading_of(block: &Block) -> String {
    format!("{}: {}", block.role.key(), block.category.noun())
}

/// A line with the block's name and subject, and then its text.
fn text_of(block: &Block) -> String {
    let source = block.provenance.as_ref().and_then(|it| it.source.as_ref());
    let labels = [
        block.name.as_ref(),
        block.subject.as_ref(),
        block.cause.as_ref(),
        source,
    ];
    let labels: Vec<_> = labels.into_iter().flatten().map(String::as_str).collect();
    let text = arguments_of(&block.text).unwrap_or_else(|| block.text.to_string());
    [labels.join(" · "), text]
        .join("\n")
        .trim_start_matches('\n')
        .to_owned()
}

/// A tool's arguments, one to a line and without JSON's escapes.
fn arguments_of(text: &str) -> Option<String> {
    let Value::Object(arguments) = serde_json::from_str(text).ok()? else {
        return None;
    };
    let line = |(name, value): (String, Value)| match value {
        Value::String(text) => format!("{name}: {text}"),
        other => format!("{name}: {other}"),
    };
    Some(Vec::from_iter(arguments.into_iter().map(line)).join("\n"))
}
