//! Reads a lesson's steps, and checks that all that they name exists.

use ctxview_core::model::{Against, Category, Step, StepView, Tokens};
use ctxview_evict::figure::{self, Figure, Piece, Quantity};

use super::Fault;
use super::file::{LessonFile, StepEntry};
use super::ids::Ids;
use super::sessions::Script;

const LAYERS: u8 = 4;
const MOST_PHRASES: usize = 3;

pub fn read(file: &LessonFile, ids: &Ids, scripts: &[Script]) -> Result<Vec<Step>, Fault> {
    let read_one = |(index, entry)| {
        let place = format!("step {}", index + 1);
        StepReader {
            entry,
            place,
            ids,
            scripts,
        }
        .read()
    };
    file.steps.iter().enumerate().map(read_one).collect()
}

struct StepReader<'a> {
    entry: &'a StepEntry,
    place: String,
    ids: &'a Ids<'a>,
    scripts: &'a [Script<'a>],
}

impl StepReader<'_> {
    fn read(&self) -> Result<Step, Fault> {
        let Self { entry, place, .. } = self;
        let session = self.session(entry.session.as_deref(), Some(entry.call), place)?;
        let against = entry.against.as_ref().map(|other| {
            let place = format!("the other side of {place}");
            let session = self.session(other.session.as_deref(), Some(other.call), &place);
            session.map(|session| Against {
                session,
                call: other.call,
            })
        });
        self.check_settings()?;
        let optional = [&entry.detail, &entry.question, &entry.notes];
        for text in optional.into_iter().flatten().chain([&entry.caption]) {
            self.check_text(text)?;
        }
        let select = entry.select.as_ref().map(|id| self.ids.one(id, place));
        Ok(Step {
            session,
            call: entry.call,
            view: entry.view,
            lens: entry.lens,
            layer: entry.layer,
            template: entry.template,
            panel: entry.panel,
            loop_stage: entry.loop_stage,
            find: entry.find.clone(),
            budget: entry.budget,
            tab: entry.tab,
            against: against.transpose()?,
            highlight: self.ids.all(&entry.highlight, place)?,
            select: select.transpose()?,
            caption: entry.caption.clone(),
            detail: entry.detail.clone(),
            question: entry.question.clone(),
            notes: entry.notes.clone(),
        })
    }

    /// The id of a session's thread, if the session exists and has the call.
    fn session(
        &self,
        key: Option<&str>,
        call: Option<u32>,
        place: &str,
    ) -> Result<Option<String>, Fault> {
        let key = key.unwrap_or(figure::FIRST_SESSION);
        let Some(script) = self.scripts.iter().find(|script| script.key() == key) else {
            let keys: Vec<_> = self.scripts.iter().map(Script::key).collect();
            return Err(format!(
                "{place} names `{key}`, which is no session's id; use {}",
                keys.join(" or ")
            ));
        };
        match (call, script.calls.len()) {
            (_, 0) => Err(format!(
                "{place} is in `{key}`, which has no calls; add one"
            )),
            (Some(call), calls) if !(1..=calls).contains(&(call as usize)) => Err(format!(
                "{place} is at call {call} of `{key}`; give a call from 1 to {calls}"
            )),
            _ => Ok(script.id.map(str::to_owned)),
        }
    }

    fn check_settings(&self) -> Result<(), Fault> {
        let Self { entry, place, .. } = self;
        let fault = if entry.layer.is_some_and(|it| !(1..=LAYERS).contains(&it)) {
            format!("has no such layer; give one from 1 to {LAYERS}")
        } else if entry.find.len() > MOST_PHRASES {
            format!("has too many phrases to find; keep {MOST_PHRASES} at most")
        } else if entry.budget == Some(Tokens::ZERO) {
            "has a budget of 0; give 1 or more".into()
        } else if entry.view == StepView::Compare && entry.against.is_none() {
            "compares with nothing; give the other side as `against`".into()
        } else {
            return Ok(());
        };
        Err(format!("{place} {fault}"))
    }

    fn check_text(&self, text: &str) -> Result<(), Fault> {
        let pieces = figure::parse(text).map_err(|fault| format!("in {}, {fault}", self.place))?;
        pieces.iter().try_for_each(|piece| match piece {
            Piece::Words(_) => Ok(()),
            Piece::Figure(figure) => self.check_figure(figure),
        })
    }

    fn check_figure(&self, figure: &Figure) -> Result<(), Fault> {
        let place = &format!("in {}, `{}`", self.place, figure.source);
        let session = figure.session.or(self.entry.session.as_deref());
        self.session(session, figure.call, place)?;
        let is_category = |name: &str| Category::ALL.iter().any(|it| it.key() == name);
        let blocks = match &figure.quantity {
            Quantity::Size(names) | Quantity::Share(names) => names
                .iter()
                .copied()
                .filter(|it| !is_category(it))
                .collect(),
            Quantity::Paid(names) | Quantity::AlwaysOn(names) => names.clone(),
            Quantity::Position(name) | Quantity::ToFrontier(name) | Quantity::Leaves(name) => {
                vec![*name]
            }
            Quantity::Goes(_) if self.entry.find.is_empty() => {
                return Err(format!("{place} follows no phrase; give one in `find`"));
            }
            _ => Vec::new(),
        };
        self.ids.all(&blocks, place).map(drop)
    }
}
