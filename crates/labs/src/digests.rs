//! What a model is asked, so that it writes a digest for `summarise`.

use ctxview_core::mask::Mask;
use ctxview_core::model::{BlockId, Thread};
use ctxview_core::text::excerpt;
use ctxview_evict::Digest;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// In characters. The windows of local models are small.
const LONGEST_BLOCK: usize = 1200;
const WORDS_PER_TOKEN: f64 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct DigestRequest {
    pub call: usize,
    pub replaced: Vec<BlockId>,
    /// Exactly what is sent.
    pub prompt: String,
}

impl DigestRequest {
    /// For the last of `digests`, which takes in the one before it.
    pub fn of(thread: &Thread, digests: &[Digest], mask: &Mask) -> Option<Self> {
        let (digest, earlier) = digests.split_last()?;
        let mut prompt =
            String::from("This is the earlier part of a session with a coding agent.\n\n");
        if let Some(earlier) = earlier.last() {
            prompt += &format!("{}\n\n", mask.text(&earlier.block.text));
        }
        for block in digest.replaced.iter().map(|id| thread.block(*id)) {
            prompt += &format!(
                "[{}] {}\n",
                block.category.noun(),
                excerpt(&mask.text(&block.text), LONGEST_BLOCK)
            );
        }
        prompt += &format!(
            "\nSummarise it in at most {} words. Keep the user's rules and decisions, the files that changed, and what is left to do.",
            digest.limit.scaled(WORDS_PER_TOKEN).0
        );
        Some(Self {
            call: digest.call,
            replaced: digest.replaced.clone(),
            prompt,
        })
    }
}
