//! A tool's output as sent. The logged output can be longer, or in another form.

use ctxview_core::model::{Block, Content};
use serde_json::Value;

use crate::json::Fields;

const BYTES_PER_TOKEN: usize = 4;

/// The most text that one output may carry.
#[derive(Clone, Copy)]
pub enum OutputLimit {
    Tokens(usize),
    Bytes(usize),
}

impl OutputLimit {
    pub const USUAL: Self = Self::Tokens(12_000);

    /// From the metadata of an output's record.
    pub fn of_record(record: &Value) -> Option<Self> {
        size(&record["metadata"]["fallback_token_limit_override"]).map(Self::Tokens)
    }

    /// From a turn's `truncation_policy`. Codex allows a fifth more than the policy's limit.
    pub fn of_policy(policy: &Value) -> Option<Self> {
        let limit = size(&policy["limit"])?;
        let limit = limit.saturating_add(limit.div_ceil(5));
        match policy.text("mode")? {
            "tokens" => Some(Self::Tokens(limit)),
            "bytes" => Some(Self::Bytes(limit)),
            _ => None,
        }
    }

    /// Fits the text parts into the limit, in order. The part that overflows keeps its two ends.
    pub fn clip(self, parts: &mut Vec<Block>) {
        let (mut left, unit) = match self {
            Self::Tokens(tokens) => (tokens, BYTES_PER_TOKEN),
            Self::Bytes(bytes) => (bytes, 1),
        };
        let mut omitted = Vec::new();
        for mut part in std::mem::take(parts) {
            if part.content == Content::Text {
                if left == 0 && !parts.is_empty() {
                    omitted.push(part);
                    continue;
                }
                let cost = part.text.len().div_ceil(unit);
                if cost > left {
                    part.text = self.without_middle(&part.text, left * unit).into();
                }
                left = left.saturating_sub(cost);
            }
            parts.push(part);
        }
        let notice = format!("[omitted {} text items ...]", omitted.len());
        parts.extend(omitted.pop().map(|part| Block {
            text: notice.into(),
            ..part
        }));
    }

    /// `keep` is less than the text's length.
    fn without_middle(self, text: &str, keep: usize) -> String {
        let (head, rest) = text.split_at(text.floor_char_boundary(keep / 2));
        let (middle, tail) = rest.split_at(rest.ceil_char_boundary(rest.len() - keep.div_ceil(2)));
        let removed = match self {
            Self::Tokens(_) => format!("{} tokens", (text.len() - keep).div_ceil(BYTES_PER_TOKEN)),
            Self::Bytes(_) => format!("{} chars", middle.chars().count()),
        };
        format!("{head}…{removed} truncated…{tail}")
    }
}

fn size(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// Older versions log a patch's result as JSON, and send it as these lines.
pub fn patch_result_as_sent(logged: &str) -> Option<String> {
    let result: Value = serde_json::from_str(logged).ok()?;
    let code = result["metadata"]["exit_code"].as_i64()?;
    let seconds = result["metadata"]["duration_seconds"].as_f64()?;
    let output = result.text("output")?;
    Some(format!(
        "Exit code: {code}\nWall time: {seconds} seconds\nOutput:\n{output}"
    ))
}
