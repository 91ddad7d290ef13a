//! The agent's process, and the recording's file.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use signal_hook::consts::{SIGHUP, SIGINT};

use super::agent::{Agent, recorder, write_program};
use super::model::Model;
use crate::home::{Home, assert_says, column};

fn signal(agent: &Agent, name: &str) {
    let script = format!("kill -s {name} {}", agent.recorder.id());
    assert!(
        Command::new("sh")
            .args(["-c", &script])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_signal_reaches_the_agent_whose_status_is_ours() {
    // Under `nohup` or in the background these are ignored, and a child's script could not trap them.
    // A handler, unlike ignoring, is not inherited.
    for signal in [SIGINT, SIGHUP] {
        signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
    }
    let (home, model) = (Home::empty(), Model::usual());
    let script = "#!/bin/sh\ntrap 'exit 11' INT\ntrap 'exit 12' HUP\nenv\necho\nwhile :; do sleep 0.02; done\n";
    write_program(&home, "waiting", script);
    for (name, status) in [("INT", 11), ("HUP", 12), ("TERM", 143)] {
        let agent = Agent::start(
            home.command("record -- ./waiting")
                .env("OPENAI_BASE_URL", &model.url),
        );
        agent.ask(&["Fruit?"]);
        signal(&agent, name);
        assert_eq!(agent.finish().status, status, "{name}");
    }
    let formats = column(&home.json("list")["sessions"], "format");
    assert_eq!(formats, json!(["recording", "recording", "recording"]));
}

#[test]
fn what_was_recorded_survives_a_kill() {
    let (home, model) = (Home::empty(), Model::usual());
    let mut agent = Agent::with_model(&home, &model.url);
    agent.ask(&["Fruit?"]);
    while home.run("show log.jsonl").status != 0 {
        std::thread::sleep(Duration::from_millis(10));
    }
    agent.recorder.kill().unwrap();
    agent.finish();
    assert_eq!(home.texts(1), ["Fruit?"]);
    assert_eq!(home.report()["problems"], json!([]));
}

#[test]
fn a_full_disk_costs_only_the_calls_that_do_not_fit() {
    let (home, model) = (Home::empty(), Model::usual());
    let unlimited = recorder(&home, "-o log.jsonl", "agent");
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -f 8; exec \"$@\"", "sh"]);
    command
        .arg(unlimited.get_program())
        .args(unlimited.get_args());
    command
        .current_dir(home.path("."))
        .env_clear()
        .env("HOME", home.path("."));
    let agent = Agent::start(command.env("OPENAI_BASE_URL", &model.url));
    for prompts in [
        &["Fruit?"][..],
        &["Fruit?", &"pear ".repeat(9000)],
        &["Fruit?", "More?"],
    ] {
        assert_says(&agent.ask(prompts), "Plum.");
    }
    let run = agent.finish();
    assert_eq!(run.status, 7);
    assert_says(
        &run.stderr,
        "1 call reached the model, but could not be recorded",
    );
    assert_eq!(home.texts(2), ["Fruit?", "Plum.", "More?"]);
    assert_eq!(home.report()["problems"], json!([]));
}

#[test]
fn nothing_starts_where_a_file_would_be_lost_or_the_program_is_missing() {
    let home = Home::with("earlier work");
    let run = home.run("record -o log.jsonl -- /bin/echo started");
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    assert_says(&run.stderr, "exists, and a recording replaces nothing");
    assert_eq!(
        std::fs::read(home.path(Home::LOG)).unwrap(),
        b"earlier work"
    );

    assert_says(
        &home.run("record -- log.jsonl").stderr,
        "as in `python log.jsonl`",
    );
    let run = home.run("record -o new.jsonl -- no-such-agent");
    assert_eq!(run.status, 127);
    assert!(!home.path("new.jsonl").exists());
    assert_eq!(
        home.run("record --upstream model.test -- /bin/echo").status,
        2
    );
}
