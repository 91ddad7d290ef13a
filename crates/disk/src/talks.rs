//! Opens a talk, and tells whether each of its parts can be shown.

use std::path::Path;

use ctxview_lesson::talk::{EXTENSION, Talk, TalkPart};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::system::{is_file, is_folder};
use crate::user_folders::expand;
use crate::{open_log, parse_ref, start_of};

const LARGEST_FILE: u64 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct CheckedPart {
    /// Only a lesson's may be shown to a room.
    pub title: String,
    pub is_lesson: bool,
    /// How many steps a lesson has, or how many calls a session.
    pub length: usize,
    /// Why it cannot be shown. It may name a path.
    pub problem: Option<String>,
}

/// By its name, or else by its first field.
pub fn is_talk(path: &Path) -> bool {
    let starts_like_one = |start: String| {
        start
            .trim_start()
            .trim_start_matches('{')
            .trim_start()
            .starts_with("\"ctxview_talk\"")
    };
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
        || is_file(path) && start_of(path, 64).is_ok_and(starts_like_one)
}

/// A relative path in the file starts at the file's folder.
pub fn open(path: &Path) -> Result<Talk, String> {
    let named = |cause: String| format!("{} cannot be opened: {cause}.", path.display());
    let text = start_of(path, LARGEST_FILE).map_err(|error| named(error.to_string()))?;
    let folder = path.parent().unwrap_or(path);
    let resolve = |own: &str| folder.join(expand(own.as_ref())).display().to_string();
    Ok(Talk::parse(&text).map_err(named)?.with_paths(resolve))
}

/// What lies in the file's folder gets a relative path, so that the folder can be moved.
pub fn as_saved_at(talk: Talk, path: &Path) -> Talk {
    let path = expand(path);
    talk.with_paths(|own| {
        let below = path
            .parent()
            .and_then(|folder| Path::new(own).strip_prefix(folder).ok());
        below.map_or(own.into(), |below| {
            Path::new(".").join(below).display().to_string()
        })
    })
}

pub fn check(written: &Value) -> CheckedPart {
    let checked =
        TalkPart::of(written).map_err(|fault| format!("This part cannot be read: {fault}."));
    checked
        .and_then(CheckedPart::of)
        .unwrap_or_else(|problem| CheckedPart {
            problem: Some(problem),
            ..CheckedPart::default()
        })
}

impl CheckedPart {
    fn of(part: TalkPart) -> Result<Self, String> {
        if let Some(folder) = part.folder {
            let is_there = is_folder(&expand(folder.as_ref()));
            return is_there.then(Self::default).ok_or(format!(
                "There is no folder {folder}. Make it, or choose another."
            ));
        }
        let log = open_log(&parse_ref(&part.reference.unwrap_or_default()))
            .map_err(|it| it.to_string())?;
        let steps = log.threads().first().map_or(0, |(_, first)| {
            ctxview_lesson::WrittenSteps::of(first).steps.len()
        });
        let (length, noun) = match steps {
            0 => (log.thread().calls().len(), "calls"),
            steps => (steps, "steps"),
        };
        let (first, last) = (
            part.first.unwrap_or(1) as usize,
            part.last.map_or(length, |it| it as usize),
        );
        let fits = 1 <= first && first <= last && last <= length;
        Ok(Self {
            title: log.thread().title.clone().unwrap_or_default(),
            is_lesson: steps > 0,
            length,
            problem: (!fits).then(|| {
                format!(
                    "It has {length} {noun}, and none from {first} to {last}. Change the range."
                )
            }),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_part_of_the_bundled_talks_can_be_shown() {
        let talks = Talk::bundled();
        assert_eq!(talks.len(), 5);
        for part in talks.iter().flat_map(|talk| &talk.parts) {
            assert!(
                matches!(
                    check(part),
                    CheckedPart {
                        is_lesson: true,
                        problem: None,
                        ..
                    }
                ),
                "{part}"
            );
        }
    }

    #[test]
    fn a_talk_of_version_1_opens_whole() {
        let saved = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/saved");
        let talk = open(&saved.join("talk.v1.ctxtalk")).unwrap();
        let problems: Vec<_> = talk.parts.iter().map(|part| check(part).problem).collect();
        assert_eq!(
            (talk.title.as_str(), problems),
            ("Week three", vec![None; 3])
        );
    }

    #[test]
    fn a_part_that_cannot_be_shown_says_why_and_is_saved_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("week");
        std::fs::write(
            folder.path().join("new.ctxlesson"),
            r#"{"ctxview_lesson": 99}"#,
        )
        .unwrap();
        let parts = json!([
            {"ref": "./gone.jsonl"}, {"ref": "./new.ctxlesson"}, {"film": "a.mp4"},
            {"ref": "lesson:memory", "last": 99}, {"folder": "./gone"}, {"ref": "lesson:memory", "first": 2},
        ]);
        let file = json!({"ctxview_talk": 1, "title": "Week", "parts": parts});
        std::fs::write(&path, format!("\u{feff}{file}")).unwrap();

        assert!(is_talk(&path));
        let talk = open(&path).unwrap();
        let problems: Vec<_> = talk.parts.iter().map(|part| check(part).problem).collect();
        let causes = [
            "gone.jsonl",
            "newer ctxview",
            "unknown field `film`",
            "and none from 1 to 99",
            "no folder",
        ];
        for (problem, cause) in problems.iter().zip(causes) {
            assert!(
                problem.as_ref().is_some_and(|it| it.contains(cause)),
                "{problem:?}"
            );
        }
        assert_eq!(problems[5], None);
        if cfg!(unix) {
            assert_eq!(json!(as_saved_at(talk, &path).parts), parts);
        }

        std::fs::write(&path, r#"{"ctxview_talk": 2, "acts": []}"#).unwrap();
        assert!(open(&path).unwrap_err().contains("update ctxview"));
    }
}
