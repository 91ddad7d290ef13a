//! One row for each student, with their points for every task.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use ctxview_core::text::excerpt;
use ctxview_export::spreadsheet::{self, Cell};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::group::{ClassGroup, ClassRow};
use super::people::{Person, plain};
use super::{Class, workbook};

const LONGEST_HEADING: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GradebookFormat {
    Csv,
    Xlsx,
}

impl GradebookFormat {
    pub fn of(path: &Path) -> Self {
        match path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("xlsx"))
        {
            true => Self::Xlsx,
            false => Self::Csv,
        }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Student {
    /// The file's name, if nobody is named.
    pub name: String,
    /// Empty, like `id`, unless a platform named the files.
    pub name_on_platform: String,
    pub id: String,
    /// For each group, the index of the student's row.
    pub rows: Vec<Option<usize>>,
    /// Of the points that are given so far. Null without a graded hand-in.
    pub total: Option<f64>,
    /// How many answers a person has yet to mark.
    pub unmarked: usize,
    pub notes: Vec<String>,
}

impl Student {
    pub(super) fn all(people: &[Person], groups: &[ClassGroup]) -> Vec<Self> {
        let rows_of = |group: &ClassGroup| {
            let rows = group.rows.iter().enumerate();
            rows.map(|(index, row)| (row.person, index)).collect()
        };
        let rows: Vec<HashMap<_, _>> = groups.iter().map(rows_of).collect();
        let student = |(place, person): (usize, &Person)| {
            let has_hand_in = person.files.iter().any(|file| file.hand_in().is_some());
            let own = rows.iter().map(|rows| rows.get(&place).copied()).collect();
            (has_hand_in || person.sender.is_some()).then(|| Self::of(person, own, groups))
        };
        let mut students: Vec<_> = people.iter().enumerate().filter_map(student).collect();
        students.sort_by_cached_key(|it| plain(&it.name));
        let mut counts = HashMap::<_, usize>::new();
        students
            .iter()
            .for_each(|it| *counts.entry(plain(&it.name)).or_default() += 1);
        for student in students
            .iter_mut()
            .filter(|it| counts[&plain(&it.name)] > 1)
        {
            student
                .notes
                .push("Another student gave this name too.".into());
            if !student.name_on_platform.is_empty() && student.name_on_platform != student.name {
                student.name = format!("{} ({})", student.name, student.name_on_platform);
            }
        }
        students
    }

    fn of(person: &Person, rows: Vec<Option<usize>>, groups: &[ClassGroup]) -> Self {
        let own = groups
            .iter()
            .zip(&rows)
            .filter(|(group, _)| group.lab.is_some());
        let own: Vec<_> = own
            .filter_map(|(group, row)| Some((group, &group.rows[(*row)?])))
            .collect();
        let points: Vec<_> = own.iter().flat_map(|(_, row)| row.points()).collect();
        let mut notes: Vec<_> = own
            .iter()
            .flat_map(|(group, row)| notes_on(group, row, groups))
            .collect();
        let graded = groups
            .iter()
            .zip(&rows)
            .filter(|(group, _)| !group.tasks.is_empty());
        let lacking = graded.filter(|(_, row)| row.is_none() && !own.is_empty());
        notes.extend(lacking.map(|(group, _)| format!("{}No hand-in.", prefix(group, groups))));
        let others = person.files.iter().filter(|file| file.hand_in().is_none());
        let others: Vec<_> = others.filter_map(|it| it.file.rsplit('/').next()).collect();
        match (own.is_empty(), others.join(", ")) {
            (_, files) if files.is_empty() => {}
            (true, files) => notes.push(format!(
                "No hand-in that can be read. Sent instead: {files}."
            )),
            (false, files) => notes.push(format!("Also sent, and not graded: {files}.")),
        }
        let (sender, file) = (person.sender.as_ref(), person.files.first());
        Self {
            name: match person.name() {
                "" => file.map(|it| it.file.clone()).unwrap_or_default(),
                name => name.to_owned(),
            },
            name_on_platform: sender.map(|it| it.name.clone()).unwrap_or_default(),
            id: sender.map(|it| it.id.clone()).unwrap_or_default(),
            total: (!points.is_empty()).then(|| sum(points.iter().flatten())),
            unmarked: points.iter().filter(|it| it.is_none()).count(),
            rows,
            notes,
        }
    }
}

fn notes_on(group: &ClassGroup, row: &ClassRow, groups: &[ClassGroup]) -> Vec<String> {
    let mut notes = row.notes.clone();
    let mut list = |what: &str, applies: Vec<bool>| {
        let numbers = (1_usize..).zip(applies).filter(|(_, applies)| *applies);
        let numbers: Vec<_> = numbers.map(|(number, _)| format!("Q{number}")).collect();
        if !numbers.is_empty() {
            notes.push(format!("{what}: {}.", numbers.join(", ")));
        }
    };
    list(
        "Still to mark",
        row.points().map(|it| it.is_none()).collect(),
    );
    list(
        "On the student's word",
        row.marks.iter().map(|it| it.is_on_word).collect(),
    );
    let marks = row.marks.iter().zip(&row.hand_marks);
    let changed = marks.map(|(mark, hand)| {
        hand.as_ref()
            .is_some_and(|it| it.fingerprint != mark.fingerprint)
    });
    list("Changed since you marked it", changed.collect());
    if group.is_ungraded() {
        notes.push("Not graded, for want of your copy of the assignment.".into());
    }
    if let Some(first) = notes.first_mut() {
        first.insert_str(0, &prefix(group, groups));
    }
    notes
}

/// What tells an assignment's columns and notes from those of the others.
fn prefix(group: &ClassGroup, groups: &[ClassGroup]) -> String {
    match groups.iter().filter(|it| it.lab.is_some()).count() {
        1 => String::new(),
        _ => format!("{}: ", excerpt(&group.title, LONGEST_HEADING)),
    }
}

/// To hundredths, so that 0.1 and 0.2 make 0.3.
fn sum<'a>(points: impl Iterator<Item = &'a f64>) -> f64 {
    (points.fold(0.0, |sum, each| sum + each) * 100.0).round() / 100.0
}

