//! Each provider's `usage` object. All give `None` where the input is not counted.

use ctxview_core::model::{CacheMissCause, Passes, Tokens, Usage};
use serde_json::Value;

use super::tokens_in;
use crate::json::Fields;

/// No request is empty: a zero comes from an endpoint that does not count, or from an unfinished reply.
pub fn is_counted(usage: &Usage) -> bool {
    usage.input > Tokens::ZERO
}

/// The sum of the counts that are recorded, if any is.
pub fn sum(counts: &[Option<Tokens>]) -> Option<Tokens> {
    counts.iter().flatten().copied().reduce(|a, b| a + b)
}

/// Usage in any provider's shape.
pub fn any(usage: &Value) -> Option<Usage> {
    // Anthropic and OpenAI Responses share `input_tokens`, but not the names of their cache fields.
    let is_anthropic = usage
        .first_of(&[
            "cache_read_input_tokens",
            "cache_creation_input_tokens",
            "iterations",
        ])
        .is_some();
    let by_input_tokens = match is_anthropic {
        true => anthropic(usage),
        false => openai_responses(usage),
    };
    let shapes = [
        openai_chat(usage),
        gemini(usage),
        by_input_tokens,
        ollama(usage),
    ];
    let counts = shapes.into_iter().flatten().find(is_counted)?;
    Some(Usage {
        cost: cost_in(usage),
        ..counts
    })
}

/// The usage in a response, a logged message or a line of a log. Ollama's counts are fields of the response.
pub fn of(record: &Value) -> Option<Usage> {
    let fields = ["usage", "usageMetadata", "usage_metadata"].map(|key| &record[key]);
    let usage = fields.into_iter().chain([record]).find_map(any)?;
    Some(Usage {
        cost: usage.cost.or(cost_in(record)),
        miss_cause: miss_cause_in(&record["diagnostics"]),
        ..usage
    })
}

/// From the `diagnostics` of a response of Anthropic's. Its other reasons name no cause.
pub fn miss_cause_in(diagnostics: &Value) -> Option<CacheMissCause> {
    match diagnostics["cache_miss_reason"].text("type")? {
        "model_changed" => Some(CacheMissCause::ModelChanged),
        "system_changed" => Some(CacheMissCause::SystemChanged),
        "tools_changed" => Some(CacheMissCause::ToolsChanged),
        "messages_changed" => Some(CacheMissCause::MessagesChanged),
        _ => None,
    }
}

/// Of two records of one call, the first, with what only the second has.
pub fn fuller(first: Option<Usage>, second: Option<Usage>) -> Option<Usage> {
    let (Some(first), Some(second)) = (first, second) else {
        return first.or(second);
    };
    // A bare `input_tokens` that was copied from Anthropic's response leaves out the cache.
    let input = match first.cache_read.or(first.cache_write) {
        Some(_) => first.input,
        None => first.input.max(second.input),
    };
    Some(Usage {
        input,
        cache_read: first.cache_read.or(second.cache_read),
        cache_write: first.cache_write.or(second.cache_write),
        cache_write_1h: first.cache_write_1h.or(second.cache_write_1h),
        output: first.output.or(second.output),
        reasoning: first.reasoning.or(second.reasoning),
        cost: first.cost.or(second.cost),
        miss_cause: first.miss_cause.or(second.miss_cause),
        ..first
    })
}

/// In US dollars. With the user's own key, OpenRouter's `cost` is only its fee.
pub fn cost_in(record: &Value) -> Option<f64> {
    let cost = record.first_of(&["cost", "cost_usd"])?.as_f64()?;
    let upstream = record["cost_details"]["upstream_inference_cost"].as_f64();
    let upstream = upstream.filter(|_| record.flag("is_byok"));
    Some(cost + upstream.unwrap_or_default()).filter(|cost| *cost >= 0.0)
}

