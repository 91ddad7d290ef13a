use ctxview_core::model::BlockId;
use ctxview_lesson::{MaskedStep, Step};
use ctxview_session::{Session, request};
use serde_json::{Value, json};

use crate::Failure;
use crate::output::Output;

pub fn run(session: &mut Session, output: &mut Output) -> Result<(), Failure> {
    if session.thread().lesson.is_none() {
        return Err(Failure::Usage(format!(
            "{} is no lesson, so it has no steps. Name a lesson file, or one such as lesson:fix-the-bug.",
            session.log().reference()
        )));
    }
    let steps = session.ask(request::Steps {})?;
    let (steps, thread) = (steps.iter().map(MaskedStep::step), session.thread());

    if output.wants_json {
        let steps: Vec<_> = steps.map(step_json).collect();
        return Ok(output.json(json!({"title": thread.title, "steps": steps}))?);
    }
    output.line(thread.title.as_deref().unwrap_or_default())?;
    for (number, step) in (1..).zip(steps) {
        let session = step.state.session.as_ref().map(|id| format!(" of {id}"));
        let (call, session) = (step.state.call, session.unwrap_or_default());
        output.line(&format!("\nStep {number}, call {call}{session}"))?;
        let lines = [
            ("Question", step.question.as_ref()),
            ("Caption", Some(&step.caption)),
            ("Detail", step.detail.as_ref()),
            ("Notes", step.notes.as_ref()),
        ];
        for (label, text) in lines {
            if let Some(text) = text {
                output.line(&format!("  {label:<9} {text}"))?;
            }
        }
    }
    Ok(())
}

/// With its blocks named as `show` names them.
fn step_json(step: &Step) -> Value {
    let mut fields = json!(step);
    fields["highlight"] = step
        .state
        .highlight
        .iter()
        .map(BlockId::to_string)
        .collect();
    fields["select"] = step.state.select.map(|id| id.to_string()).into();
    if let Some(block) = step.state.place.and_then(|place| place.block) {
        fields["place"]["block"] = block.to_string().into();
    }
    fields
}