pub(super) fn points_in(groups: &[ClassGroup]) -> f64 {
    sum(groups
        .iter()
        .flat_map(|it| &it.tasks)
        .map(|task| &task.points))
}

impl Class {
    pub fn gradebook(
        &self,
        format: GradebookFormat,
    ) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
        let rows = self.students.iter().map(|student| self.cells(student));
        let rows: Vec<_> = [self.headings()].into_iter().chain(rows).collect();
        Ok(match format {
            GradebookFormat::Csv => spreadsheet::csv(rows)?,
            GradebookFormat::Xlsx => {
                workbook::of([("Gradebook", rows), ("Answers", self.table())])?
            }
        })
    }

    fn has_subtotals(&self) -> bool {
        self.groups.iter().filter(|it| !it.tasks.is_empty()).count() > 1
    }

    fn headings(&self) -> Vec<Cell> {
        let mut headings = ["Student", "Total", "Out of"].map(String::from).to_vec();
        for group in self.groups.iter().filter(|it| !it.tasks.is_empty()) {
            let prefix = prefix(group, &self.groups);
            headings.extend(self.has_subtotals().then(|| format!("{prefix}total")));
            for (number, task) in (1_usize..).zip(&group.tasks) {
                let ranking = group.rankings.iter().find(|it| it.task == task.id);
                let sessions = match ranking.map(|it| it.places[0].scores.len()) {
                    Some(1) => " (on the lab's session only)",
                    Some(_) => " (also on the session kept back)",
                    None => "",
                };
                let text = excerpt(&task.text, LONGEST_HEADING);
                headings.push(format!("{prefix}Q{number} {text}{sessions}"));
            }
        }
        headings.extend(["Comments", "Notes", "Name on the platform", "ID"].map(String::from));
        headings.into_iter().map(Cell::Text).collect()
    }

    fn cells(&self, student: &Student) -> Vec<Cell> {
        let number = |points: Option<f64>| points.map_or(Cell::Text(String::new()), Cell::Number);
        let name = Cell::Text(student.name.clone());
        let mut cells = vec![name, number(student.total), Cell::Number(self.out_of)];
        let mut comments = Vec::new();
        for (group, row) in self
            .groups
            .iter()
            .zip(&student.rows)
            .filter(|(it, _)| !it.tasks.is_empty())
        {
            let row = row.map(|index| &group.rows[index]);
            let points: Vec<_> =
                row.map_or(vec![None; group.tasks.len()], |row| row.points().collect());
            cells.extend(
                self.has_subtotals()
                    .then(|| number(row.map(|_| sum(points.iter().flatten())))),
            );
            cells.extend(points.into_iter().map(number));
            let hand_marks = (1_usize..).zip(row.into_iter().flat_map(|row| &row.hand_marks));
            for (task, mark) in hand_marks {
                let comment = mark.as_ref().map_or("", |it| it.comment.trim());
                let prefix = prefix(group, &self.groups);
                comments
                    .extend((!comment.is_empty()).then(|| format!("{prefix}Q{task}: {comment}")));
            }
        }
        let texts = [
            comments.join(" | "),
            student.notes.join(" "),
            student.name_on_platform.clone(),
            student.id.clone(),
        ];
        cells.into_iter().chain(texts.map(Cell::Text)).collect()
    }
}
