//! Runs the agent as a shell would: with the terminal, with the signals, and up to its exit status.

use std::process::Command;

use crate::error::Error;

pub fn run(command: &mut Command) -> Result<i32, Error> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command.spawn().and_then(wait);
    status.map_err(|source| Error::CannotStart { program, source })
}

/// The handlers are set only now, so that the agent inherits a signal that is ignored, as under `nohup`.
#[cfg(unix)]
fn wait(child: std::process::Child) -> std::io::Result<i32> {
    use std::io::IsTerminal;

    use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, waitpid};
    use signal_hook::consts::*;
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;

    let agent = Pid::from_child(&child);
    let handled = [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
    let mut signals = SignalsInfo::<WithOrigin>::new(handled)?;
    loop {
        if let Some((_, status)) =
            waitpid(Some(agent), WaitOptions::NOHANG | WaitOptions::UNTRACED)?
        {
            let by_signal = status.terminating_signal().map(|signal| 128 + signal);
            if let Some(status) = status.exit_status().or(by_signal) {
                return Ok(status);
            }
            // An agent that suspends only itself would leave the shell waiting for us.
            if std::io::stdin().is_terminal() {
                kill_process(getpid(), Signal::TSTP)?;
                kill_process(agent, Signal::CONT)?;
            }
        }
        for origin in signals.wait() {
            // The terminal sends its keys to the agent too, and a second Ctrl+C would end it.
            let is_key = origin.process.is_none() && matches!(origin.signal, SIGINT | SIGQUIT);
            let signal = Signal::from_named_raw(origin.signal);
            if let Some(signal) = signal.filter(|it| *it != Signal::CHILD && !is_key) {
                kill_process(agent, signal)?;
            }
        }
    }
}

/// The console sends Ctrl+C to the agent too, and the proxy must outlive it.
#[cfg(windows)]
fn wait(mut child: std::process::Child) -> std::io::Result<i32> {
    use signal_hook::consts::{SIGBREAK, SIGINT};

    for signal in [SIGINT, SIGBREAK] {
        signal_hook::flag::register(signal, std::sync::Arc::default())?;
    }
    Ok(child.wait()?.code().unwrap_or(1))
}
