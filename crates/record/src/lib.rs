//! Runs an agent behind a proxy on loopback, and records what it sends to its model.
//!
//! The proxy only copies bytes. Another thread parses and writes them, so that no fault in recording reaches the agent.

mod child;
mod error;
mod harnesses;
mod plan;
mod proxy;
mod recorder;
mod routes;
mod settings;
mod tally;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use url::Url;

pub use self::error::Error;
use self::plan::Plan;
use self::proxy::Listener;
use self::recorder::RecordingFile;
use self::routes::Routes;
pub use self::routes::parse_upstream;

/// A recording that is ready to start. Nothing has been run yet.
pub struct Recording {
    listener: Listener,
    plan: Plan,
    file: RecordingFile,
}

pub struct Outcome {
    /// The agent's, as a shell gives it.
    pub status: i32,
    pub calls: usize,
    /// None if nothing was recorded, and so no file was kept.
    pub path: Option<PathBuf>,
    /// What went wrong, each with its likely cause.
    pub warnings: Vec<String>,
}

impl Recording {
    /// `upstream` takes the place of every address that would be found in the agent's settings.
    pub fn prepare(
        command: &[OsString],
        output: Option<&Path>,
        upstream: Option<Url>,
    ) -> Result<Self, Error> {
        let listener = Listener::bind().map_err(Error::Setup)?;
        let routes = Routes::new(listener.address, upstream).map_err(Error::Setup)?;
        let plan = harnesses::plan(command, routes)?;
        let file = RecordingFile::create(output, &plan.name)?;
        Ok(Self {
            listener,
            plan,
            file,
        })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// How the proxy changes what this agent sends.
    pub fn notes(&self) -> &[String] {
        &self.plan.notes
    }

    /// Returns once the agent has ended and all is written. Meanwhile nothing is printed.
    pub fn run(self) -> Result<Outcome, Error> {
        let Self {
            listener,
            plan,
            file,
        } = self;
        let (events, recorder) = recorder::start(file);
        let started = listener.serve(plan.routes.clone(), events);
        let status = started.map_err(Error::Setup).and_then(|proxy| {
            let status = child::run(&mut plan.command());
            proxy.stop();
            status
        });
        let (tally, path) = recorder.finish();
        let status = status?;
        Ok(Outcome {
            status,
            calls: tally.calls,
            path,
            warnings: tally.warnings(status, plan.likely_cause),
        })
    }
}
