//! What the program tells about itself: examples in its help, and completions for a shell.

use clap::{CommandFactory, FromArgMatches};
use clap_complete::Shell;

use crate::Failure;
use crate::arguments::Arguments;
use crate::output::Output;
use crate::paths::with_expansion;

const ABOUT_REFS: &str =
    "A REF is a session file, FILE#ID where a file holds several threads, or lesson:fix-the-bug.";

/// A command's first example stands in the program's own help too.
const EXAMPLES: &[&str] = &[
    "list",
    "list ~/.claude/projects --json",
    "record -- claude",
    "record -o run.jsonl -- python agent.py",
    "report lesson:fix-the-bug",
    "profile lesson:the-bill",
    "show lesson:fix-the-bug --call 3",
    "show lesson:fix-the-bug --call 1 --text",
    "inspect lesson:fix-the-bug --call 3 --expand",
    "find lesson:fix-the-bug standard library",
    "simulate lesson:fix-the-bug --strategy keep-recent --budget 8000",
    "simulate lesson:fix-the-bug --strategy summarise --budget 8000 --pin memory",
    "simulate lesson:mcp --strategy sliding-window --budget 8000 --without desk",
    "export lesson:fix-the-bug --format html -o lesson.html",
    "export lesson:fix-the-bug --format png --call 3 -o call.png",
    "export lesson:fix-the-bug --format html --text masked --review",
    "budget . --limit instructions=2000",
    "collect hand-ins --csv class.csv",
    "steps lesson:fix-the-bug",
    "completions bash",
];

pub fn parse_arguments() -> Arguments {
    Arguments::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit())
}

pub fn completions(shell: Shell, output: &mut Output) -> Result<(), Failure> {
    // Writing straight to a closed pipe would make the generator panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "ctxview", &mut script);
    Ok(output.line(String::from_utf8_lossy(&script).trim_end())?)
}

fn command() -> clap::Command {
    let command = Arguments::command();
    let first_examples = command
        .get_subcommands()
        .filter_map(|each| examples_of(each.get_name()).next());
    let help = help_with(first_examples.collect());
    command.after_help(help).mut_subcommands(|each| {
        let help = help_with(examples_of(each.get_name()).collect());
        each.after_help(help).mut_args(with_expansion)
    })
}

fn examples_of(name: &str) -> impl Iterator<Item = &'static str> {
    let is_own = move |example: &&str| example.split(' ').next() == Some(name);
    EXAMPLES.iter().copied().filter(is_own)
}

fn help_with(examples: Vec<&str>) -> String {
    let list = format!("Examples:\n  ctxview {}", examples.join("\n  ctxview "));
    match list.contains("lesson:") {
        true => format!("{ABOUT_REFS}\n\n{list}"),
        false => list,
    }
}
