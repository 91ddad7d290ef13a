use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use ctxview_core::model::{BlockId, Category, Tokens};
use ctxview_core::number;
use ctxview_evict::{Fact, Options, StrategyName};

/// Shows what a coding agent's model received, call by call.
#[derive(Parser)]
#[command(version)]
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
        #[arg(long, value_name = "N", value_parser = parse_count)]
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
        #[arg(long, value_name = "N", value_parser = parse_count)]
        call: Option<usize>,
        /// List each category's messages and parts
        #[arg(long)]
        expand: bool,
    },
    /// Tell whether a phrase was in the window
    Find(crate::find::Arguments),
    /// Replay a session under an eviction strategy and a budget
    Simulate(Simulate),
    /// Write a session as a page, a figure, a table or a lesson
    Export(crate::export::Arguments),
    /// Measure a project folder's instruction, memory and skill files as they are today
    Budget(crate::budget::Arguments),
    /// Gather a folder of hand-ins or sessions into one table
    Collect(crate::collect::Arguments),
    /// Give a lesson's steps, with their figures filled in
    Steps {
        #[arg(value_name = "REF")]
        reference: String,
    },
    /// Print the script that makes a shell complete ctxview's commands
    Completions { shell: clap_complete::Shell },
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
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = Options::default().keep_turns)]
    keep_turns: usize,
    /// For summarise: the largest digest [default: a tenth of the budget, at most 2000]
    #[arg(long, value_name = "N", value_parser = parse_tokens)]
    digest_tokens: Option<Tokens>,
    /// For clear-tool-results and anthropic-context-editing: how many of the newest results stay
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = Options::default().keep_results)]
    keep_results: usize,
    /// For presets: keep the source's fixed sizes even at a budget below 200000
    #[arg(long)]
    no_scale: bool,
    /// Never remove this block (an id from `show`, such as b12) or category; may be repeated
    #[arg(long, value_name = "ID|CATEGORY", value_parser = parse_pin)]
    pin: Vec<Pin>,
    /// Tell at which call a block (such as b12) or a phrase goes
    #[arg(long, value_name = "ID|PHRASE", value_parser = parse_fact)]
    pub follow: Option<Fact>,
}

#[derive(Clone)]
enum Pin {
    Block(BlockId),
    Category(Category),
}

impl Simulate {
    pub fn options(&self) -> Options {
        let mut options = Options {
            keep_turns: self.keep_turns,
            digest_tokens: self.digest_tokens,
            keep_results: self.keep_results,
            scale_presets: !self.no_scale,
            ..Options::default()
        };
        for pin in &self.pin {
            match pin {
                Pin::Block(id) => options.pinned_blocks.push(*id),
                Pin::Category(category) => options.pinned_categories.push(*category),
            }
        }
        options
    }
}

pub fn strategy_parser() -> impl TypedValueParser<Value = StrategyName> {
    let names = StrategyName::ALL.map(|name| PossibleValue::new(name.key()).help(name.rule()));
    let find = |key: String| {
        StrategyName::ALL
            .into_iter()
            .find(|name| name.key() == key)
            .ok_or("no such strategy")
    };
    PossibleValuesParser::new(names).try_map(find)
}

fn parse_block(text: &str) -> Option<BlockId> {
    let number: u32 = text.strip_prefix('b')?.parse().ok()?;
    number.checked_sub(1).map(BlockId)
}

fn parse_pin(text: &str) -> Result<Pin, String> {
    let category = Category::ALL
        .into_iter()
        .find(|category| category.key() == text);
    let pin = category
        .map(Pin::Category)
        .or(parse_block(text).map(Pin::Block));
    pin.ok_or_else(|| {
        format!(
            "give a block's id, such as b12, or one of {}",
            Category::ALL.map(Category::key).join(", ")
        )
    })
}

fn parse_fact(text: &str) -> Result<Fact, &'static str> {
    let phrase = (!text.trim().is_empty()).then(|| Fact::Phrase(text.to_owned()));
    parse_block(text)
        .map(Fact::Block)
        .or(phrase)
        .ok_or("give a block's id, such as b12, or some words")
}

pub fn parse_tokens(text: &str) -> Result<Tokens, String> {
    number::parse_within(text, 1, None).map(Tokens)
}

pub fn parse_count(text: &str) -> Result<usize, String> {
    let number = number::parse(text)?;
    usize::try_from(number).map_err(|error| error.to_string())
}
