//! Reads a lesson's steps, and checks that all that they name exists.

use std::collections::HashSet;

use ctxview_core::model::{Category, Tokens};
use ctxview_evict::StrategyName;
use ctxview_views::CallRange;

use super::sessions::SessionSpec;
use crate::Fault;
use crate::file::{BlockNames, FIRST_SESSION, LessonFile, StepEntry};
use crate::placeholder::{self, CallPlace, Piece, Placeholder, Quantity};
use crate::step::{Step, StepView};
use crate::task::Task;

const MOST_PHRASES: usize = 3;

pub fn read(
    file: &LessonFile,
    names: &BlockNames,
    sessions: &[SessionSpec],
) -> Result<Vec<Step>, Fault> {
    let read_one = |(index, entry)| {
        let place = format!("step {}", index + 1);
        StepReader {
            entry,
            place,
            names,
            sessions,
        }
        .read()
    };
    let steps = file.steps.iter().enumerate().map(read_one);
    let steps: Vec<_> = steps.collect::<Result<_, _>>()?;
    let mut seen = HashSet::new();
    let mut ids = steps.iter().flat_map(|step| &step.tasks).map(|it| &it.id);
    if let Some(id) = ids.find(|id| !seen.insert(*id)) {
        return Err(format!("two tasks have the id `{id}`; rename one"));
    }
    if file.assignment.is_none() && !seen.is_empty() {
        return Err(r#"it has tasks and no `assignment`; add one such as {"id": "week-3"}"#.into());
    }
    Ok(steps)
}

struct StepReader<'a> {
    entry: &'a StepEntry,
    place: String,
    names: &'a BlockNames,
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
        if let Some(other) = &entry.against {
            let place = format!("the other side of {place}");
            self.check_call(other.session.as_deref(), Some(other.call), &place)?;
        }
        let step = entry.to_step(self.names.in_session(entry.session.as_deref()), place)?;
        step.texts().try_for_each(|text| self.check_text(text))?;
        if let Some(fault) = step.tasks.iter().find_map(Task::fault) {
            return Err(format!("in {place}, {fault}"));
        }
        Ok(step)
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
        if self.names.has_own_blocks(Some(key)) {
            return None;
        }
        let sharing = self.sessions.iter().filter(|it| it.own_blocks.is_none());
        let users = sharing.filter(|session| session.uses(block));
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
        let (session, call) =
            placeholder.target(|id| self.sessions.iter().any(|it| it.key() == id));
        let session = session.or(self.entry.session.as_deref());
        let number = match call {
            CallPlace::Number(number) => Some(number),
            _ => None,
        };
        self.check_call(session, number, place)?;
        let quantity = &placeholder.quantity;
        if matches!(quantity, Quantity::Goes(_))
            && self.entry.find.is_empty()
            && self.entry.select.is_none()
        {
            return Err(format!(
                "{place} follows no phrase; give one in `find`, or `select` a block"
            ));
        }
        let takes_categories = matches!(quantity, Quantity::Size(_) | Quantity::Share(_));
        let mut blocks = quantity.blocks().to_vec();
        blocks.retain(|name| !takes_categories || Category::ALL.iter().all(|it| it.key() != *name));
        self.names.in_session(session).all(&blocks, place).map(drop)
    }
}
