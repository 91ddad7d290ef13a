//! The command line, on the same crates as the app.

mod arguments;
mod budget;
mod collect;
mod export;
mod find;
mod help;
mod inspect;
mod list;
mod opening;
mod output;
mod parsers;
mod paths;
mod profile;
mod record;
mod report;
mod review;
mod saving;
mod show;
mod simulate;
mod steps;
mod table;

use std::io;
use std::process::ExitCode;

use crate::arguments::{Arguments, Command};
use crate::opening::{open, open_without_freeing};
use crate::output::Output;

/// Reading a log makes millions of small allocations, for which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

enum Failure {
    /// Nothing could be read.
    Input(String),
    /// The arguments were wrong.
    Usage(String),
    Output(io::Error),
    /// There is a result, and it breaks a policy.
    Exceeded(String),
}

impl Failure {
    fn input(cause: impl ToString) -> Self {
        Self::Input(cause.to_string())
    }
}

impl From<ctxview_session::Failure> for Failure {
    fn from(failure: ctxview_session::Failure) -> Self {
        Self::Input(failure.message)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut output = Output::new(arguments.json);
    let outcome = match arguments.command {
        Command::List { folders } => list::run(folders, &mut output),
        Command::Report { reference } => {
            report::run(open_without_freeing(&reference)?, &mut output)
        }
        Command::Profile { reference } => {
            profile::run(open_without_freeing(&reference)?, &mut output)
        }
        Command::Show {
            reference,
            call,
            text,
        } => show::run(open(&reference)?, call, text, &mut output),
        Command::Inspect {
            reference,
            call,
            expand,
        } => inspect::run(open(&reference)?, call, expand, &mut output),
        Command::Find(search) => find::run(open(&search.reference)?, &search, &mut output),
        Command::Simulate(simulation) => {
            simulate::run(open(&simulation.reference)?, &simulation, &mut output)
        }
        Command::Export(arguments) => {
            export::run(open(&arguments.reference)?, &arguments, &mut output)
        }
        Command::Budget(arguments) => budget::run(&arguments, &mut output),
        Command::Collect(arguments) => collect::run(&arguments, &mut output),
        Command::Record(arguments) => std::process::exit(record::run(arguments)),
        Command::Steps { reference } => steps::run(open(&reference)?, &mut output),
        Command::Completions { shell } => help::completions(shell, &mut output),
    };
    let written = output.finish();
    outcome.and(written.map_err(Failure::Output))
}

fn main() -> ExitCode {
    let (message, status) = match run(help::parse_arguments()) {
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
