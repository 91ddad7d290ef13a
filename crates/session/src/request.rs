//! Everything that can be asked of an open session.

use ctxview_core::mask::{MaskedText, Privacy};
use ctxview_core::model::{self, BlockId};
use ctxview_evict::{CompactionView, Options, StrategyName};
use ctxview_lesson::MaskedStep;
use ctxview_views as views;

use crate::log_lines::LogLines;
use crate::session::{EvictionReply, OtherSide, Session};

crate::requests! {
    /// Calls are indexes, from 0. An answer is null where there is no such call or block.
    #[derive(Clone, Debug, serde::Serialize)]
    enum Request -> Response;
    |session: &mut Session, is_cancelled|

    SetPrivacy { privacy: Privacy } -> () = session.set_privacy(privacy);
    /// Turns to another thread of the same log, as a lesson's step does.
    TurnTo { thread: Option<String> } -> () = session.turn_to(thread);
    /// Has this call's blocks counted first.
    LookAt { call: usize } -> () = session.look_at(call);

    Call { call: usize } -> views::CallView = views::CallView::of(&session.shown_with(call)?, call);
    CallRow { call: usize } -> views::CallRow = views::CallRow::of(&session.shown_with(call)?, call);
    BlockRows { call: usize } -> Vec<views::BlockRow> =
        views::BlockRow::all_in(&session.shown_with(call)?, call);
    /// With their placeholders filled in. A log has none.
    Steps {} -> Vec<MaskedStep> = session.masked_steps(session.steps()?);
    Panel { panel: views::Panel, call: usize } -> Option<views::PanelAnswer> =
        views::answer(panel, &session.shown(), call);
    /// Each block's text as the model gets it, up to 16 MB. It is empty for an unknown id.
    Texts { blocks: Vec<BlockId> } -> Vec<MaskedText> = views::texts(&session.shown(), &blocks);
    /// The tokens of those same texts.
    Tokens { blocks: Vec<BlockId> } -> Vec<views::BlockTokens> =
        views::BlockTokens::of_each(&session.shown(), &blocks);
    /// The text starts at byte `from`.
    BlockDetail { block: BlockId, call: usize, from: usize } -> Option<views::BlockDetail> =
        views::BlockDetail::of(&session.shown(), block, call, from);
    Find { phrase: String, call: usize } -> Option<views::Finding> =
        views::Finding::of(&session.shown(), &phrase, call);
    Bytes { call: usize } -> Option<views::ByteView> = session.bytes(call);
    Log { call: usize } -> Option<LogLines> = session.log_lines(call);
    /// With a null `range`, these cover all calls.
    Profile { range: Option<views::CallRange> } -> Option<views::Profile> =
        views::Profile::of(&session.shown(), range);
    Grouped { by: views::Grouping, range: Option<views::CallRange> } -> views::Grouped =
        views::Grouped::of(&session.shown(), by, range);
    FindPrompts { search: String } -> Vec<views::PromptMatch> =
        views::PromptMatch::all_in(&session.shown(), &search);
    Agents {} -> Option<views::Agents> = session.agents();
    /// An `other_call` beyond the other side's end stands for its last.
    Compare { call: usize, other: OtherSide, other_call: usize } -> Option<views::Comparison> =
        session.compare(call, other, other_call)?;

    /// `known` is the revision whose replay the asker has. None if it was cancelled.
    Simulate { query: views::EvictionQuery, known: Option<u32> } -> Option<EvictionReply> =
        session.simulate(&query, known, is_cancelled);
    /// None if it was cancelled, or if the session has changed since the last simulation.
    Sweep { options: Options } -> Option<views::Sweep> = session.sweep(&options, is_cancelled);
    /// The text of a digest of the last simulation, which is too large to send with each one.
    DigestText { strategy: StrategyName, budget: model::Tokens, options: Options, digest: usize }
        -> Option<MaskedText> = session.digest_text(strategy, budget, &options, digest);
    Compaction { call: usize } -> Option<CompactionView> =
        CompactionView::of(&session.shown(), call);
}