/// Cached tokens are extra to `input_tokens`. After several server-side passes the top level is
/// their sum, so the input is that of the last pass.
pub fn anthropic(usage: &Value) -> Option<Usage> {
    let passes = usage.list("iterations").iter();
    let mut passes = passes.filter(|pass| pass.text("type") == Some("message"));
    let pass = passes.next_back().unwrap_or(usage);
    let total = |key: &str| -> Tokens { passes.clone().filter_map(|it| tokens_in(&it[key])).sum() };
    let (read, written) = (
        total("cache_read_input_tokens"),
        total("cache_creation_input_tokens"),
    );
    let earlier_passes = Passes {
        input: total("input_tokens") + read + written,
        cache_read: read,
        cache_write: written,
    };
    let cache_read = tokens_in(pass.field("cache_read_input_tokens"));
    let cache_write = tokens_in(pass.field("cache_creation_input_tokens"));
    Some(Usage {
        input: sum(&[
            tokens_in(pass.field("input_tokens")),
            cache_read,
            cache_write,
        ])?,
        cache_read,
        cache_write,
        cache_write_1h: tokens_in(
            pass.field("cache_creation")
                .field("ephemeral_1h_input_tokens"),
        ),
        output: tokens_in(usage.field("output_tokens")),
        reasoning: tokens_in(
            usage
                .field("output_tokens_details")
                .field("thinking_tokens"),
        ),
        earlier_passes,
        ..Usage::default()
    })
}

fn openai_chat(usage: &Value) -> Option<Usage> {
    openai(usage, "prompt_tokens", "completion_tokens")
}

fn openai_responses(usage: &Value) -> Option<Usage> {
    openai(usage, "input_tokens", "output_tokens")
}

/// The input includes cached tokens, and the output includes reasoning.
fn openai(usage: &Value, input: &str, output: &str) -> Option<Usage> {
    let detail = |total: &str, key: &str| tokens_in(&usage[format!("{total}_details")][key]);
    // Gateways and other providers have their own names for the cache.
    let other = |keys: &[&str]| tokens_in(usage.first_of(keys)?);
    let reads = [
        "cache_read_input_tokens",
        "prompt_cache_hit_tokens",
        "cached_tokens",
    ];
    let writes = usage[format!("{input}_details")].first_of(&["cache_creation_token_details"]);
    let writes = writes.unwrap_or(&usage["cache_creation"]);
    Some(Usage {
        input: tokens_in(&usage[input])?,
        cache_read: detail(input, "cached_tokens").or(other(&reads)),
        cache_write: detail(input, "cache_write_tokens")
            .or(other(&["cache_creation_input_tokens"])),
        cache_write_1h: tokens_in(&writes["ephemeral_1h_input_tokens"]),
        output: tokens_in(&usage[output]),
        reasoning: detail(output, "reasoning_tokens"),
        ..Usage::default()
    })
}

/// The input includes cached tokens, but the candidates' count leaves out the thoughts.
fn gemini(usage: &Value) -> Option<Usage> {
    let count = |camel, snake| tokens_in(usage.first_of(&[camel, snake])?);
    let reasoning = count("thoughtsTokenCount", "thoughts_token_count");
    let candidates = count("candidatesTokenCount", "candidates_token_count");
    Some(Usage {
        input: count("promptTokenCount", "prompt_token_count")?,
        cache_read: count("cachedContentTokenCount", "cached_content_token_count"),
        output: sum(&[candidates, reasoning]),
        reasoning,
        ..Usage::default()
    })
}

fn ollama(response: &Value) -> Option<Usage> {
    Some(Usage {
        output: tokens_in(&response["eval_count"]),
        ..Usage::of_input(tokens_in(&response["prompt_eval_count"])?)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_shape_counts_cached_tokens_and_reasoning_once() {
        let shapes = [
            json!({"input_tokens": 20, "cache_read_input_tokens": 80, "output_tokens": 9}),
            json!({"input_tokens": 100, "input_tokens_details": {"cached_tokens": 80}, "output_tokens": 9}),
            json!({"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 80}, "completion_tokens": 9}),
            json!({"promptTokenCount": 100, "cachedContentTokenCount": 80, "candidatesTokenCount": 4, "thoughtsTokenCount": 5}),
        ];
        for shape in shapes {
            let usage = any(&shape).unwrap();
            let counts = [Some(usage.input), usage.cache_read, usage.output];
            assert_eq!(counts, [100, 80, 9].map(Tokens).map(Some), "{shape}");
            assert_eq!(usage.cache_write, None, "{shape}");
        }
    }

    #[test]
    fn a_write_for_an_hour_is_part_of_all_writes() {
        let usage = json!({"input_tokens": 1, "cache_read_input_tokens": 0, "cache_creation_input_tokens": 50,
            "cache_creation": {"ephemeral_1h_input_tokens": 30, "ephemeral_5m_input_tokens": 20}});
        let expected = Usage {
            cache_read: Some(Tokens(0)),
            cache_write: Some(Tokens(50)),
            cache_write_1h: Some(Tokens(30)),
            ..Usage::of_input(Tokens(51))
        };
        assert_eq!(any(&usage), Some(expected));
    }
}
