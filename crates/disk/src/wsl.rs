//! The Linux systems inside Windows. WSL can take any time to answer, so every wait has a limit.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use crate::discovery::places_in;
use crate::user_folders;

/// Enough for a stopped distribution to start.
const TIME_LIMIT: Duration = Duration::from_secs(15);

#[derive(Debug, Default, PartialEq)]
pub struct WslSearch {
    pub places: Vec<PathBuf>,
    /// WSL itself, or the distributions, that did not answer in time.
    unanswered: Vec<String>,
}

impl WslSearch {
    /// Looks in the harnesses' usual places in every home of every distribution.
    pub fn run() -> Self {
        // The distributions belong to the real profile.
        if !cfg!(windows) || user_folders::is_redirected() {
            return Self::default();
        }
        let deadline = Instant::now() + TIME_LIMIT;
        let mut command = Command::new("wsl.exe");
        match output_by(command.args(["--list", "--quiet"]), deadline) {
            Some(listing) => Self::in_roots(roots_in(&listing), places_under, deadline),
            None => Self {
                places: Vec::new(),
                unanswered: vec!["WSL".into()],
            },
        }
    }

    pub fn warning(&self) -> Option<String> {
        let names = self.unanswered.join(", ");
        (!names.is_empty()).then(|| {
            format!("No answer came from {names}, so sessions there may be missing. Start WSL, then look again.")
        })
    }

    fn in_roots(roots: Vec<PathBuf>, search: fn(&Path) -> Vec<PathBuf>, deadline: Instant) -> Self {
        let start = |root: PathBuf| (root.display().to_string(), spawn(move || search(&root)));
        let searches: Vec<_> = roots.into_iter().map(start).collect();
        let mut found = Self::default();
        for (name, answer) in searches {
            match receive_by(&answer, deadline) {
                Some(places) => found.places.extend(places),
                None => found.unanswered.push(name),
            }
        }
        found
    }
}

/// A read of the file system cannot be cancelled, so a thread that hangs in one is left behind.
fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, answer) = channel();
    std::thread::spawn(move || sender.send(work()).ok());
    answer
}

fn receive_by<T>(answer: &Receiver<T>, deadline: Instant) -> Option<T> {
    let time_left = deadline.saturating_duration_since(Instant::now());
    answer.recv_timeout(time_left).ok()
}

/// What a program prints, which is nothing if it is missing or fails. None if it had to be ended.
fn output_by(command: &mut Command, deadline: Instant) -> Option<Vec<u8>> {
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
    }
    // Where WSL is not installed, `wsl.exe` may wait for a key.
    command.stdin(Stdio::null()).stderr(Stdio::null());
    let Ok(mut child) = command.stdout(Stdio::piped()).spawn() else {
        return Some(Vec::new());
    };
    let mut pipe = child.stdout.take().expect("the output is piped");
    let output = spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).map(|_| bytes)
    });
    while Instant::now() < deadline {
        match child.try_wait() {
            Ok(None) => std::thread::sleep(Duration::from_millis(10)),
            Ok(Some(status)) if status.success() => return receive_by(&output, deadline)?.ok(),
            _ => return Some(Vec::new()),
        }
    }
    // Killing fails only if the program has just ended.
    let _ = child.kill();
    spawn(move || child.wait());
    None
}

/// `wsl.exe` prints UTF-16 unless it is told otherwise. A distribution's name is ASCII.
fn roots_in(listing: &[u8]) -> Vec<PathBuf> {
    let names: String = listing
        .iter()
        .filter(|byte| byte.is_ascii() && **byte != 0)
        .map(|byte| char::from(*byte))
        .collect();
    names
        .split_whitespace()
        .map(|name| format!(r"\\wsl$\{name}").into())
        .collect()
}

fn places_under(root: &Path) -> Vec<PathBuf> {
    let users = std::fs::read_dir(root.join("home")).into_iter().flatten();
    let homes = users.flatten().map(|user| user.path());
    // Windows's variables say nothing about a Linux system inside it.
    homes
        .chain([root.join("root")])
        .flat_map(|home| places_in(&home, &|_| None))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_seconds(seconds: u64) -> Instant {
        Instant::now() + Duration::from_secs(seconds)
    }

    fn shell(unix_script: &str, windows_script: &str) -> Command {
        let (program, arguments) = match cfg!(windows) {
            true => ("cmd", ["/c", windows_script]),
            false => ("sh", ["-c", unix_script]),
        };
        let mut command = Command::new(program);
        command.args(arguments);
        command
    }

    #[test]
    fn distributions_are_read_from_either_encoding() {
        let text = "\u{feff}Ubuntu-24.04\r\nDebian\r\n";
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let expected = [r"\\wsl$\Ubuntu-24.04", r"\\wsl$\Debian"].map(PathBuf::from);
        assert_eq!(roots_in(&wide), expected);
        assert_eq!(roots_in(text.as_bytes()), expected);
    }

    #[test]
    fn a_distribution_that_hangs_is_named_and_hides_no_other() {
        let root = tempfile::tempdir().unwrap();
        let projects = root.path().join("home/student/.claude/projects");
        std::fs::create_dir_all(&projects).unwrap();
        let search = |root: &Path| {
            if root == "stuck" {
                std::thread::sleep(Duration::MAX);
            }
            places_under(root)
        };
        let roots = vec!["stuck".into(), root.path().to_owned()];
        let found = WslSearch::in_roots(roots, search, in_seconds(2));
        assert_eq!(found.places, [projects]);
        assert!(found.warning().unwrap().contains("from stuck,"));
    }

    #[test]
    fn only_a_program_that_succeeds_gives_a_listing() {
        let output = |mut command: Command| output_by(&mut command, in_seconds(60)).unwrap();
        let listing = output(shell("echo Debian", "echo Debian"));
        assert_eq!(listing.trim_ascii(), b"Debian");
        assert_eq!(output(shell("echo No; exit 1", "echo No & exit 1")), b"");
        assert_eq!(output(Command::new("no-such-program")), b"");
    }

    #[test]
    fn a_program_that_hangs_is_given_up() {
        let mut endless = shell("exec sleep 600", "for /l %n in (1,1,2000000000) do @rem");
        assert_eq!(output_by(&mut endless, in_seconds(1)), None);
    }
}
