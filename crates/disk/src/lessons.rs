//! The lessons that are built into the programs, and any lesson's steps.
//! The refs are `lesson:NAME`, and `lesson:NAME#id` for a further session.

use std::fs::File;
use std::io::Read;

use ctxview_core::model::{Problem, Step};
use ctxview_core::model_table::ModelTable;
use ctxview_readers::decode::{self, decoded};
use ctxview_readers::framing;
use ctxview_readers::lesson::file::LessonFile;
use ctxview_views::captions;
use serde::Serialize;
use ts_rs::TS;

use crate::{Error, ReadError, Session, ThreadRef};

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
        bundle!["fix-the-bug", "typed-and-sent", "role-labels", "sent-again"],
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
pub(crate) fn find(reference: &str) -> Option<&'static str> {
    let mut lessons = COURSES.iter().flat_map(|(_, lessons)| *lessons);
    lessons
        .find(|(name, _)| *name == reference)
        .map(|(_, text)| *text)
}

pub fn courses() -> Vec<Course> {
    let course = |(title, lessons): (&str, &[Bundled])| Course {
        title: title.to_owned(),
        lessons: lessons.iter().filter_map(|(name, _)| entry(name)).collect(),
    };
    COURSES.map(course).into()
}

/// In the order of the courses.
pub fn all() -> Vec<LessonEntry> {
    let courses = courses().into_iter();
    courses.flat_map(|course| course.lessons).collect()
}

fn entry(reference: &str) -> Option<LessonEntry> {
    let session = Session::open(ThreadRef::parse(reference)).ok()?;
    let thread = session.thread();
    Some(LessonEntry {
        reference: reference.to_owned(),
        title: thread.title.clone()?,
        description: thread.lesson.as_ref()?.description.clone()?,
        calls: thread.calls().len(),
    })
}

/// The file that an open lesson was read from, as its author wrote it.
pub fn file_of(session: &Session) -> Result<LessonFile, Error> {
    let path = &session.reference().path;
    let mut bytes = Vec::new();
    match path.to_str().and_then(find) {
        Some(text) => bytes.extend(text.as_bytes()),
        None => {
            let read = File::open(path).and_then(|file| decoded(file)?.read_to_end(&mut bytes));
            read.map_err(|error| Error::reading(path, error))?;
        }
    }
    let file = serde_json::from_slice(decode::without_byte_order_mark(&bytes));
    file.map_err(|error| {
        ReadError::Damaged {
            path: path.clone(),
            problem: framing::damaged(1, &error),
        }
        .into()
    })
}

/// A lesson's steps with their figures filled in, whichever of its sessions is open.
/// Any other session has none.
pub fn steps(session: &Session, table: &ModelTable) -> Result<Vec<Step>, Error> {
    captions::filled_steps(&session.threads(), table).map_err(|fault| {
        ReadError::Damaged {
            path: session.reference().path.clone(),
            problem: Problem {
                line: None,
                message: fault,
            },
        }
        .into()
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
