//! Following one fact: at which call does it leave the window?

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::simulator::Removal;
use ctxview_core::model::{Block, BlockId, Origin, Thread};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Block(BlockId),
    /// Matched whatever its case and white space.
    Phrase(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Fate {
    /// The index of the first call that lacks the fact after one that had it.
    pub goes_at: Option<usize>,
    pub sentence: String,
}

/// A fact, and the blocks of one thread that hold it.
#[derive(Debug)]
pub struct Located {
    pub fact: Fact,
    pub blocks: Vec<BlockId>,
}

fn folded(text: &str) -> String {
    text.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
}

impl Fact {
    pub fn locate(self, thread: &Thread) -> Located {
        let blocks = (0..).map(BlockId).zip(thread.blocks());
        let blocks = match &self {
            Self::Phrase(phrase) => {
                let phrase = folded(phrase);
                blocks
                    .filter(|(_, block)| folded(&block.text).contains(&phrase))
                    .map(|(id, _)| id)
                    .collect()
            }
            Self::Block(wanted) => {
                let own = thread.blocks().get(wanted.index());
                blocks
                    .filter(|(id, block)| {
                        id == wanted || own.is_some_and(|own| are_copies(own, block))
                    })
                    .map(|(id, _)| id)
                    .collect()
            }
        };
        Located { fact: self, blocks }
    }
}

/// A file that was loaded at the start, and the copy that a compaction loaded again.
pub fn are_copies(a: &Block, b: &Block) -> bool {
    let is_loaded = |block: &Block| matches!(block.origin, Origin::Start | Origin::Reloaded);
    let has_copy = a.origin == Origin::Reloaded || b.origin == Origin::Reloaded;
    is_loaded(a) && is_loaded(b) && has_copy && (a.category, &a.name) == (b.category, &b.name)
}

impl Located {
    pub fn is_in(&self, digest: &Block) -> bool {
        matches!(&self.fact, Fact::Phrase(phrase) if folded(&digest.text).contains(&folded(phrase)))
    }

    /// `held` tells for each call whether it has the fact.
    pub(super) fn fate(&self, held: &[bool], removals: &[Removal]) -> Fate {
        let find =
            |from: usize, wanted: bool| (from..held.len()).find(|call| held[*call] == wanted);
        let arrives = find(0, true);
        let goes_at = arrives.and_then(|call| find(call, false));
        let (subject, first_loss) = match self.fact {
            Fact::Block(_) => ("The block", None),
            Fact::Phrase(_) => (
                "The phrase",
                removals
                    .iter()
                    .find(|removal| self.blocks.binary_search(&removal.block).is_ok()),
            ),
        };
        let course = match (arrives, goes_at, first_loss) {
            (None, ..) => "is in no call, as far as this log tells".into(),
            (_, None, None) => "stays to the end".into(),
            (_, None, Some(loss)) => {
                format!("stays, though one copy goes at call {}", loss.call + 1)
            }
            (_, Some(gone), _) => match find(gone, true) {
                Some(back) => format!(
                    "goes at call {}, and is back at call {}",
                    gone + 1,
                    back + 1
                ),
                None => format!("goes at call {}", gone + 1),
            },
        };
        Fate {
            goes_at,
            sentence: format!("{subject} {course}."),
        }
    }
}
