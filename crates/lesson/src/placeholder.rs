//! The notation for the placeholders in a lesson's steps, such as `{size rules@fresh:2}`.
//! `docs/lessons.md` lists them.

use ctxview_core::model::Tokens;
use ctxview_evict::StrategyName;

const NAMES: &str = "tokens, new, sent_again, removed, free, sent_so_far, cached, typed, typed_share, \
    messages, labels, calls, peak, largest_call, size, share, position, to_frontier, leaves, paid, always_on, overflow, \
    goes, misses, lost, cost, bill or missed";

#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    Words(&'a str),
    Placeholder(Placeholder<'a>),
}

#[derive(Debug, PartialEq)]
pub struct Placeholder<'a> {
    /// The placeholder as written, with its braces.
    pub source: &'a str,
    pub quantity: Quantity<'a>,
    /// What stands after its @.
    session: Option<&'a str>,
    call: Option<u32>,
}

/// The call that a placeholder is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallPlace {
    OfStep,
    /// From 1.
    Number(u32),
    Largest,
    Last,
}

#[derive(Debug, PartialEq)]
pub enum Quantity<'a> {
    Tokens,
    New,
    SentAgain,
    Removed,
    Free,
    SentSoFar,
    Cached,
    Typed,
    TypedShare,
    Messages,
    Labels,
    Calls,
    Peak,
    LargestCall,
    Cost,
    Bill,
    Missed,
    /// Of blocks or categories.
    Size(Vec<&'a str>),
    Share(Vec<&'a str>),
    Position(&'a str),
    ToFrontier(&'a str),
    Leaves(&'a str),
    Paid(Vec<&'a str>),
    AlwaysOn(Vec<&'a str>),
    /// None for the step's budget.
    Overflow(Option<Tokens>),
    Goes(StrategyName),
    Misses(StrategyName),
    Lost(StrategyName),
}

/// A text in which no brace starts a placeholder.
pub fn escaped(words: &str) -> String {
    words.replace('{', "{{").replace('}', "}}")
}

/// Splits a step's text. An error gives the fault and then, after a semicolon, the remedy.
pub fn parse(text: &str) -> Result<Vec<Piece<'_>>, String> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(at) = rest.find(['{', '}']) {
        pieces.push(Piece::Words(&rest[..at]));
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            pieces.push(Piece::Words(&rest[..1]));
            rest = &rest[2..];
            continue;
        }
        let end = rest
            .find('}')
            .filter(|end| *end > 0 && !rest[1..*end].contains('{'))
            .ok_or("a brace has no partner; close the placeholder, or double a plain brace")?;
        let source = &rest[..=end];
        let placeholder =
            Placeholder::parse(source).map_err(|fault| format!("`{source}` {fault}"))?;
        pieces.push(Piece::Placeholder(placeholder));
        rest = &rest[end + 1..];
    }
    pieces.push(Piece::Words(rest));
    Ok(pieces)
}

impl<'a> Placeholder<'a> {
    /// The session, which is None for the step's own, and the call. A session's id goes before the
    /// words `largest` and `last`.
    pub fn target(&self, is_session: impl Fn(&str) -> bool) -> (Option<&'a str>, CallPlace) {
        match (self.session, self.call) {
            (session, Some(call)) => (session, CallPlace::Number(call)),
            (None, None) => (None, CallPlace::OfStep),
            (Some(id), None) if is_session(id) => (Some(id), CallPlace::Last),
            (Some("largest"), None) => (None, CallPlace::Largest),
            (Some("last"), None) => (None, CallPlace::Last),
            (unknown, None) => (unknown, CallPlace::Last),
        }
    }

    /// The same quantity, with other blocks and at another place.
    pub fn spelled(&self, blocks: &[String], session: Option<&str>, call: CallPlace) -> String {
        let inside = &self.source[1..self.source.len() - 1];
        let quantity = inside.rsplit_once('@').map_or(inside, |(before, _)| before);
        let quantity = match (quantity.split_whitespace().next(), blocks) {
            (Some(name), [_, ..]) => format!("{name} {}", blocks.join(" ")),
            _ => quantity.trim().to_owned(),
        };
        let place = match (session, call) {
            (Some(session), CallPlace::Number(call)) => format!("@{session}:{call}"),
            (Some(session), _) => format!("@{session}"),
            (None, CallPlace::Number(call)) => format!("@{call}"),
            (None, CallPlace::Largest) => "@largest".into(),
            (None, CallPlace::Last) => "@last".into(),
            (None, CallPlace::OfStep) => String::new(),
        };
        format!("{{{quantity}{place}}}")
    }

    fn parse(source: &'a str) -> Result<Self, String> {
        let inside = &source[1..source.len() - 1];
        let (quantity, place) = match inside.rsplit_once('@') {
            Some((quantity, place)) => (quantity, Some(place.trim())),
            None => (inside, None),
        };
        let (session, call) = match place {
            None => (None, None),
            Some(place) => parse_place(place)
                .ok_or("has no place after its @; write @call, @session or @session:call")?,
        };
        Ok(Self {
            source,
            quantity: Quantity::parse(quantity)?,
            session,
            call,
        })
    }
}

fn parse_place(place: &str) -> Option<(Option<&str>, Option<u32>)> {
    match (place.parse(), place.split_once(':')) {
        (Ok(call), _) => Some((None, Some(call))),
        (_, Some((session, call))) => Some((Some(session), Some(call.parse().ok()?))),
        _ => (!place.is_empty()).then_some((Some(place), None)),
    }
}

impl<'a> Quantity<'a> {
    /// The blocks or categories that it names.
    pub fn blocks(&self) -> &[&'a str] {
        match self {
            Self::Size(names) | Self::Share(names) | Self::Paid(names) | Self::AlwaysOn(names) => {
                names
            }
            Self::Position(name) | Self::ToFrontier(name) | Self::Leaves(name) => {
                std::slice::from_ref(name)
            }
            _ => &[],
        }
    }

    fn parse(text: &'a str) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        let name = words.next().unwrap_or_default();
        let arguments: Vec<_> = words.collect();
        let bare = |quantity| match arguments[..] {
            [] => Ok(quantity),
            _ => Err(format!("takes nothing after its name; write {{{name}}}")),
        };
        let one = |what: &str| match arguments[..] {
            [only] => Ok(only),
            _ => Err(format!("needs one {what}; put it after `{name}`")),
        };
        let several = || match arguments[..] {
            [] => Err(format!("names no block; put an id after `{name}`")),
            _ => Ok(arguments.clone()),
        };
        match name {
            "tokens" => bare(Self::Tokens),
            "new" => bare(Self::New),
            "sent_again" => bare(Self::SentAgain),
            "removed" => bare(Self::Removed),
            "free" => bare(Self::Free),
            "sent_so_far" => bare(Self::SentSoFar),
            "cached" => bare(Self::Cached),
            "typed" => bare(Self::Typed),
            "typed_share" => bare(Self::TypedShare),
            "messages" => bare(Self::Messages),
            "labels" => bare(Self::Labels),
            "calls" => bare(Self::Calls),
            "peak" => bare(Self::Peak),
            "largest_call" => bare(Self::LargestCall),
            "cost" => bare(Self::Cost),
            "bill" => bare(Self::Bill),
            "missed" => bare(Self::Missed),
            "size" => several().map(Self::Size),
            "share" => several().map(Self::Share),
            "paid" => several().map(Self::Paid),
            "always_on" => several().map(Self::AlwaysOn),
            "position" => one("block's id").map(Self::Position),
            "to_frontier" => one("block's id").map(Self::ToFrontier),
            "leaves" => one("block's id").map(Self::Leaves),
            "overflow" if arguments.is_empty() => Ok(Self::Overflow(None)),
            "overflow" => parse_tokens(one("number")?).map(|size| Self::Overflow(Some(size))),
            "lost" => parse_strategy(one("strategy")?).map(Self::Lost),
            "goes" => parse_strategy(one("strategy")?).map(Self::Goes),
            "misses" => parse_strategy(one("strategy")?).map(Self::Misses),
            _ => Err(format!(
                "is no placeholder; double a plain brace, or use {NAMES}"
            )),
        }
    }
}

fn parse_tokens(text: &str) -> Result<Tokens, String> {
    ctxview_core::number::parse(text)
        .map(Tokens)
        .map_err(|_| "has no clear number of tokens; write one such as 8000".into())
}

fn parse_strategy(key: &str) -> Result<StrategyName, String> {
    let mut all = StrategyName::ALL.into_iter();
    all.find(|name| name.key() == key).ok_or_else(|| {
        let keys = StrategyName::ALL.map(StrategyName::key).join(", ");
        format!("names no strategy; use one of {keys}")
    })
}
