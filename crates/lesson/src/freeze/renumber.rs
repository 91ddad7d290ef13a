//! Gives a step the sessions, calls and blocks that it has in the frozen lesson.

use ctxview_core::mask::Mask;
use ctxview_views::CallRange;

use super::Error;
use super::part::Part;
use crate::Fault;
use crate::captions::Figures;
use crate::file::{AgainstEntry, FIRST_SESSION, StepEntry};
use crate::placeholder::{self, CallPlace, Piece, Placeholder, escaped};
use crate::step::{Step, ViewState};
use crate::task::TaskKind;

pub struct Renumbering<'a> {
    pub parts: &'a [Part],
    /// Of the source.
    pub figures: &'a Figures,
}

impl Renumbering<'_> {
    pub fn step(&self, number: usize, step: &Step, mask: &Mask) -> Result<StepEntry, Error> {
        let place = |session: &Option<String>, call: u32| {
            let found = self.call(session.as_deref(), call);
            found.ok_or(Error::StepOutside { step: number, call })
        };
        let (part, call) = place(&step.state.session, step.state.call)?;
        let against = step.state.against.as_ref().map(|other| {
            place(&other.session, other.call).map(|(part, call)| AgainstEntry {
                session: part.key.clone().map(Into::into),
                call,
            })
        });
        let range = step.state.range.map(|CallRange { first, last }| {
            let [first, last] = [first, last].map(|call| place(&step.state.session, call));
            Ok::<_, Error>(CallRange {
                first: first?.1,
                last: last?.1,
            })
        });
        let reworded = self.reworded(step);
        let reworded =
            reworded.map_err(|fault| Error::Damaged(format!("in step {number}, {fault}")))?;
        Ok(StepEntry {
            session: part.key.clone().map(Into::into),
            call,
            range: range.transpose()?,
            against: against.transpose()?,
            ..StepEntry::of(&reworded, mask, |id| part.name(id))
        })
    }

    fn part(&self, session: Option<&str>) -> Option<&Part> {
        let id = session.filter(|id| *id != FIRST_SESSION);
        self.parts.iter().find(|part| part.id.as_deref() == id)
    }

    /// A call's part, and its number there.
    fn call(&self, session: Option<&str>, call: u32) -> Option<(&Part, u32)> {
        let part = self.part(session)?;
        let is_kept = part.calls.contains(&(call as usize).wrapping_sub(1));
        is_kept.then(|| (part, call - part.calls.start as u32))
    }

    /// A word that names no block, such as a category, stays. None for a block that is left out.
    fn block(&self, session: Option<&str>, word: &str) -> Option<String> {
        match self.figures.names().in_session(session).get(word) {
            Some(id) => self.part(session)?.name(id),
            None => Some(word.to_owned()),
        }
    }

    fn reworded(&self, step: &Step) -> Result<Step, Fault> {
        let (mut reworded, session) = (step.clone(), step.state.session.as_deref());
        for task in &mut reworded.tasks {
            if task.kind == TaskKind::Block && !task.answer.trim().is_empty() {
                let words = task.answer.split_whitespace();
                let kept: Option<Vec<_>> = words.map(|word| self.block(session, word)).collect();
                let kept = kept.ok_or("the right block is left out; widen the range of calls")?;
                task.answer = kept.join(" ");
            } else if let (TaskKind::Call, Ok(call)) = (task.kind, task.answer.trim().parse()) {
                let kept = self.call(session, call);
                let (_, call) =
                    kept.ok_or("the right call is left out; widen the range of calls")?;
                task.answer = call.to_string();
            }
        }
        for text in reworded.texts_mut() {
            let pieces = placeholder::parse(text)?.into_iter();
            let pieces = pieces.map(|piece| self.piece(&piece, &step.state));
            *text = pieces.collect::<Result<_, _>>()?;
        }
        Ok(reworded)
    }

    /// A placeholder about what is left out becomes its value.
    fn piece(&self, piece: &Piece, state: &ViewState) -> Result<String, Fault> {
        match piece {
            Piece::Words(words) => Ok(escaped(words)),
            Piece::Placeholder(placeholder) => match self.placeholder(placeholder, state) {
                Some(renumbered) => Ok(renumbered),
                None => self.figures.fill(placeholder.source, state),
            },
        }
    }

    fn placeholder(&self, placeholder: &Placeholder, state: &ViewState) -> Option<String> {
        let (named, call) = placeholder.target(|id| self.figures.has_session(id));
        let session = named.or(state.session.as_deref());
        let call = match call {
            CallPlace::Number(number) => CallPlace::Number(self.call(session, number)?.1),
            other => other,
        };
        let blocks = placeholder.quantity.blocks().iter();
        let blocks: Option<Vec<_>> = blocks.map(|word| self.block(session, word)).collect();
        let key = self.part(session)?.key.as_deref().unwrap_or(FIRST_SESSION);
        Some(placeholder.spelled(&blocks?, named.map(|_| key), call))
    }
}
