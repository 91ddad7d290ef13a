//! A session that has been read and counted whole.

use ctxview_core::Analysis;
use ctxview_core::count::Counts;
use ctxview_core::model::Problem;
use ctxview_disk::{Session, Settings, Source, ThreadRef, model_table};

use crate::{Failure, output};

pub struct Opened {
    pub session: Session,
    pub analysis: Analysis,
    pub problems: Vec<Problem>,
}

impl Opened {
    pub fn source(&self) -> Source<'_> {
        Source {
            session: &self.session,
            analysis: &self.analysis,
        }
    }

    /// The call that was asked for, or else the last, from 1.
    pub fn call_number(&self, asked: Option<usize>) -> Result<usize, Failure> {
        let (calls, reference) = (
            self.session.thread().calls().len(),
            self.session.reference(),
        );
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

    pub fn open(reference: &str) -> Result<Self, Failure> {
        let mut session = Session::open(ThreadRef::parse(reference))
            .map_err(|error| Failure::Input(error.to_string()))?;
        session.shrink();
        let problems: Vec<_> = session
            .problems()
            .into_iter()
            .chain(session.unfinished_line())
            .collect();
        for problem in &problems {
            let line = problem
                .line
                .map(|line| format!(", line {line}"))
                .unwrap_or_default();
            output::warn(&format!("{reference}{line}: {}", problem.message));
        }
        let ((table, table_error), settings) = (model_table(), Settings::load());
        for error in table_error.iter().chain(settings.as_ref().err()) {
            output::warn(&error.to_string());
        }
        let window = settings
            .ok()
            .and_then(|settings| settings.window_of(session.reference()));
        let counts = Counts::of(session.thread()).into();
        Ok(Self {
            analysis: Analysis::with_counts(session.thread(), &counts, &table.into(), window),
            session,
            problems,
        })
    }
}
