//! A step, renumbered for the lesson that it goes into.

use ctxview_core::model::{BlockId, Step};
use ctxview_core::model_table::ModelTable;
use ctxview_disk::{Session, lessons};
use ctxview_evict::figure::{self, Piece};
use ctxview_readers::lesson::file::{AgainstEntry, StepEntry};

use super::part::Part;
use crate::Error;

/// A lesson's steps as they can go into a frozen copy. Its blocks and sessions get new names there,
/// so a step whose figures name any has them filled in.
pub fn portable(lesson: &Session, table: &ModelTable) -> Result<Vec<Step>, Error> {
    let names_something = |text: &str| {
        let pieces = figure::parse(text).unwrap_or_default();
        let has_arguments = |piece: &Piece| matches!(piece, Piece::Figure(it) if it.source.contains([' ', '@', ':']));
        pieces.iter().any(has_arguments)
    };
    let written = lesson.thread().lesson.iter().flat_map(|it| &it.steps);
    let choose = |(written, filled): (&Step, Step)| match written.texts().any(names_something) {
        true => with_plain_braces(filled),
        false => written.clone(),
    };
    Ok(written
        .zip(lessons::steps(lesson, table)?)
        .map(choose)
        .collect())
}

fn with_plain_braces(mut step: Step) -> Step {
    let optional = [&mut step.detail, &mut step.question, &mut step.notes];
    for text in optional.into_iter().flatten().chain([&mut step.caption]) {
        *text = text.replace('{', "{{").replace('}', "}}");
    }
    step
}

pub fn entry(number: usize, step: &Step, parts: &[Part]) -> Result<StepEntry, Error> {
    let place = |session: &Option<String>, call: u32| {
        let part = parts.iter().find(|part| part.id == *session);
        let part = part.filter(|part| part.calls.contains(&(call as usize).wrapping_sub(1)));
        part.map(|part| (part, call - part.calls.start as u32))
            .ok_or(Error::StepOutside { step: number, call })
    };
    let (part, call) = place(&step.session, step.call)?;
    let against = step.against.as_ref().map(|other| {
        place(&other.session, other.call).map(|(part, call)| AgainstEntry {
            session: part.key.clone(),
            call,
        })
    });
    Ok(StepEntry {
        session: part.key.clone(),
        call,
        against: against.transpose()?,
        ..entry_in_place(step, |id| part.name(id))
    })
}

/// With the sessions and calls that it has. `name` gives a block's name in the file.
pub fn entry_in_place(step: &Step, name: impl Fn(BlockId) -> Option<String>) -> StepEntry {
    StepEntry {
        session: step.session.clone(),
        call: step.call,
        view: step.view,
        lens: step.lens,
        layer: step.layer,
        template: step.template,
        panel: step.panel,
        loop_stage: step.loop_stage,
        find: step.find.clone(),
        budget: step.budget,
        tab: step.tab,
        against: step.against.as_ref().map(|other| AgainstEntry {
            session: other.session.clone(),
            call: other.call,
        }),
        highlight: step.highlight.iter().filter_map(|id| name(*id)).collect(),
        select: step.select.and_then(name),
        question: step.question.clone(),
        caption: step.caption.clone(),
        detail: step.detail.clone(),
        notes: step.notes.clone(),
    }
}
