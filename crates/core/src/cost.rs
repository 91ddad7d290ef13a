//! What a call costs. Prices come from the user's table of models, or else from `genai-prices`.

use std::collections::HashMap;
use std::time::SystemTime;

use genai_prices::{PriceCalculation, PriceRequest, UsageKey};
use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;

use crate::model::{Call, Tokens, Usage, claude_version};
use crate::model_table::{ModelTable, Price, spellings};

/// The price lists to try, in order. With `litellm`, the library picks the provider by the model's
/// name. It would price GLM in China, and it does not tell who sells `codex-mini`.
const PROVIDERS: [&str; 3] = ["zai", "litellm", "openai"];
/// Prices change only at midnight or, for prices by the time of day, on a half hour.
const PRICE_PERIOD_SECONDS: i64 = 1800;
const MILLION: f64 = 1e6;

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Rates {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    #[serde(skip)]
    pub cache_write_1h: f64,
    /// A shorter prefix is not cached.
    pub smallest_cached: Tokens,
    /// The table has no price for this model.
    pub nominal: bool,
}

/// Decodes the library's prices, which otherwise delays the first cost.
pub fn load_prices() {
    let _ = genai_prices::Calculator::bundled();
}

impl Rates {
    /// Stands in for a model without a price, so that strategies can still be compared.
    pub const NOMINAL: Self = Self {
        input: 3.0,
        output: 15.0,
        cache_read: 0.3,
        cache_write: 3.75,
        cache_write_1h: 6.0,
        smallest_cached: Tokens(1024),
        nominal: true,
    };

    /// The rates of the call's model at the call's time, in the tier for an input of this size.
    /// A call without a time is priced as on the table's date. None if the model has no price.
    pub fn of(call: &Call, input: Tokens, table: &ModelTable) -> Option<Self> {
        let model = call.model.as_deref()?;
        if let Some(price) = table.find(model).and_then(|facts| facts.price) {
            return Self::declared(model, price);
        }
        let recorded = call
            .time
            .and_then(|seconds| Timestamp::from_second(seconds).ok());
        let time = recorded.or_else(|| table.date())?;
        Self::published(model, time.try_into().ok()?, input)
    }

    /// Each call's rates at the lowest tier. A call without a price takes the last model's rates,
    /// and all rates are nominal if that model has none.
    pub fn of_calls(calls: &[Call], table: &ModelTable) -> Vec<Self> {
        let last = calls.iter().rfind(|call| call.model.is_some());
        let Some(last) = last.and_then(|call| Self::of(call, Tokens::ZERO, table)) else {
            return vec![Self::NOMINAL; calls.len()];
        };
        let mut known = HashMap::new();
        let rates = calls.iter().map(|call| {
            let period = call.time.map(|seconds| seconds / PRICE_PERIOD_SECONDS);
            let look_up = || Self::of(call, Tokens::ZERO, table).unwrap_or(last);
            *known.entry((&call.model, period)).or_insert_with(look_up)
        });
        rates.collect()
    }

    /// In US dollars, for a recorded usage or a simulated one. A cost that the log records plays no part.
    pub fn cost(&self, usage: &Usage) -> f64 {
        let read = usage.cache_read.unwrap_or_default();
        let written = usage.cache_write.unwrap_or_default();
        let written_1h = usage.cache_write_1h.unwrap_or_default();
        let parts = [
            (usage.input - read - written, self.input),
            (read, self.cache_read),
            (written - written_1h, self.cache_write),
            (written_1h, self.cache_write_1h),
            (usage.output.unwrap_or_default(), self.output),
        ];
        let millionths = parts.map(|(tokens, rate)| tokens.0 as f64 * rate);
        millionths.iter().sum::<f64>() / MILLION
    }

    /// Our one guess at a cache, for a call that was never made: the cache serves the `unchanged`
    /// prefix and stores the rest, has no breakpoints and never expires.
    pub fn usage_with_ideal_cache(&self, input: Tokens, unchanged: Tokens) -> Usage {
        let cacheable = |tokens| match tokens >= self.smallest_cached {
            true => tokens,
            false => Tokens::ZERO,
        };
        Usage {
            cache_read: Some(cacheable(unchanged)),
            cache_write: Some(cacheable(input) - cacheable(unchanged)),
            ..Usage::of_input(input)
        }
    }

    fn declared(model: &str, price: Price) -> Option<Self> {
        let input = price.input?;
        let cache_write = price.cache_write.filter(|rate| *rate > 0.0);
        Some(Self {
            input,
            output: price.output.unwrap_or(input),
            cache_read: price.cache_read.unwrap_or(input),
            cache_write: cache_write.unwrap_or(input),
            cache_write_1h: cache_write.unwrap_or(input),
            smallest_cached: smallest_cached(model),
            nominal: false,
        })
    }

