//! The outcome of one simulation, and the compact form in which the app gets it.

use ctxview_core::model::{BlockId, Tokens};
use serde::{Serialize, Serializer};
use ts_rs::TS;

use crate::context::Removal;
use crate::digest::Digest;
use crate::fact::Fate;
use crate::misses::Miss;
use crate::script::ScriptFault;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Simulation {
    #[serde(serialize_with = "in_rows")]
    #[ts(type = "[tokens: number, fits: boolean, lost: number, digest: number | null][]")]
    pub calls: Vec<SimulatedCall>,
    #[serde(serialize_with = "in_batches")]
    #[ts(as = "Vec<Batch>")]
    pub removals: Vec<Removal>,
    pub digests: Vec<Digest>,
    /// The eviction view masks them, and sends them beside the simulation.
    #[serde(skip)]
    pub misses: Vec<Miss>,
    /// Of the fact that was followed, if one was.
    pub fate: Option<Fate>,
    /// With one, the calls end before the one at which the script failed.
    #[serde(skip)]
    pub fault: Option<ScriptFault>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SimulatedCall {
    pub tokens: Tokens,
    /// False only when what the strategy must keep exceeds the budget.
    pub fits: bool,
    /// The tokens of this call's branch that have been removed or cleared.
    pub lost: Tokens,
    /// An index into the digests. The digest stands after the last block that has left.
    pub digest: Option<usize>,
    /// The prefix that the call before sent too.
    pub unchanged: Tokens,
}

/// Removals that differ only in their block. The app gets batches, as they are much smaller.
#[derive(Serialize, TS)]
struct Batch {
    blocks: Vec<BlockId>,
    call: usize,
    placeholder: Tokens,
    leaves: Option<usize>,
    back: Option<usize>,
}

fn in_batches<S: Serializer>(removals: &[Removal], serializer: S) -> Result<S::Ok, S::Error> {
    let key = |removal: &Removal| {
        (
            removal.call,
            removal.placeholder,
            removal.leaves,
            removal.back,
        )
    };
    let batch = |alike: &[Removal]| Batch {
        blocks: alike.iter().map(|removal| removal.block).collect(),
        call: alike[0].call,
        placeholder: alike[0].placeholder,
        leaves: alike[0].leaves,
        back: alike[0].back,
    };
    serializer.collect_seq(removals.chunk_by(|a, b| key(a) == key(b)).map(batch))
}

/// Field names would be most of what the app parses at each move of the slider.
fn in_rows<S: Serializer>(calls: &[SimulatedCall], serializer: S) -> Result<S::Ok, S::Error> {
    let row = |call: &SimulatedCall| (call.tokens, call.fits, call.lost, call.digest);
    serializer.collect_seq(calls.iter().map(row))
}
