//! The headless face of the same core that the window uses.

mod arguments;
mod budget;
mod collect;
mod export;
mod find;
mod inspect;
mod list;
mod output;
mod report;
mod show;
mod simulate;
mod steps;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use ctxview_core::count::Counts;
use ctxview_core::model::{Problem, Tokens};
use ctxview_core::model_table::ModelTable;
use ctxview_store::{Session, Settings, Source, ThreadRef, model_table};

use crate::arguments::{Arguments, Command};
use crate::output::Output;

enum Failure {
    /// Nothing could be read.
    Input(String),
    /// The call itself was wrong.
    Usage(String),
    Output(io::Error),
    /// There is a result, and it breaks a policy.
    Exceeded(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// A session that has been read and counted whole.
struct Opened {
    session: Session,
    counts: Counts,
    problems: Vec<Problem>,
    table: ModelTable,
    /// The window that the user declared for it.
    window: Option<Tokens>,
}

impl Opened {
    fn source(&self) -> Source<'_> {
        Source {
            session: &self.session,
            counts: &self.counts,
            table: &self.table,
            window: self.window,
        }
    }

    /// The call that was asked for, or else the last, from 1.
    fn call_number(&self, asked: Option<usize>) -> Result<usize, Failure> {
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

    fn open(reference: &str) -> Result<Self, Failure> {
        let session = Session::open(ThreadRef::parse(reference))
            .map_err(|error| Failure::Input(error.to_string()))?;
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
        Ok(Self {
            table,
            window: settings
                .ok()
                .and_then(|settings| settings.window_of(session.reference())),
            counts: Counts::of(session.thread()),
            session,
            problems,
        })
    }
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut output = Output::new(arguments.json);
    let outcome = match arguments.command {
        Command::List { folders } => list::run(folders, &mut output),
        Command::Report { reference } => report::run(&Opened::open(&reference)?, &mut output),
        Command::Show {
            reference,
            call,
            text,
        } => show::run(&Opened::open(&reference)?, call, text, &mut output),
        Command::Inspect {
            reference,
            call,
            expand,
        } => {
            let opened = Opened::open(&reference)?;
            inspect::run(
                &opened.session,
                opened.call_number(call)?,
                expand,
                &mut output,
            )
        }
        Command::Find(search) => find::run(&Opened::open(&search.reference)?, &search, &mut output),
        Command::Simulate(simulation) => simulate::run(
            &Opened::open(&simulation.reference)?,
            &simulation,
            &mut output,
        ),
        Command::Export(arguments) => export::run(
            &Opened::open(&arguments.reference)?,
            &arguments,
            &mut output,
        ),
        Command::Budget(arguments) => budget::run(&arguments, &mut output),
        Command::Collect(arguments) => collect::run(&arguments, &mut output),
        Command::Steps { reference } => steps::run(&Opened::open(&reference)?, &mut output),
    };
    let written = output.finish();
    outcome.and(written.map_err(Failure::Output))
}

fn main() -> ExitCode {
    let (message, status) = match run(Arguments::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Output(error)) => (format!("the output cannot be written ({error})"), 1),
        Err(Failure::Input(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
        Err(Failure::Exceeded(message)) => (message, 3),
    };
    output::warn(&message);
    ExitCode::from(status)
}
