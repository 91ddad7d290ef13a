use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use ctxview_core::evict::{Options, StrategyName};
use ctxview_core::model::Tokens;

const EXAMPLES: &str = "\
A REF is a session file, FILE#ID where a file holds several threads, or lesson:fix-the-bug.

Examples:
  ctxview list
  ctxview report lesson:fix-the-bug
  ctxview show lesson:fix-the-bug --call 3
  ctxview simulate lesson:fix-the-bug --strategy keep-recent --budget 8000";

/// Shows what a coding agent's model received, call by call.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON in place of a table
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the sessions under some folders, or else in the harnesses' usual places
    List {
        #[arg(value_name = "DIR")]
        folders: Vec<PathBuf>,
    },
    /// Give each call's size and what it is made of
    Report {
        #[arg(value_name = "REF")]
        reference: String,
    },
    /// Give the blocks that the model received on one call, in order
    Show {
        #[arg(value_name = "REF")]
        reference: String,
        /// The call, from 1 [default: the last]
        #[arg(long, value_name = "N")]
        call: Option<usize>,
        /// Print each block's whole text in place of the table
        #[arg(long)]
        text: bool,
    },
    /// Measure one call's request in bytes, by its captured form alone
    Inspect {
        #[arg(value_name = "REF")]
        reference: String,
        /// The call, from 1 [default: the last]
        #[arg(long, value_name = "N")]
        call: Option<usize>,
        /// List each category's messages and parts
        #[arg(long)]
        expand: bool,
    },
    /// Replay a session under an eviction strategy and a budget
    Simulate(Simulate),
}

#[derive(Args)]
pub struct Simulate {
    #[arg(value_name = "REF")]
    pub reference: String,
    /// The rule for making room
    #[arg(long, value_name = "NAME", value_parser = strategy_parser())]
    pub strategy: StrategyName,
    /// The most tokens that a call may send
    #[arg(long, value_name = "N", value_parser = parse_tokens, allow_negative_numbers = true)]
    pub budget: Tokens,
    /// For keep-recent: how many finished turns stay beside the current one
    #[arg(long, value_name = "N", default_value_t = Options::default().keep_turns)]
    keep_turns: usize,
    /// For summarise: the largest digest [default: a tenth of the budget, at most 2000]
    #[arg(long, value_name = "N", value_parser = parse_tokens)]
    digest_tokens: Option<Tokens>,
}

impl Simulate {
    pub fn options(&self) -> Options {
        Options {
            keep_turns: self.keep_turns,
            digest_tokens: self.digest_tokens,
        }
    }
}

fn strategy_parser() -> impl TypedValueParser<Value = StrategyName> {
    let names = StrategyName::BASIC.map(|name| PossibleValue::new(name.key()).help(name.rule()));
    let find = |key: String| {
        StrategyName::BASIC
            .into_iter()
            .find(|name| name.key() == key)
            .ok_or("no such strategy")
    };
    PossibleValuesParser::new(names).try_map(find)
}

fn parse_tokens(text: &str) -> Result<Tokens, &'static str> {
    let tokens = text.parse().ok().filter(|tokens| *tokens > 0);
    tokens
        .map(Tokens)
        .ok_or("give a whole number of tokens, 1 or more, such as 8000")
}
