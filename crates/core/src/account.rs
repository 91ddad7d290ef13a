//! Each call's breakdown of tokens, from which every view takes its numbers.

use std::collections::HashSet;

use serde::Serialize;
use ts_rs::TS;

use crate::count::Counts;
use crate::model::{
    Block, BlockId, Call, Category, Family, Fidelity, Role, Splice, Thread, Tokens,
};
use crate::remainder::{Counted, Remainder, remainders};

/// Our counts of one sequence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    categories: [Tokens; Category::ALL.len()],
    pub role_labels: Tokens,
    /// The newest of the prompts, which [`Category::User`] includes.
    pub current_prompt: Tokens,
}

impl Tally {
    pub fn of(&self, category: Category) -> Tokens {
        self.categories[category as usize]
    }

    pub fn sum(&self) -> Tokens {
        self.categories.iter().copied().sum::<Tokens>() + self.role_labels
    }
}

/// How a call differs from the call before. `new` and `sent_again` add up to the call's total.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Growth {
    pub new: Tokens,
    pub sent_again: Tokens,
    pub removed: Tokens,
    /// Whether `new` and `sent_again` follow from the provider's counts alone.
    pub reported: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub tally: Tally,
    /// The provider's count where there is one, else the tally's sum.
    pub tokens: Tokens,
    pub remainder: Remainder,
    pub growth: Growth,
    pub blocks: usize,
    /// How many blocks, from the first, the call before sent too: all that a cache can serve.
    pub unchanged_blocks: usize,
    /// The size of the unchanged blocks, with what the log lacks taken to be among them.
    pub unchanged: Tokens,
    /// Our count of the rest of the blocks, with their role labels.
    pub changed: Tokens,
    /// The sum of the calls up to this one.
    pub sent_so_far: Tokens,
    /// What the person typed, of all prompts that the call carries.
    pub typed: Tokens,
}

impl Account {
    /// The total less our counts.
    pub fn beyond_counts(&self) -> i64 {
        self.tokens.signed_difference(self.tally.sum())
    }
}

/// The size of one role label in this call.
pub fn label_tokens(call: &Call) -> Tokens {
    match call.fidelity {
        Fidelity::Text => Tokens::ZERO,
        _ => Family::of(call.model.as_deref()).calibration().per_message,
    }
}

/// How many of `blocks` start a message, when they follow `previous`.
pub fn count_messages<'a>(
    mut previous: Option<&'a Block>,
    blocks: impl Iterator<Item = &'a Block>,
) -> usize {
    blocks
        .filter(|block| block.starts_message_after(previous.replace(block)))
        .count()
}

/// The account of every call, in time proportional to the changes between them.
pub fn accounts(thread: &Thread, counts: &Counts) -> Vec<Account> {
    let mut running = RunningCount {
        thread,
        counts,
        sequence: Vec::new(),
        tally: Tally::default(),
        messages: 0,
        sent_so_far: Tokens::ZERO,
    };
    let mut previous = None;
    let calls = thread.calls().iter().zip(thread.sequences().changes());
    let mut accounts: Vec<_> = calls
        .map(|(call, changes)| running.add_call(call, previous.replace(call), changes))
        .collect();
    let counted = |account: &Account| Counted {
        sum: account.tally.sum(),
        changed: account.changed + account.growth.removed,
        removed: account.growth.removed,
        tool_results: account.tally.of(Category::ToolResults),
    };
    let counted: Vec<_> = accounts.iter().map(counted).collect();
    for (account, remainder) in accounts.iter_mut().zip(remainders(thread, &counted)) {
        account.remainder = remainder;
        // A cut or doubled total does not show what is new.
        if remainder.fault.is_some() && account.unchanged_blocks > 0 {
            let growth = &mut account.growth;
            growth.new = account.changed.min(account.tokens);
            (growth.sent_again, growth.reported) = (account.tokens - growth.new, false);
        }
    }
    accounts
}

/// The counts of a sequence, kept current as each call changes the sequence.
struct RunningCount<'a> {
    thread: &'a Thread,
    counts: &'a Counts,
    sequence: Vec<BlockId>,
    tally: Tally,
    messages: usize,
    sent_so_far: Tokens,
}

