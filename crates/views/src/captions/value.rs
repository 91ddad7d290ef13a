//! What each figure comes to, and how it is written.

use std::collections::BTreeSet;
use std::fmt;

use ctxview_core::account::count_messages;
use ctxview_core::layout::{Layout, Position};
use ctxview_core::model::{BlockId, Category, Step, Tokens};
use ctxview_evict::figure::Quantity;

use super::books::Books;

pub enum Value {
    /// It follows from the provider's figures alone.
    Reported(Tokens),
    Estimate(Tokens),
    Share {
        part: Tokens,
        whole: Tokens,
    },
    /// A call's number, or a count.
    Plain(usize),
}

impl Value {
    fn tokens(tokens: Tokens, is_reported: bool) -> Self {
        if is_reported {
            Self::Reported(tokens)
        } else {
            Self::Estimate(tokens)
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Reported(tokens) => write!(out, "{tokens}"),
            Self::Estimate(tokens) => write!(out, "≈{tokens}"),
            Self::Plain(number) => write!(out, "{number}"),
            Self::Share { part, whole } => match 100.0 * part.0 as f64 / whole.0.max(1) as f64 {
                percent if percent > 0.0 && percent < 1.0 => write!(out, "<1%"),
                percent => write!(out, "≈{}%", percent.round()),
            },
        }
    }
}

/// The call that a figure is about.
pub struct Scene<'a> {
    pub all: &'a [Books<'a>],
    pub books: &'a Books<'a>,
    pub index: usize,
    pub step: &'a Step,
}

impl Scene<'_> {
    /// An error gives the reason and then, after a semicolon, the remedy.
    pub fn value_of(&self, quantity: &Quantity) -> Result<Value, String> {
        let Self { books, index, .. } = *self;
        let (account, calls) = (&books.accounts[index], books.accounts.len());
        let growth = account.growth;
        let share = |part| Value::Share {
            part,
            whole: account.tokens,
        };
        Ok(match quantity {
            Quantity::Tokens => Value::tokens(account.tokens, books.is_reported(index)),
            Quantity::New => Value::tokens(growth.new, growth.reported),
            Quantity::SentAgain => Value::tokens(growth.sent_again, growth.reported),
            Quantity::Removed => Value::Estimate(growth.removed),
            Quantity::Free => {
                let limit = books.limits[index].ok_or("no limit is known; give a `window`")?;
                Value::tokens(limit.free, books.is_reported(index))
            }
            Quantity::SentSoFar => {
                let are_reported = (0..=index).all(|index| books.is_reported(index));
                Value::tokens(account.sent_so_far, are_reported)
            }
            Quantity::Cached => Value::Estimate(account.unchanged),
            Quantity::Typed => Value::Estimate(account.typed),
            Quantity::TypedShare => share(account.typed),
            Quantity::Messages => {
                let sequence = books.thread.sequences().at(index);
                let blocks = sequence.iter().map(|id| books.thread.block(*id));
                Value::Plain(count_messages(None, blocks))
            }
            Quantity::Labels => Value::Estimate(account.tally.role_labels),
            Quantity::Calls => Value::Plain(calls),
            Quantity::Peak => {
                let size = |index: &usize| books.accounts[*index].tokens;
                let largest = (0..calls).max_by_key(size).unwrap_or(index);
                Value::tokens(size(&largest), books.is_reported(largest))
            }
            Quantity::Size(names) => Value::Estimate(self.size(names)?),
            Quantity::Share(names) => share(self.size(names)?),
            Quantity::Position(name) => Value::Estimate(self.position(name)?.tokens_before),
            Quantity::ToFrontier(name) => Value::Estimate(self.position(name)?.tokens_to_frontier),
            Quantity::Leaves(name) => {
                let mut carried = (1..)
                    .zip(books.presence(self.block(name)?))
                    .skip_while(|(_, is_carried)| !is_carried);
                let gone = carried.find(|(_, is_carried)| !is_carried);
                Value::Plain(gone.ok_or("the block never leaves; reword the step")?.0)
            }
            Quantity::Paid(names) => Value::Estimate(self.paid(names)?),
            Quantity::AlwaysOn(names) => Value::Estimate(self.size(names)? * calls),
            Quantity::Overflow(window) => {
                let over = books.accounts.iter().position(|it| it.tokens > *window);
                Value::Plain(over.ok_or("no call is that large; give a smaller number")? + 1)
            }
            Quantity::Goes(strategy) => {
                let lane = books.lane(*strategy, self.step);
                let gone = lane.and_then(|lane| lane.simulation.fate?.goes_at);
                Value::Plain(gone.ok_or("the phrase never goes; check it and the `budget`")? + 1)
            }
            Quantity::Misses(strategy) => {
                let lane = books.lane(*strategy, self.step);
                Value::Plain(lane.map_or(0, |lane| lane.score.misses))
            }
        })
    }

    fn block(&self, name: &str) -> Result<BlockId, String> {
        let id = self.books.block_named(name);
        id.ok_or_else(|| format!("`{name}` is no block's id; correct it"))
    }

    /// A block's id goes before a category of the same name. No block counts twice.
    fn size(&self, names: &[&str]) -> Result<Tokens, String> {
        let thread = self.books.thread;
        let mut ids = BTreeSet::new();
        for name in names {
            let category = Category::ALL.into_iter().find(|it| it.key() == *name);
            match (self.block(name), category) {
                (Err(_), Some(category)) => {
                    let sequence = thread.sequences().at(self.index).into_iter();
                    ids.extend(sequence.filter(|id| thread.block(*id).category == category));
                }
                (id, _) => _ = ids.insert(id?),
            }
        }
        // A block that only another session has is counted there.
        let size = |id| {
            let mut sessions = [self.books].into_iter().chain(self.all);
            sessions
                .find(|it| it.uses(id))
                .unwrap_or(self.books)
                .size(id)
        };
        Ok(ids.into_iter().map(size).sum())
    }

    fn paid(&self, names: &[&str]) -> Result<Tokens, String> {
        let ids = names.iter().map(|name| self.block(name));
        let ids: BTreeSet<_> = ids.collect::<Result<_, _>>()?;
        let carrying = |id| self.books.presence(id).filter(|it| *it).count();
        let paid = |id| self.books.size(id) * carrying(id);
        Ok(ids.into_iter().map(paid).sum())
    }

    fn position(&self, name: &str) -> Result<Position, String> {
        let (id, layout) = (
            self.block(name)?,
            Layout::of(&self.books.analysis, self.index),
        );
        layout
            .and_then(|layout| layout.position(id))
            .ok_or_else(|| {
                let number = self.index + 1;
                format!("call {number} does not carry the block; name one that does, after an @")
            })
    }
}