    /// The library tells prices and no rates, so each rate comes from a call made of one kind of token.
    fn published(model: &str, time: SystemTime, input: Tokens) -> Option<Self> {
        let tokens = input.0.max(1) as f64;
        let price = |provider: &str, name: &str, kinds: &[UsageKey]| -> Option<PriceCalculation> {
            let mut usage = genai_prices::Usage::from([(UsageKey::INPUT_TOKENS, tokens)]);
            for kind in kinds {
                usage.insert(kind.clone(), tokens);
            }
            // Without a timestamp, the library would read the clock.
            let request = PriceRequest::new(name, &usage).with_timestamp(time);
            genai_prices::calculate(&request.with_provider_id(provider)).ok()
        };
        let names = spellings(model);
        let mut choices = names
            .iter()
            .flat_map(|name| PROVIDERS.map(|provider| (provider, name)));
        let (provider, name) =
            choices.find(|(provider, name)| price(provider, name, &[]).is_some())?;

        // Rounding takes off what dividing and multiplying by a million has added.
        let rate = |dollars: f64| (dollars / tokens * MILLION * MILLION).round() / MILLION;
        let input_rate = |kinds: &[UsageKey]| Some(rate(price(provider, name, kinds)?.input_price));
        let for_an_hour = [
            UsageKey::CACHE_WRITE_TOKENS,
            UsageKey::CACHE_WRITE_1H_TOKENS,
        ];
        Some(Self {
            input: input_rate(&[]).filter(|rate| *rate > 0.0)?,
            output: rate(price(provider, name, &[UsageKey::OUTPUT_TOKENS])?.output_price),
            cache_read: input_rate(&[UsageKey::CACHE_READ_TOKENS])?,
            cache_write: input_rate(&[UsageKey::CACHE_WRITE_TOKENS])?,
            cache_write_1h: input_rate(&for_an_hour)?,
            smallest_cached: smallest_cached(model),
            nominal: false,
        })
    }
}

/// The shortest prefix that the model's provider caches.
fn smallest_cached(model: &str) -> Tokens {
    Tokens(match (claude_version(model), model.contains("sonnet")) {
        (Some((4, 5 | 6)), false) => 4096,
        (Some((4, 7)), false) => 2048,
        (Some((5.., _)), false) => 512,
        _ if model.contains("gemini-2") => 2048,
        _ if model.contains("gemini") => 4096,
        _ => 1024,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(model: &str, time: Option<&str>) -> Call {
        Call {
            model: Some(model.into()),
            time: time.map(|time| time.parse::<Timestamp>().unwrap().as_second()),
            ..Call::default()
        }
    }

    fn input_rate(call: &Call, input: u64) -> Option<f64> {
        Some(Rates::of(call, Tokens(input), &ModelTable::bundled())?.input)
    }

    #[test]
    fn a_model_has_its_price_under_any_of_its_names() {
        for (model, rate) in [
            ("claude-haiku-4-5-20251001", Some(1.0)),
            ("anthropic/claude-haiku-4.5", Some(1.0)),
            ("us.anthropic.claude-haiku-4-5-20251001-v1:0", Some(1.0)),
            ("my-proxy/claude-opus-4-6[1m]", Some(5.0)),
            ("GLM-4.7", Some(0.6)),
            ("codex-mini-latest", Some(1.5)),
            ("qwen3:0.6b", None),
        ] {
            assert_eq!(input_rate(&call(model, None), 0), rate, "{model}");
        }
    }

    #[test]
    fn a_price_goes_by_the_calls_time_and_size() {
        let o3 = |time| input_rate(&call("o3", time), 0).unwrap();
        assert_eq!((o3(Some("2025-05-01T12:00Z")), o3(None)), (10.0, 2.0));
        let sonnet = |input| input_rate(&call("claude-sonnet-4-5", None), input).unwrap();
        assert_eq!((sonnet(200_000), sonnet(200_001)), (3.0, 6.0));
    }

    #[test]
    fn a_recorded_usage_is_priced_part_by_part() {
        let usage = Usage {
            cache_read: Some(Tokens(7000)),
            cache_write: Some(Tokens(2000)),
            cache_write_1h: Some(Tokens(400)),
            output: Some(Tokens(100)),
            ..Usage::of_input(Tokens(10_000))
        };
        let haiku = call("claude-haiku-4-5", None);
        let rates = Rates::of(&haiku, usage.input, &ModelTable::bundled()).unwrap();
        let millionths = 1000.0 + 7000.0 * 0.1 + 1600.0 * 1.25 + 400.0 * 2.0 + 100.0 * 5.0;
        assert_eq!(rates.cost(&usage), millionths / 1e6);
    }

    #[test]
    fn the_users_price_wins_and_a_window_alone_keeps_the_published_one() {
        let mut table = ModelTable::bundled();
        let own = r#"{"models": {
            "claude-haiku-4-5": {"window": 9000, "price": {"input": 7}},
            "gpt-5": {"window": 9000}
        }}"#;
        table.override_with(own).unwrap();
        let calls =
            ["claude-haiku-4-5-20251001", "home-made", "gpt-5"].map(|model| call(model, None));
        let rates = Rates::of_calls(&calls, &table);
        let inputs: Vec<_> = rates.iter().map(|rates| rates.input).collect();
        assert_eq!((inputs, rates[0].cache_read), (vec![7.0, 1.25, 1.25], 7.0));
        assert_eq!(Rates::of_calls(&calls[..2], &table), [Rates::NOMINAL; 2]);
    }
}
