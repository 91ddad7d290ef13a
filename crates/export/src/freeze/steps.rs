//! A step, renumbered for the lesson that it goes into.

use ctxview_core::model::Step;
use ctxview_readers::lesson::file::{AgainstEntry, StepEntry};

use super::part::Part;
use crate::Error;

/// For a step whose figures are filled in already.
pub fn with_plain_braces(mut step: Step) -> Step {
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
        view: step.view,
        lens: step.lens,
        layer: step.layer,
        template: step.template,
        panel: step.panel,
        loop_stage: step.loop_stage,
        find: step.find.clone(),
        budget: step.budget,
        tab: step.tab,
        against: against.transpose()?,
        highlight: part.names(&step.highlight),
        select: step.select.and_then(|id| part.name(id)),
        question: step.question.clone(),
        caption: step.caption.clone(),
        detail: step.detail.clone(),
        notes: step.notes.clone(),
    })
}
