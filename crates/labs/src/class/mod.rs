//! A class's hand-ins or raw sessions, graded, as one table for each assignment.

mod gradebook;
mod group;
mod histogram;
mod intake;
mod marks;
mod people;
mod platform;
mod ranking;
mod sessions;
mod workbook;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use ctxview_core::Analysis;
use ctxview_disk::user_folders::expand;
use ctxview_disk::{FileProblem, model_table, open_log, parse_ref};
use ctxview_lesson::bundled;
use ctxview_views::EvictionRunner;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::gradebook::{GradebookFormat, Student};
pub use self::group::{ClassGroup, ClassRow};
pub use self::histogram::{Bin, Histogram};
use self::intake::{Content, Intake};
use self::people::Person;
use crate::assignment::{Graded, Grader, OpenAssignment};
use crate::hand_in::HandIn;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ClassQuery {
    /// A folder or a zip archive.
    pub path: PathBuf,
    /// The refs of the instructor's copies. The bundled labs need none.
    pub assignments: Vec<String>,
    /// The ref of a session that rules are run on as well.
    pub kept_back: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Class {
    pub groups: Vec<ClassGroup>,
    /// By name. Those who sent no hand-in are here too, where the platform names them.
    pub students: Vec<Student>,
    /// The points of all graded assignments together.
    pub out_of: f64,
    /// The files that could not be read.
    pub problems: Vec<FileProblem>,
}

impl Class {
    /// A failure gives the cause and the remedy.
    pub fn collect(query: &ClassQuery) -> Result<Self, String> {
        let root = expand(&query.path);
        if !root.exists() {
            return Err(format!(
                "{} is not a folder or a file. Name the zip from your learning platform, or the folder with the hand-ins.",
                root.display()
            ));
        }
        let copies = query.assignments.iter().map(|it| instructors_copy(it));
        let copies: Vec<_> = copies.collect::<Result<_, _>>()?;
        let kept_back = query.kept_back.as_deref().map(kept_back).transpose()?;
        let open_lab = |lab: &bundled::Lab| OpenAssignment::open(lab.reference);
        let labs: Vec<_> = bundled::LABS
            .iter()
            .map(open_lab)
            .collect::<Result<_, _>>()?;
        // The instructor's copies come last, and so go before a bundled lab of the same id.
        let assignments: HashMap<_, _> = (labs.iter().chain(&copies))
            .map(|it| (it.settings.id.as_str(), (it, OnceLock::new())))
            .collect();
        let grader = |id: &str| {
            let (assignment, grader) = assignments.get(id)?;
            Some(grader.get_or_init(|| Grader::new(assignment, kept_back.as_ref())))
        };
        let grade = |hand_in: &HandIn| match grader(&hand_in.lab) {
            Some(grader) => grader.grade(hand_in),
            None => {
                let mut ungraded = Graded::default();
                ungraded.take_claims(hand_in);
                ungraded
            }
        };
        let intake = Intake {
            root: &root,
            grade: &grade,
        };
        let people = people::sort(intake.read()?);
        Self::of(&people, grader)
    }

    fn of<'a>(
        people: &[Person],
        grader: impl Fn(&str) -> Option<&'a Grader<'a>>,
    ) -> Result<Self, String> {
        let (mut by_lab, mut problems) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (place, person) in people.iter().enumerate() {
            for file in &person.files {
                let lab = match &file.content {
                    Ok(Content::HandIn(graded)) => Some(graded.hand_in.lab.as_str()),
                    Ok(Content::Session(_)) => None,
                    Err(message) => {
                        let (path, message) = (file.path.clone(), message.clone());
                        problems.push(FileProblem { path, message });
                        continue;
                    }
                };
                by_lab
                    .entry((lab.is_none(), lab))
                    .or_default()
                    .push((place, person, file));
            }
        }
        // A file that seemed a damaged hand-in goes before those of another kind.
        problems.sort_by_key(|it| {
            (
                !it.message.starts_with(&format!("{}:", it.path)),
                it.path.clone(),
            )
        });
        let group = |((_, lab), files): ((bool, Option<&str>), Vec<_>)| {
            ClassGroup::of(lab, lab.and_then(&grader), files)
        };
        let mut groups: Vec<_> = by_lab.into_iter().map(group).collect::<Result<_, _>>()?;
        // A copy of a bundled lab may have kept its title.
        let mut counts = HashMap::<_, usize>::new();
        groups
            .iter()
            .for_each(|it| *counts.entry(it.title.clone()).or_default() += 1);
        for group in groups.iter_mut().filter(|it| counts[&it.title] > 1) {
            group.title = format!("({}) {}", group.key(), group.title);
        }
        Ok(Self {
            students: Student::all(people, &groups),
            out_of: gradebook::points_in(&groups),
            groups,
            problems,
        })
    }
}

fn instructors_copy(reference: &str) -> Result<OpenAssignment, String> {
    let assignment = OpenAssignment::open(reference)?;
    match assignment.settings.for_students {
        true => Err(format!(
            "{reference} is the students' copy, which has no key. Name your own copy."
        )),
        false => Ok(assignment),
    }
}

fn kept_back(reference: &str) -> Result<EvictionRunner, String> {
    let log = open_log(&parse_ref(reference)).map_err(|error| error.to_string())?;
    if log.thread().calls().len() < 2 {
        return Err(format!(
            "{reference} is too short for a rule to evict anything. Name a longer session."
        ));
    }
    let analysis = Analysis::of(&log.thread_to_analyse(), &Arc::new(model_table().0));
    Ok(EvictionRunner::new(&analysis))
}
