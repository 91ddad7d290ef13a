//! The session as it happened, in the form of a simulation, so that it is scored by the same rules.

use std::collections::HashSet;

use super::fact::Located;
use super::simulator::{Digest, Removal, SimulatedCall, Simulation, Simulator};
use ctxview_core::account::{accounts, count_messages, label_tokens};
use ctxview_core::count::Counts;
use ctxview_core::model::{Block, BlockId, Category, Origin, Role, Thread, Tokens};

impl Simulator {
    /// Sizes are our counts, as in any simulation. Its misses are repeated reads of what it had dropped.
    pub fn as_it_happened(
        &self,
        thread: &Thread,
        counts: &Counts,
        budget: Tokens,
        fact: Option<&Located>,
    ) -> Simulation {
        let size = |blocks: &[BlockId]| {
            blocks
                .iter()
                .map(|id| counts.get(thread, *id))
                .sum::<Tokens>()
        };
        let holders: HashSet<_> = fact.iter().flat_map(|fact| &fact.blocks).collect();
        let mut simulation = Simulation::default();
        let (mut sequence, mut held, mut copies_held) = (Vec::new(), Vec::new(), 0);
        let mut lost = HashSet::new();
        for (index, (call, account)) in thread
            .calls()
            .iter()
            .zip(accounts(thread, counts))
            .enumerate()
        {
            let changes = &thread.sequences().changes()[index];
            changes
                .iter()
                .for_each(|splice| splice.apply(&mut sequence));
            let inserted: Vec<_> = changes
                .iter()
                .flat_map(|splice| splice.insert.iter().copied())
                .collect();
            let removed = changes.iter().flat_map(|splice| &splice.remove);
            copies_held += inserted.iter().filter(|id| holders.contains(id)).count();
            copies_held -= removed.filter(|id| holders.contains(id)).count();
            let is_beside = thread.is_beside(index);
            held.push(
                held.last()
                    .copied()
                    .filter(|_| is_beside)
                    .unwrap_or(copies_held > 0),
            );

            let mut going: Vec<_> = inserted
                .iter()
                .filter_map(|id| thread.block(*id).replaces)
                .collect();
            if let Some(view) = super::CompactionView::of(thread, counts, index) {
                let summary = Block::new(Role::User, Category::Summary, "");
                let (tokens, read) = (view.written.tokens, view.dropped.tokens);
                simulation.digests.push(Digest {
                    call: index,
                    tokens,
                    calls: 1,
                    read,
                    block: summary,
                    replaced: Vec::new(),
                    limit: tokens,
                });
                going.extend(
                    view.dropped
                        .blocks
                        .into_iter()
                        .filter(|id| thread.block(*id).origin != Origin::Compaction),
                );
            }
            let removal = |block| Removal {
                block,
                call: index,
                placeholder: Tokens::ZERO,
                leaves: Some(index),
                back: None,
            };
            simulation
                .removals
                .extend(going.into_iter().filter(|id| lost.insert(*id)).map(removal));

            let tokens = account.tally.sum() + self.unlogged();
            let (same, changed) =
                sequence.split_at(changes.first().map_or(sequence.len(), |splice| splice.at));
            let block = |id: &BlockId| thread.block(*id);
            let labels = label_tokens(call)
                * count_messages(same.last().map(block), changed.iter().map(block));
            let unchanged = if index > 0 {
                tokens - size(changed) - labels
            } else {
                Tokens::ZERO
            };

            simulation.calls.push(SimulatedCall {
                tokens,
                fits: tokens <= budget,
                lost: Tokens::ZERO,
                digest: None,
                unchanged,
            });
        }
        simulation.misses = self.needs.real_misses();
        simulation.fate = fact.map(|fact| fact.fate(&held, &simulation.removals));
        simulation
    }
}
