//! Fills in the figures of a lesson's steps, from the same accounting as the views.

mod books;
mod value;

use ctxview_core::model::{Step, Thread};
use ctxview_core::model_table::ModelTable;
use ctxview_evict::figure::{self, FIRST_SESSION, Figure, Piece};

use self::books::Books;
use self::value::{Scene, Value};

/// The steps of the lesson whose sessions these are, or none if they are no lesson's.
/// An error names the step, the figure that has no value, and the remedy.
pub fn filled_steps(
    sessions: &[(Option<&str>, &Thread)],
    table: &ModelTable,
) -> Result<Vec<Step>, String> {
    let Some(lesson) = sessions.first().and_then(|(_, it)| it.lesson.as_ref()) else {
        return Ok(Vec::new());
    };
    let books: Vec<_> = sessions
        .iter()
        .map(|(id, thread)| Books::of(id.unwrap_or(FIRST_SESSION), thread, table))
        .collect();
    let fill = |(index, step)| {
        filled_step(step, &books).map_err(|fault| format!("in step {}, {fault}", index + 1))
    };
    lesson.steps.iter().enumerate().map(fill).collect()
}

fn filled_step(step: &Step, all: &[Books]) -> Result<Step, String> {
    let fill = |text: &String| -> Result<String, String> {
        let words = figure::parse(text)?.into_iter().map(|piece| match piece {
            Piece::Words(words) => Ok(words.to_owned()),
            Piece::Figure(figure) => value_of(&figure, step, all)
                .map(|value| value.to_string())
                .map_err(|fault| format!("`{}` has no value: {fault}", figure.source)),
        });
        words.collect()
    };
    Ok(Step {
        caption: fill(&step.caption)?,
        detail: step.detail.as_ref().map(fill).transpose()?,
        question: step.question.as_ref().map(fill).transpose()?,
        notes: step.notes.as_ref().map(fill).transpose()?,
        ..step.clone()
    })
}

fn value_of(figure: &Figure, step: &Step, all: &[Books]) -> Result<Value, String> {
    let key = figure.session.or(step.session.as_deref());
    let key = key.unwrap_or(FIRST_SESSION);
    let books = all.iter().find(|books| books.key == key);
    let books = books.ok_or_else(|| format!("there is no session `{key}`; name another"))?;
    let calls = books.accounts.len();
    let number = match (figure.call, figure.session) {
        (Some(call), _) => call as usize,
        (None, Some(_)) => calls,
        (None, None) => step.call as usize,
    };
    if !(1..=calls).contains(&number) {
        return Err(format!("there is no call {number}; name another"));
    }
    let scene = Scene {
        all,
        books,
        index: number - 1,
        step,
    };
    scene.value_of(&figure.quantity)
}
