//! The hand-ins for one assignment, or the raw sessions, as a table.

use std::collections::{BTreeMap, HashMap, HashSet};

use ctxview_core::text::SavedText;
use ctxview_export::spreadsheet::Cell;
use serde::Serialize;
use ts_rs::TS;

use super::Class;
use super::histogram::Histogram;
use super::intake::{Content, Received};
use super::marks::{HandMark, HandMarks};
use super::people::Person;
use super::platform::Sender;
use super::ranking::Ranking;
use crate::assignment::{Grader, Mark, MarkedTask};
use crate::hand_in::Answer;
use crate::result::{LabNumber, LabResult, LabTable};

/// No assignment has this many numbers or answers. A file that does was edited, and must not widen
/// everybody's table.
const MOST_COLUMNS: usize = 200;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ClassGroup {
    /// The assignment's id. Null for raw sessions.
    pub lab: Option<String>,
    pub title: String,
    /// Empty without the instructor's copy. Nothing is graded then.
    pub tasks: Vec<MarkedTask>,
    pub columns: Vec<ClassColumn>,
    pub rows: Vec<ClassRow>,
    /// One for each task that asks for a rule.
    pub rankings: Vec<Ranking>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ClassColumn {
    pub key: SavedText,
    pub label: SavedText,
    /// Null unless at least half of the rows have the number, as a rare one tells whose it is.
    pub histogram: Option<Histogram>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ClassRow {
    /// Empty if neither the file nor the platform names anybody.
    pub student: String,
    /// Empty unless a platform named the file.
    pub name_on_platform: String,
    /// The path from the class's folder or archive.
    pub file: String,
    /// What the marks by hand are kept under.
    pub owner: String,
    /// One for each column.
    pub values: Vec<Option<f64>>,
    /// For each column, whether the value rests on the student's word.
    pub on_word: Vec<bool>,
    /// In the file's order, with a choice or a block in words.
    pub answers: Vec<ClassAnswer>,
    /// One for each task.
    pub marks: Vec<Mark>,
    /// One for each task, as they were when the class was collected.
    pub hand_marks: Vec<Option<HandMark>>,
    pub tables: Vec<LabTable>,
    pub method: Vec<String>,
    pub notes: Vec<String>,
    /// The place of the row's person among all.
    #[serde(skip)]
    #[ts(skip)]
    pub(super) person: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ClassAnswer {
    pub question: SavedText,
    pub answer: String,
}

impl Received {
    fn result(&self) -> Option<&LabResult> {
        match self.content.as_ref().ok()? {
            Content::HandIn(it) => Some(&it.graded.result),
            Content::Session(result) => Some(result),
        }
    }

    /// Equal only for copies of one save. Without its time, two students' own work may be alike.
    fn stamp(&self) -> Option<&String> {
        let graded = self.hand_in()?;
        (graded.hand_in.saved > 0).then_some(&graded.hash)
    }

    fn numbers(&self) -> impl Iterator<Item = &LabNumber> {
        self.result()
            .into_iter()
            .flat_map(|it| &it.numbers)
            .take(MOST_COLUMNS)
    }

    fn number(&self, key: &SavedText) -> Option<&LabNumber> {
        self.numbers().find(|number| number.key == *key)
    }
}

impl ClassGroup {
    pub fn key(&self) -> &str {
        self.lab.as_deref().unwrap_or("sessions")
    }

    /// Whether it has hand-ins, and no key to grade them by.
    pub fn is_ungraded(&self) -> bool {
        self.lab.is_some() && self.tasks.is_empty()
    }

    /// Each file comes with its person, and that person's place among all.
    pub(super) fn of(
        lab: Option<&str>,
        grader: Option<&Grader>,
        mut files: Vec<(usize, &Person, &Received)>,
    ) -> Result<Self, String> {
        files.sort_by_key(|(_, _, file)| &file.file);
        let received = || files.iter().map(|(_, _, file)| *file);
        let column = |key: &SavedText| {
            let own: Vec<_> = received().filter_map(|file| file.number(key)).collect();
            let values = own.iter().map(|number| number.value).collect();
            ClassColumn {
                key: key.clone(),
                label: commonest(own.iter().map(|number| &number.label)),
                histogram: Histogram::of(values).filter(|_| 2 * own.len() >= files.len()),
            }
        };
        let keys = distinct(
            received()
                .flat_map(Received::numbers)
                .map(|number| &number.key),
        );
        let titles = received().filter_map(|file| Some(&file.hand_in()?.hand_in.title));
        let title = commonest(titles).trimmed().map(|it| it.to_string());
        let title = grader.map(|it| it.title().to_owned()).or(title);
        let mut group = Self {
            lab: lab.map(str::to_owned),
            title: title.unwrap_or_else(|| lab.unwrap_or("Sessions").to_owned()),
            tasks: grader.map(Grader::tasks).unwrap_or_default(),
            columns: keys.into_iter().map(column).collect(),
            rows: Vec::new(),
            rankings: Vec::new(),
        };
        let hand_marks = lab.map(HandMarks::load).transpose()?.unwrap_or_default();
        let rows = files.iter().map(|(place, person, file)| ClassRow {
            person: *place,
            ..group.row(person, file, &hand_marks)
        });
        group.rows = rows.collect();
        let mut copies = HashMap::<_, usize>::new();
        received()
            .flat_map(Received::stamp)
            .for_each(|it| *copies.entry(it).or_default() += 1);
        for (row, file) in group.rows.iter_mut().zip(received()) {
            if file.stamp().is_some_and(|it| copies[it] > 1) {
                row.notes
                    .push("Another student sent the very same file.".into());
            }
        }
        group.rankings = Ranking::all_in(&group.tasks, group.rows.iter().map(|row| &row.marks[..]));
        Ok(group)
    }

    fn row(&self, person: &Person, file: &Received, hand_marks: &HandMarks) -> ClassRow {
        let (owner, result) = (file.owner(), file.result().cloned().unwrap_or_default());
        let graded = file.hand_in().map(|it| &it.graded);
        let answers = file
            .hand_in()
            .into_iter()
            .flat_map(|it| &it.hand_in.answers);
        let in_words = |answer: &Answer| {
            let at = self
                .tasks
                .iter()
                .position(|task| Some(&task.id) == answer.task.as_ref());
            Some(&graded?.marks.get(at?)?.answer)
        };
        let answers = answers.take(MOST_COLUMNS).map(|it| ClassAnswer {
            question: it.question.clone(),
            answer: in_words(it).unwrap_or(&it.answer).clone(),
        });
        let mut notes = graded.map(|it| it.notes.clone()).unwrap_or_default();
        let replaced = person
            .replaced
            .iter()
            .filter(|(lab, _)| Some(lab) == self.lab.as_ref());
        notes.extend(
            replaced.map(|(_, earlier)| format!("An earlier version is left out: {earlier}.")),
        );
        if Sender::of(&file.file).is_some_and(|it| it.is_late) {
            notes.push("Late, by the platform's word.".into());
        }
        let columns = || self.columns.iter().map(|column| &column.key);
        ClassRow {
            student: file.typed_name().unwrap_or(person.name()).to_owned(),
            name_on_platform: person
                .sender
                .as_ref()
                .map(|it| it.name.clone())
                .unwrap_or_default(),
            file: file.file.clone(),
            values: columns().map(|key| Some(file.number(key)?.value)).collect(),
            on_word: columns()
                .map(|key| graded.is_some_and(|it| it.on_word.contains(key)))
                .collect(),
            answers: answers.collect(),
            marks: graded.map(|it| it.marks.clone()).unwrap_or_default(),
            hand_marks: self
                .tasks
                .iter()
                .map(|task| hand_marks.of(&owner, &task.id).cloned())
                .collect(),
            tables: result.tables,
            method: result.method,
            notes,
            owner,
            person: 0,
        }
    }
}

impl ClassRow {
    /// For each task: the mark by hand, or else the computed one. None where it is still to be marked.
    pub fn points(&self) -> impl Iterator<Item = Option<f64>> {
        let marks = self.marks.iter().zip(&self.hand_marks);
        marks.map(|(mark, hand)| {
            hand.as_ref()
                .and_then(|it| it.points_for(mark))
                .or(mark.points)
        })
    }
}

impl Class {
    /// A row for each file: who, the numbers by their keys, and then the answers by their questions.
    pub fn table(&self) -> Vec<Vec<Cell>> {
        let rows = || {
            let groups = self.groups.iter();
            groups.flat_map(|group| group.rows.iter().map(move |row| (group, row)))
        };
        let columns = self.groups.iter().flat_map(|group| &group.columns);
        let keys = distinct(columns.map(|column| &column.key));
        let answers = rows().flat_map(|(_, row)| &row.answers);
        let questions = distinct(answers.map(|each| &each.question));
        let text = |text: &str| Cell::Text(text.to_owned());

        // A question's id says nothing to a reader.
        let heading = |key: &&SavedText| {
            let mut tasks = self.groups.iter().flat_map(|group| &group.tasks);
            let task = tasks.find(|task| task.id == ***key);
            task.map_or(key.to_string(), |task| {
                format!("As a number: {}", task.text)
            })
        };
        let named = keys
            .iter()
            .map(heading)
            .chain(questions.iter().map(|it| it.to_string()));
        let headings = ["student", "file", "lab"]
            .map(String::from)
            .into_iter()
            .chain(named);
        let cells = |(group, row): (&ClassGroup, &ClassRow)| {
            let number = |key: &&SavedText| {
                let at = group.columns.iter().position(|column| column.key == **key);
                at.and_then(|at| row.values[at])
                    .map_or(text(""), Cell::Number)
            };
            let answer = |question: &&SavedText| {
                let own = row.answers.iter().find(|each| each.question == **question);
                text(own.map_or("", |each| &each.answer))
            };
            let who = [row.student.as_str(), &row.file, group.key()].map(text);
            let cells = who.into_iter().chain(keys.iter().map(number));
            cells.chain(questions.iter().map(answer)).collect()
        };
        let headings = headings.map(Cell::Text).collect();
        [headings].into_iter().chain(rows().map(cells)).collect()
    }
}

/// Each name once, in the order in which the names first come.
fn distinct<'a>(names: impl Iterator<Item = &'a SavedText>) -> Vec<&'a SavedText> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

fn commonest<'a>(names: impl Iterator<Item = &'a SavedText>) -> SavedText {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_insert(0) += 1);
    let commonest = counts.into_iter().max_by_key(|(_, count)| *count);
    commonest.map(|(name, _)| name.clone()).unwrap_or_default()
}
