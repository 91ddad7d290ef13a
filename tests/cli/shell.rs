//! How the program behaves among other programs: help, completions, colour and pipes.

use crate::claude_log::Log;
use crate::home::{Home, assert_says};

fn commands(home: &Home) -> Vec<String> {
    let help = home.run("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    names
        .filter(|name| *name != "help")
        .map(Into::into)
        .collect()
}

#[test]
fn every_command_has_examples_and_they_run() {
    let home = Home::empty();
    let log = Log::new().user("Hello").reply(100, "Hi").to_string();
    home.write("hand-ins/log.jsonl", &log);
    home.write(".claude/projects/log.jsonl", &log);
    assert_eq!(commands(&home).len(), 13);
    for command in commands(&home) {
        let help = home.run(&format!("{command} --help")).stdout;
        assert_says(&help, &format!("Examples:\n  ctxview {command}"));
        for example in help
            .lines()
            .filter_map(|line| line.strip_prefix("  ctxview "))
        {
            let run = home.run_with(example, &[("PATH", "no-programs")]);
            // An example of `record` gets as far as looking for its agent.
            let status = if command == "record" { 127 } else { 0 };
            assert_eq!(run.status, status, "{example}: {}", run.stderr);
        }
    }
}

#[test]
fn it_tells_its_version() {
    let expected = format!("ctxview {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(Home::empty().run("--version").stdout, expected);
}

#[test]
fn each_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Home::empty().run(&format!("completions {shell}")).stdout;
        assert_says(&script, "simulate");
        assert_says(&script, "keep-turns");
    }
}

#[test]
fn no_color_takes_the_colour_out_of_help_and_errors() {
    let has_colour = |arguments, variables: &[&str]| {
        let home = Home::empty();
        let mut command = home.command(arguments);
        let output = command
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap();
        [output.stdout, output.stderr].concat().contains(&0x1b)
    };
    for arguments in ["--help", "report"] {
        assert!(has_colour(arguments, &["CLICOLOR_FORCE"]));
        assert!(!has_colour(arguments, &["CLICOLOR_FORCE", "NO_COLOR"]));
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for arguments in [
        "--help",
        "completions zsh",
        "report lesson:fix-the-bug",
        "show lesson:fix-the-bug --text --json",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let home = Home::empty();
        let output = home.command(arguments).stdout(writer).output().unwrap();
        let ending = (output.status.code(), String::from_utf8(output.stderr));
        assert_eq!(ending, (Some(0), Ok(String::new())), "{arguments}");
    }
}
