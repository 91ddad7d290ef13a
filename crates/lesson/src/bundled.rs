//! The lessons and labs that are built into the programs.
//! The refs are `lesson:NAME` and `lab:NAME`, and `lesson:NAME#id` for a further session.

use std::sync::{LazyLock, OnceLock};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// A ref and its file's text.
type Bundled = (&'static str, &'static str);

macro_rules! bundle {
    ($($name:literal),*) => {
        &[$((
            concat!("lesson:", $name),
            include_str!(concat!("../../../captures/", $name, ".json")),
        )),*]
    };
}

const COURSES: [(&str, &[Bundled]); 4] = [
    (
        "The window",
        bundle![
            "fix-the-bug",
            "typed-and-sent",
            "role-labels",
            "sent-again",
            "the-bill"
        ],
    ),
    (
        "How things get in",
        bundle![
            "instruction-files",
            "was-it-sent",
            "memory",
            "no-overwrite",
            "skills",
            "mcp"
        ],
    ),
    (
        "Running out of room",
        bundle!["one-window", "out-of-room", "sub-agents"],
    ),
    (
        "Harnesses and chatbots",
        bundle!["two-harnesses", "retrieval", "no-authority", "from-the-log"],
    ),
];

/// An assignment whose file has no sessions, and takes those of a bundled lesson.
pub struct Lab {
    /// The assignment's id.
    pub id: &'static str,
    pub reference: &'static str,
    /// The ref of that lesson.
    pub sample: &'static str,
    own_fields: &'static str,
    text: OnceLock<String>,
}

macro_rules! lab {
    ($id:literal on $sample:literal) => {
        Lab {
            id: $id,
            reference: concat!("lab:", $id),
            sample: concat!("lesson:", $sample),
            own_fields: include_str!(concat!("../../../labs/", $id, ".json")),
            text: OnceLock::new(),
        }
    };
}

pub static LABS: [Lab; 5] = [
    lab!("budget" on "out-of-room"),
    lab!("buried" on "out-of-room"),
    lab!("redesign" on "fix-the-bug"),
    lab!("window" on "retrieval"),
    lab!("eviction" on "out-of-room"),
];

impl Lab {
    fn text(&self) -> &str {
        self.text.get_or_init(|| {
            let fields = |text| serde_json::from_str::<Map<_, _>>(text).unwrap_or_default();
            let mut file = fields(find(self.sample).unwrap_or_default());
            file.extend(fields(self.own_fields));
            Value::Object(file).to_string()
        })
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Course {
    pub title: String,
    pub lessons: Vec<LessonEntry>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LessonEntry {
    #[serde(rename = "ref")]
    pub reference: String,
    pub title: String,
    pub description: String,
    pub calls: usize,
}

/// The text of the bundled lesson with this ref, less any `#id`.
pub fn find(reference: &str) -> Option<&'static str> {
    if let Some(lab) = LABS.iter().find(|lab| lab.reference == reference) {
        return Some(lab.text());
    }
    let mut lessons = COURSES.iter().flat_map(|(_, lessons)| *lessons);
    lessons
        .find(|(name, _)| *name == reference)
        .map(|(_, text)| *text)
}

pub fn courses() -> Vec<Course> {
    static LISTED: LazyLock<[Course; 4]> = LazyLock::new(|| {
        COURSES.map(|(title, lessons)| Course {
            title: title.to_owned(),
            lessons: lessons.iter().filter_map(entry).collect(),
        })
    });
    LISTED.to_vec()
}

/// In the order of the courses.
pub fn all() -> Vec<LessonEntry> {
    let courses = courses().into_iter();
    courses.flat_map(|course| course.lessons).collect()
}

pub fn labs() -> Vec<LessonEntry> {
    let lessons = all();
    let listed = |lab: &Lab| {
        Some(LessonEntry {
            calls: lessons.iter().find(|it| it.reference == lab.sample)?.calls,
            ..entry(&(lab.reference, lab.own_fields))?
        })
    };
    LABS.iter().filter_map(listed).collect()
}

/// What the start screen needs of a lesson's file.
#[derive(Deserialize)]
struct Cover {
    title: String,
    description: String,
    #[serde(default)]
    calls: Vec<IgnoredAny>,
}

fn entry((reference, text): &Bundled) -> Option<LessonEntry> {
    let file: Cover = serde_json::from_str(text).ok()?;
    Some(LessonEntry {
        reference: reference.to_string(),
        title: file.title,
        description: file.description,
        calls: file.calls.len(),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_in_captures_is_in_one_course() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../captures");
        let paths = std::fs::read_dir(folder)
            .unwrap()
            .map(|it| it.unwrap().path());
        let mut files: Vec<_> = paths
            .map(|path| format!("lesson:{}", path.file_stem().unwrap().display()))
            .collect();
        let mut listed: Vec<_> = super::all().into_iter().map(|it| it.reference).collect();
        files.sort();
        listed.sort();
        assert_eq!(listed, files);
    }
}
