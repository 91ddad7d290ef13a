//! Opens the session that a command names.

use ctxview_core::model::Problem;
use ctxview_disk::{Settings, model_table, open_log_or_text, parse_ref};
use ctxview_session::{Log, Session};

use crate::{Failure, output};

pub const NO_CALLS: &str = "No calls yet: the log holds no reply that the model was counted for.";

/// Reads and counts the whole session, and warns of what could not be read.
///
/// The session is never freed: the program ends with its command, and freeing a large one is slow.
pub fn open(text: &str) -> Result<&'static mut Session, Failure> {
    open_with(text, Log::shrink)
}

/// For a command that needs little more memory, and so is quicker if the reader's is not freed.
pub fn open_without_freeing(text: &str) -> Result<&'static mut Session, Failure> {
    open_with(text, |_| {})
}

fn open_with(text: &str, prepare: fn(&mut Log)) -> Result<&'static mut Session, Failure> {
    let reference = parse_ref(text);
    let mut log = open_log_or_text(&reference).map_err(Failure::input)?;
    prepare(&mut log);
    let ((models, models_error), settings) = (model_table(), Settings::load());
    let window = settings
        .as_ref()
        .ok()
        .and_then(|it| it.window_of(&reference));
    let mut session = Session::new(log, models.into(), window);
    session.count_all();

    for Problem { line, message } in problems(&session) {
        let line = line.map(|line| format!(", line {line}"));
        output::warn(&format!("{text}{}: {message}", line.unwrap_or_default()));
    }
    for error in models_error.into_iter().chain(settings.err()) {
        output::warn(&error.to_string());
    }
    if reference.id.is_none() {
        name_other_threads(text, &session);
    }
    Ok(Box::leak(Box::new(session)))
}

pub fn other_threads(session: &Session) -> Vec<String> {
    let references = session.log().other_threads();
    references.iter().map(ToString::to_string).collect()
}

fn name_other_threads(text: &str, session: &Session) {
    const MOST_NAMED: usize = 5;
    let mut others = other_threads(session);
    let more = others.len().saturating_sub(MOST_NAMED);
    others.truncate(MOST_NAMED);
    if more > 0 {
        others.push(format!("{more} more, which `ctxview list` shows"));
    }
    if !others.is_empty() {
        let others = others.join(", ");
        output::warn(&format!(
            "{text}: this is one of several threads in the file; it also holds {others}"
        ));
    }
}

/// An unfinished last line is among them, as a command does not wait for its end.
pub fn problems(session: &Session) -> Vec<Problem> {
    let mut problems = session.problems();
    problems.extend(session.log().unfinished_line());
    problems
}

/// The call that was asked for, or else the last, from 1.
pub fn call_number(session: &Session, asked: Option<usize>) -> Result<usize, Failure> {
    let (calls, reference) = (session.thread().calls().len(), session.log().reference());
    match asked.unwrap_or(calls) {
        _ if calls == 0 => Err(Failure::Input(format!(
            "{reference} has no calls yet. Try again once the model has replied."
        ))),
        number if (1..=calls).contains(&number) => Ok(number),
        number => Err(Failure::Usage(format!(
            "{reference} has no call {number}. Give --call from 1 to {calls}."
        ))),
    }
}
