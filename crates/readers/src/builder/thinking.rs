//! The thinking of earlier turns, which a request carries and which many providers do not show the model.

use ctxview_core::model::{Block, BlockId, Category, Role, Thread, claude_version};

/// Models whose chat templates leave out the thinking before the last user message.
const DROPPING_OPEN_MODELS: [&str; 5] = ["gpt-oss", "qwen3", "qwq", "deepseek-r1", "deepseek-v3"];
const FIRST_KEEPING_GPT: (u32, u32) = (5, 6);

/// What the provider does unless the request says otherwise. Where that is not documented, all is kept.
fn keeps_earlier_thinking(model: Option<&str>) -> bool {
    let model = model.unwrap_or_default().to_ascii_lowercase();
    let name = model.rsplit('/').next().unwrap_or_default();
    let is_o_series = name
        .strip_prefix('o')
        .is_some_and(|rest| rest.starts_with(char::is_numeric));
    let first_keeping_claude = if name.contains("opus") {
        (4, 5)
    } else {
        (4, 6)
    };
    let drops = claude_version(name).is_some_and(|version| version < first_keeping_claude)
        || is_o_series
        || name.starts_with("codex-mini")
        || gpt_version(name).is_some_and(|version| version < FIRST_KEEPING_GPT)
        || DROPPING_OPEN_MODELS.iter().any(|it| name.contains(it));
    !drops
}

fn gpt_version(name: &str) -> Option<(u32, u32)> {
    let (_, rest) = name.split_once("gpt-")?;
    let version = rest.split(['-', ':', '@', '[']).next()?;
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// Turns each request into what the model got, in time that the request's unchanged start does not add to.
#[derive(Default)]
pub struct ThinkingFilter {
    /// Where the newest turn starts in the last request.
    turn_start: usize,
    /// The place in the last request before which thinking was dropped.
    cut: usize,
    /// The places of the dropped blocks in the last request, in order.
    dropped: Vec<usize>,
    /// The model that was last asked about, with the answer.
    last_model: Option<(Option<String>, bool)>,
}

impl ThinkingFilter {
    pub fn is_kept_by(&mut self, model: Option<&str>) -> bool {
        self.last_model
            .take_if(|(last, _)| last.as_deref() != model);
        let work_out = || (model.map(str::to_owned), keeps_earlier_thinking(model));
        self.last_model.get_or_insert_with(work_out).1
    }

    /// Takes the thread's newest request, whose first `unchanged` blocks are those of the one before.
    /// Returns how many blocks of the last call's sequence stay, and the blocks that follow them.
    pub fn apply(
        &mut self,
        thread: &Thread,
        unchanged: usize,
        keeps_all: bool,
    ) -> (usize, Vec<BlockId>) {
        let request = thread.last_request();
        let known = if self.turn_start < unchanged {
            unchanged
        } else {
            0
        };
        let starts_turn_at = |place: &usize| {
            let before = thread.block(request[place - 1]);
            starts_turn(before, thread.block(request[*place]))
        };
        let new_start = (known.max(1)..request.len()).rfind(starts_turn_at);
        self.turn_start = new_start.unwrap_or(self.turn_start.min(known));

        let cut = if keeps_all { 0 } else { self.turn_start };
        let first_changed = if cut == self.cut {
            unchanged
        } else {
            unchanged.min(cut).min(self.cut)
        };
        self.cut = cut;
        let dropped_before = self.dropped.partition_point(|place| *place < first_changed);
        self.dropped.truncate(dropped_before);

        let mut rest = Vec::new();
        for (place, id) in (first_changed..).zip(&request[first_changed..]) {
            if place < cut && thread.block(*id).category == Category::Thinking {
                self.dropped.push(place);
            } else {
                rest.push(*id);
            }
        }
        (first_changed - dropped_before, rest)
    }
}

/// A prompt starts a turn, as does what a harness says in the person's name after a final answer.
/// A reminder beside a tool's result does not.
fn starts_turn(before: &Block, block: &Block) -> bool {
    let follows_answer = before.role == Role::Assistant && before.category != Category::ToolCalls;
    let is_user_message = block.role == Role::User && block.category != Category::ToolResults;
    is_user_message && (block.category == Category::User || follows_answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_model_drops_or_keeps_as_documented() {
        let dropping = [
            "claude-sonnet-4-5-20250929",
            "us.anthropic.claude-opus-4-1-20250805-v1:0",
            "claude-haiku-4-5",
            "gpt-5",
            "gpt-5-2025-08-07",
            "openai/gpt-5.5-codex",
            "o4-mini",
            "gpt-oss:20b",
            "Qwen/Qwen3-8B",
            "deepseek-r1:7b",
        ];
        let keeping = [
            "claude-opus-4-5",
            "claude-sonnet-4-6",
            "gpt-5.6",
            "gpt-6.3-astra",
            "gemini-3-pro",
            "olmo-3",
        ];
        for model in dropping {
            assert!(!keeps_earlier_thinking(Some(model)), "{model}");
        }
        for model in keeping {
            assert!(keeps_earlier_thinking(Some(model)), "{model}");
        }
        assert!(keeps_earlier_thinking(None));
    }
}
