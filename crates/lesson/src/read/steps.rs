//! Reads a lesson's steps, and checks that all that they name exists.

use ctxview_core::model::{Category, Tokens};
use ctxview_evict::StrategyName;
use ctxview_views::CallRange;

use super::sessions::SessionSpec;
use crate::Fault;
use crate::file::{FIRST_SESSION, Ids, LessonFile, StepEntry};
use crate::placeholder::{self, Piece, Placeholder, Quantity};
use crate::step::{Step, StepView};

const MOST_PHRASES: usize = 3;

pub fn read(file: &LessonFile, ids: &Ids, sessions: &[SessionSpec]) -> Result<Vec<Step>, Fault> {
    let read_one = |(index, entry)| {
        let place = format!("step {}", index + 1);
        StepReader {
            entry,
            place,
            ids,
            sessions,
        }
        .read()
    };
    file.steps.iter().enumerate().map(read_one).collect()
}

struct StepReader<'a> {
    entry: &'a StepEntry,
    place: String,
    ids: &'a Ids<'a>,
    sessions: &'a [SessionSpec<'a>],
}

impl StepReader<'_> {
    fn read(&self) -> Result<Step, Fault> {
        let Self { entry, place, .. } = self;
        self.check_call(entry.session.as_deref(), Some(entry.call), place)?;
        if let Some(CallRange { first, last }) = entry.range {
            let place = format!("the range of {place}");
            for call in [first, last] {
                self.check_call(entry.session.as_deref(), Some(call), &place)?;
            }
        }
        self.check_settings()?;
        let optional = [&entry.detail, &entry.question, &entry.notes];
        for text in optional.into_iter().flatten().chain([&entry.caption]) {
            self.check_text(text)?;
        }
        if let Some(other) = &entry.against {
            let place = format!("the other side of {place}");
            self.check_call(other.session.as_deref(), Some(other.call), &place)?;
        }
        entry.to_step(self.ids, place)
    }

    /// Checks that the session exists and has the call.
    fn check_call(&self, key: Option<&str>, call: Option<u32>, place: &str) -> Result<(), Fault> {
        let key = key.unwrap_or(FIRST_SESSION);
        let Some(session) = self.sessions.iter().find(|session| session.key() == key) else {
            let keys: Vec<_> = self.sessions.iter().map(SessionSpec::key).collect();
            return Err(format!(
                "{place} names `{key}`, which is no session's id; use {}",
                keys.join(" or ")
            ));
        };
        match (call, session.calls.len()) {
            (_, 0) => Err(format!(
                "{place} is in `{key}`, which has no calls; add one"
            )),
            (Some(call), calls) if !(1..=calls).contains(&(call as usize)) => Err(format!(
                "{place} is at call {call} of `{key}`; give a call from 1 to {calls}"
            )),
            _ => Ok(()),
        }
    }

    fn check_settings(&self) -> Result<(), Fault> {
        let Self { entry, place, .. } = self;
        let fault = if entry.span == Some(Tokens::ZERO) {
            "has a span of 0; give 1 or more, or leave it out for the whole window".into()
        } else if let Some(block) = self.place_in_other_session() {
            format!(
                "has its place in `{block}`, a block of another session; correct `place` or `session`"
            )
        } else if entry.range.is_some_and(|range| range.first > range.last) {
            "has a range that ends before it starts; swap `first` and `last`".into()
        } else if entry.find.len() > MOST_PHRASES {
            format!("has too many phrases to find; keep {MOST_PHRASES} at most")
        } else if entry.budget == Some(Tokens::ZERO) {
            "has a budget of 0; give 1 or more".into()
        } else if entry.strategies.contains(&StrategyName::Rule) {
            "shows `rule`, which no lesson holds; name a built-in strategy".into()
        } else if entry.view == StepView::Compare && entry.against.is_none() {
            "compares with nothing; give the other side as `against`".into()
        } else {
            return Ok(());
        };
        Err(format!("{place} {fault}"))
    }

    /// A selected block is part of the step's session even if no call there names it.
    fn place_in_other_session(&self) -> Option<&str> {
        let block = self.entry.place.as_ref()?.block()?;
        let key = self.entry.session.as_deref().unwrap_or(FIRST_SESSION);
        let users = self.sessions.iter().filter(|session| session.uses(block));
        let keys: Vec<_> = users.map(SessionSpec::key).collect();
        let is_own = keys.is_empty() || keys.contains(&key);
        (!is_own && self.entry.select.as_deref() != Some(block)).then_some(block)
    }

    fn check_text(&self, text: &str) -> Result<(), Fault> {
        let pieces =
            placeholder::parse(text).map_err(|fault| format!("in {}, {fault}", self.place))?;
        pieces.iter().try_for_each(|piece| match piece {
            Piece::Words(_) => Ok(()),
            Piece::Placeholder(placeholder) => self.check_placeholder(placeholder),
        })
    }

    fn check_placeholder(&self, placeholder: &Placeholder) -> Result<(), Fault> {
        let place = &format!("in {}, `{}`", self.place, placeholder.source);
        let session = placeholder.session.or(self.entry.session.as_deref());
        self.check_call(session, placeholder.call, place)?;
        let is_category = |name: &str| Category::ALL.iter().any(|it| it.key() == name);
        let blocks = match &placeholder.quantity {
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
