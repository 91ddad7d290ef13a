//! Parses the values that several commands take.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ctxview_core::model::Tokens;
use ctxview_core::number;
use ctxview_evict::StrategyName;
use ctxview_views::Grouping;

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

pub fn grouping_parser() -> impl TypedValueParser<Value = Grouping> {
    let keys = Grouping::ALL.map(<&str>::from);
    PossibleValuesParser::new(keys).try_map(|key| key.parse::<Grouping>())
}

pub fn parse_tokens(text: &str) -> Result<Tokens, String> {
    number::parse_within(text, 1, None).map(Tokens)
}

pub fn parse_count(text: &str) -> Result<usize, String> {
    let number = number::parse(text)?;
    usize::try_from(number).map_err(|error| error.to_string())
}
