//! `ctxview record`. Standard output is the agent's, so all that it says goes to standard error.

use std::ffi::OsString;
use std::path::PathBuf;

use ctxview_core::text::count;
use ctxview_record::{Error, Recording, Url, parse_upstream};

use crate::output::warn;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write [default: a new one among your recordings, which an open app shows by itself]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where the requests are to go [default: where the agent would have sent them]
    #[arg(long, value_name = "URL", value_parser = parse_upstream)]
    upstream: Option<Url>,
    /// The agent, with its own arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

/// Gives the exit status.
pub fn run(arguments: Arguments) -> i32 {
    record(arguments).unwrap_or_else(|error| {
        warn(&error.to_string());
        error.status()
    })
}

fn record(arguments: Arguments) -> Result<i32, Error> {
    let output = arguments.output.as_deref();
    let recording = Recording::prepare(&arguments.command, output, arguments.upstream)?;
    warn(&format!("Recording to {}", recording.path().display()));
    recording.notes().iter().for_each(|note| warn(note));

    let outcome = recording.run()?;
    outcome.warnings.iter().for_each(|warning| warn(warning));
    match outcome.path {
        Some(path) => {
            let calls = count(outcome.calls, "request");
            warn(&format!("Recorded {calls} in {}", path.display()));
        }
        None => warn("Nothing was recorded."),
    }
    Ok(outcome.status)
}
