//! What holds of every thread, whatever it was read from.

use std::collections::HashSet;

use ctxview_core::account::{accounts, count_messages, label_tokens};
use ctxview_core::count::Counts;
use ctxview_core::model::{BlockId, CallKind, Category, Thread, Tokens};
use ctxview_core::model_table::ModelTable;
use ctxview_evict::{Fact, Options, Simulator, StrategyName};
use ctxview_session::Log;
use ctxview_views::{BlockDetail, EvictionLab, EvictionQuery, EvictionView, SessionView};

/// These hold even of a damaged log.
pub fn assert_sound(session: &Log, table: &ModelTable) {
    let thread = session.thread();
    let counts = Counts::of(thread);
    let analysis = ctxview_core::Analysis::of(thread, &table.clone().into());
    for (index, block) in thread.blocks().iter().enumerate() {
        assert!(
            block.replaces < Some(BlockId::at(index)),
            "a placeholder is newer than what it replaces"
        );
    }
    for (index, (call, account)) in thread
        .calls()
        .iter()
        .zip(accounts(thread, &counts))
        .enumerate()
    {
        let sequence = thread.sequences().at(index);
        assert_eq!(
            sequence.iter().collect::<HashSet<_>>().len(),
            sequence.len(),
            "call {index} holds a block twice"
        );
        assert!(
            call.prompt >= 1 && call.follows < Some(index),
            "call {index}"
        );

        let messages = count_messages(None, sequence.iter().map(|id| thread.block(*id)));
        let blocks: Tokens = sequence.iter().map(|id| counts.get(thread, *id)).sum();
        assert_eq!(account.tally.sum(), blocks + label_tokens(call) * messages);
        assert_eq!(
            account.remainder,
            account.tokens.signed_difference(account.tally.sum())
        );
        let form = ctxview_readers::form_of(thread, index).unwrap();
        let bytes = ctxview_views::ByteView::of(&thread.calls()[index], &form);
        assert_eq!(
            bytes
                .categories
                .iter()
                .map(|category| category.bytes)
                .sum::<u64>(),
            bytes.bytes
        );
        assert!(
            sequence
                .last()
                .is_none_or(|id| BlockDetail::of(&analysis, *id, index, 0).is_some())
        );
    }

    let update = SessionView::default().catch_up(&analysis, &[]);
    assert_eq!(update.calls.items.len(), thread.calls().len());
    let query = EvictionQuery {
        budget: None,
        strategies: StrategyName::ALL.into(),
        options: Options::default(),
        fact: Some(Fact::Phrase("the".into())),
    };
    let view = EvictionLab::new(&analysis).view(&query, analysis.mask(), &|| false);
    let EvictionView { budget, lanes, .. } = view.unwrap();
    for lane in lanes {
        assert!(
            lane.simulation
                .calls
                .iter()
                .all(|call| call.fits == (call.tokens <= budget))
        );
    }
}

/// These hold of a whole log too.
pub fn assert_well_formed(thread: &Thread) {
    let replay = Simulator::new(&ctxview_core::Analysis::of(
        thread,
        &ModelTable::bundled().into(),
    ));
    for (index, call) in thread
        .calls()
        .iter()
        .enumerate()
        .filter(|(_, call)| call.kind == CallKind::Main)
    {
        assert!(
            call.follows
                .is_none_or(|earlier| thread.calls()[earlier].kind == CallKind::Main)
        );
        let sent = thread.sequences().at(index);
        assert!(
            !call.reply.iter().any(|id| sent.contains(id)),
            "call {index} holds its own reply"
        );
        for sequence in [sent, replay.replayed().at(index)] {
            let mut asked = HashSet::new();
            for block in sequence.iter().map(|id| thread.block(*id)) {
                match (block.category, &block.tool_call_id) {
                    (Category::ToolCalls, id) => {
                        _ = asked.insert(id.as_ref().expect("a tool call has an id"))
                    }
                    (Category::ToolResults, Some(id)) => {
                        assert!(asked.contains(id), "call {index}: {id} was not asked")
                    }
                    _ => {}
                }
            }
        }
    }
}