impl RunningCount<'_> {
    fn add_call(&mut self, call: &Call, previous: Option<&Call>, changes: &[Splice]) -> Account {
        let before = self.tally.clone();
        let carried = self.sequence.len();
        changes.iter().for_each(|splice| self.apply(splice));
        if self.touches_a_prompt(changes) {
            self.tally.current_prompt = self.current_prompt();
        }
        self.tally.role_labels = label_tokens(call) * self.messages;
        let counted = self.tally.sum();
        let tokens = call.reported_tokens().unwrap_or(counted);

        let removed = self.removed_by(changes) + (before.role_labels - self.tally.role_labels);
        let (new, reported) = match (
            previous.map(|call| call.reported_tokens()),
            call.reported_tokens(),
        ) {
            (None, now) => (tokens, now.is_some()),
            (Some(Some(then)), Some(now)) if removed == Tokens::ZERO && now >= then => {
                (now - then, true)
            }
            _ => (tokens.min(counted + removed - before.sum()), false),
        };
        let unchanged_blocks = changes.first().map_or(carried, |splice| splice.at);
        let changed = self.tokens_from(unchanged_blocks, call);
        let unchanged = match unchanged_blocks {
            0 => Tokens::ZERO,
            blocks if blocks == carried => tokens - new,
            _ => tokens - changed,
        };
        self.sent_so_far += tokens;
        Account {
            blocks: self.sequence.len(),
            unchanged_blocks,
            unchanged,
            changed,
            sent_so_far: self.sent_so_far,
            typed: self.tally.of(Category::User),
            tally: self.tally.clone(),
            tokens,
            remainder: Remainder::default(),
            growth: Growth {
                new,
                sent_again: tokens - new,
                removed,
                reported,
            },
        }
    }

    fn apply(&mut self, splice: &Splice) {
        self.messages -= self.messages_around(splice.at, splice.remove.len());
        splice.apply(&mut self.sequence);
        self.messages += self.messages_around(splice.at, splice.insert.len());
        let (thread, counts) = (self.thread, self.counts);
        for &id in &splice.insert {
            self.tally.categories[thread.block(id).category as usize] += counts.get(thread, id);
        }
        for &id in &splice.remove {
            self.tally.categories[thread.block(id).category as usize] -= counts.get(thread, id);
        }
    }

    /// The messages that start in a run of blocks, or at the block after it.
    fn messages_around(&self, at: usize, length: usize) -> usize {
        let block = |id: &BlockId| self.thread.block(*id);
        let run = self.sequence[at..].iter().take(length + 1);
        count_messages(self.sequence[..at].last().map(block), run.map(block))
    }

    /// The size of the blocks from position `at` on, with their role labels.
    fn tokens_from(&self, at: usize, call: &Call) -> Tokens {
        let rest = &self.sequence[at..];
        let blocks = rest.iter().map(|id| self.counts.get(self.thread, *id));
        blocks.sum::<Tokens>() + label_tokens(call) * self.messages_around(at, rest.len())
    }

    fn touches_a_prompt(&self, changes: &[Splice]) -> bool {
        changes
            .iter()
            .flat_map(|splice| splice.insert.iter().chain(&splice.remove))
            .any(|id| self.thread.block(*id).category == Category::User)
    }

    /// The typed parts of the last message that has any.
    fn current_prompt(&self) -> Tokens {
        let is_typed = |id: &&BlockId| self.thread.block(**id).category == Category::User;
        let from_last = self.sequence.iter().rev().skip_while(|id| !is_typed(id));
        from_last
            .take_while(|id| self.thread.block(**id).role != Role::Assistant)
            .filter(is_typed)
            .map(|id| self.counts.get(self.thread, *id))
            .sum()
    }

    /// The size of the blocks that `changes` remove. A block that only moves is not among them.
    fn removed_by(&self, changes: &[Splice]) -> Tokens {
        let mut gone: HashSet<&BlockId> =
            changes.iter().flat_map(|splice| &splice.remove).collect();
        for id in changes.iter().flat_map(|splice| &splice.insert) {
            gone.remove(id);
        }
        gone.into_iter()
            .map(|id| self.counts.get(self.thread, *id))
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Usage;
    use crate::sketch::Sketch;

    #[test]
    fn parts_and_remainder_add_up_to_the_reported_total() {
        let mut sketch = Sketch::of("system:100 prompt:10 | call:20 result:300 |");
        sketch.thread.call_mut(0).usage = Some(Usage::of_input(Tokens(1000)));
        sketch.thread.call_mut(1).usage = Some(Usage::of_input(Tokens(1400)));
        let second = &accounts(&sketch.thread, &sketch.counts())[1];

        assert_eq!(second.tally.of(Category::ToolResults), Tokens(300));
        assert_eq!(second.tally.role_labels, Tokens(4 * 4));
        assert_eq!(
            (second.tokens, second.beyond_counts()),
            (Tokens(1400), 1400 - 446)
        );
        let growth = Growth {
            new: Tokens(400),
            sent_again: Tokens(1000),
            removed: Tokens(0),
            reported: true,
        };
        assert_eq!(second.growth, growth);
    }

    #[test]
    fn the_unchanged_prefix_ends_at_the_first_change() {
        let sketch =
            Sketch::of("system:100 prompt:10 | call:20 result:300 | reply:5 COMPACT summary:50 |");
        let accounts = accounts(&sketch.thread, &sketch.counts());
        let numbers = |account: &Account| (account.unchanged.0, account.sent_so_far.0);

        let all: Vec<_> = accounts.iter().map(numbers).collect();
        assert_eq!(all, [(0, 118), (118, 118 + 446), (104, 118 + 446 + 158)]);
    }

    #[test]
    fn only_the_newest_prompt_is_the_current_one() {
        let sketch = Sketch::of("prompt:10 | reply:5 prompt:7 | call:20 result:300 |");
        let last = &accounts(&sketch.thread, &sketch.counts())[2];
        assert_eq!(
            (last.typed, last.tally.current_prompt),
            (Tokens(17), Tokens(7))
        );
    }

    #[test]
    fn a_compaction_removes_blocks_and_their_labels() {
        let sketch =
            Sketch::of("system:100 prompt:10 | call:20 result:300 | reply:5 COMPACT summary:50 |");
        let last = &accounts(&sketch.thread, &sketch.counts())[2];

        assert_eq!(last.tokens, Tokens(100 + 50 + 2 * 4));
        assert_eq!(
            (last.growth.new, last.growth.removed),
            (Tokens(50), Tokens(330 + 2 * 4))
        );
    }
}
