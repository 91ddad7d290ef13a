use std::path::PathBuf;

use clap::Args;
use ctxview_core::model::{BlockId, Category, Tokens};
use ctxview_evict::{Fact, Options, StrategyName};

use crate::parsers::{parse_count, parse_tokens, strategy_parser};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "REF")]
    pub reference: String,
    /// The rule for making room
    #[arg(long, value_name = "NAME", value_parser = strategy_parser(), required_unless_present = "rule")]
    pub strategy: Option<StrategyName>,
    /// In place of a strategy, a Rhai file with `fn score(block)`. The lowest score goes first
    #[arg(long, value_name = "FILE", conflicts_with = "strategy")]
    pub rule: Option<PathBuf>,
    /// Leave a category, a file, a tool or an MCP server out of every call; may be repeated
    #[arg(long, value_name = "NAME")]
    pub without: Vec<String>,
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

impl Arguments {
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
