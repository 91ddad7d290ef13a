//! The lessons that are built into the programs.
//! The refs are `lesson:NAME`, and `lesson:NAME#id` for a further session.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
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
    let mut lessons = COURSES.iter().flat_map(|(_, lessons)| *lessons);
    lessons
        .find(|(name, _)| *name == reference)
        .map(|(_, text)| *text)
}

pub fn courses() -> Vec<Course> {
    let course = |(title, lessons): (&str, &[Bundled])| Course {
        title: title.to_owned(),
        lessons: lessons.iter().filter_map(entry).collect(),
    };
    COURSES.map(course).into()
}

/// In the order of the courses.
pub fn all() -> Vec<LessonEntry> {
    let courses = courses().into_iter();
    courses.flat_map(|course| course.lessons).collect()
}

/// What the start screen needs of a lesson's file.
#[derive(Deserialize)]
struct Cover {
    title: String,
    description: String,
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
