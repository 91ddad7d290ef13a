//! The price of a model at a time. It comes from the user's table of models, or else from `genai-prices`.

use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use genai_prices::{Calculator, PriceCalculation, PriceRequest, UsageKey};
use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use super::charges::{Charge, ChargeKind};
use crate::model::{Call, Tokens, Usage, claude_version};
use crate::model_table::{ModelTable, Price, spellings};

/// The library's prices of Claude alone, which are decoded in a small part of the time that all take.
static CLAUDE_PRICES: LazyLock<Calculator> = LazyLock::new(|| {
    Calculator::from_json(include_bytes!("../../data/claude-prices.json"))
        .expect("the bundled prices are valid")
});
/// Prices change only at midnight or, for prices by the time of day, on a half hour.
const PRICE_PERIOD_SECONDS: i64 = 1800;
const DAY_SECONDS: i64 = 86_400;
/// The last tier of every model starts below this size.
const LARGEST_INPUT: Tokens = Tokens(10_000_000);
const MOST_TIERS: usize = 8;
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

    /// In US dollars, for a recorded usage or a simulated one. A cost that the log records plays no part.
    pub fn cost(&self, usage: &Usage) -> f64 {
        let parts = ChargeKind::ALL.map(|kind| self.millionths(kind, usage));
        parts.iter().sum::<f64>() / MILLION
    }

    /// One for each [`ChargeKind`], in its order.
    pub fn charges(&self, usage: &Usage) -> [Charge; 4] {
        ChargeKind::ALL.map(|kind| Charge {
            kind,
            tokens: kind.tokens_in(usage),
            dollars: self.millionths(kind, usage) / MILLION,
        })
    }

    fn millionths(&self, kind: ChargeKind, usage: &Usage) -> f64 {
        let (tokens, for_an_hour) = (
            kind.tokens_in(usage),
            usage.cache_write_1h.unwrap_or_default(),
        );
        let price = |tokens: Tokens, rate: f64| tokens.0 as f64 * rate;
        match kind {
            ChargeKind::Uncached => price(tokens, self.input),
            ChargeKind::CacheRead => price(tokens, self.cache_read),
            ChargeKind::CacheWrite => {
                price(tokens - for_an_hour, self.cache_write)
                    + price(for_an_hour, self.cache_write_1h)
            }
            ChargeKind::Output => price(tokens, self.output),
        }
    }

    /// What `tokens` of the call cost beyond a cache read, at the mean rate of all that it did not read.
    pub fn cost_of_missing(&self, tokens: Tokens, usage: &Usage) -> f64 {
        let [uncached, _, written, _] = self.charges(usage);
        let unread = (uncached.tokens + written.tokens).0.max(1) as f64;
        let paid = (uncached.dollars + written.dollars) / unread;
        (tokens.0 as f64 * (paid - self.cache_read / MILLION)).max(0.0)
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
}

/// A model's rates at one time, each with the smallest input that it applies to, from the lowest.
#[derive(Clone, Debug)]
pub struct Tiers(Arc<[(Tokens, Rates)]>);

impl Tiers {
    pub fn flat(rates: Rates) -> Self {
        Self([(Tokens::ZERO, rates)].into())
    }

    /// The rates of a whole call with an input of this size.
    pub fn at(&self, input: Tokens) -> Rates {
        let reached = self.0.partition_point(|(start, _)| *start <= input);
        self.0[reached - 1].1
    }

    /// The tiers above the lowest that an input of this size reaches, each with its smallest input.
    pub fn higher_up_to(&self, input: Tokens) -> impl Iterator<Item = (Tokens, Rates)> {
        let higher = self.0.iter().skip(1).copied();
        higher.take_while(move |(start, _)| *start <= input)
    }
}

/// Looks prices up, and remembers them by model and period.
pub struct PriceList<'a> {
    table: &'a ModelTable,
    /// When a call without a time is priced.
    table_date: i64,
    models: FxHashMap<&'a str, Option<ModelPrices>>,
}

enum ModelPrices {
    Declared(Tiers),
    Published(Listing),
}

impl<'a> PriceList<'a> {
    pub fn new(table: &'a ModelTable) -> Self {
        Self {
            table,
            table_date: table.date().map_or(0, Timestamp::as_second),
            models: FxHashMap::default(),
        }
    }

    /// The price of the call's model at the call's time. None if the model has no price.
    pub fn tiers(&mut self, call: &'a Call) -> Option<Tiers> {
        self.tiers_at(call, call.time.unwrap_or(self.table_date))
    }

    /// The first moment of the call's day that has the call's price. It stands in for the call's
    /// time where that is private, and is midnight unless the price goes by the time of day.
    pub fn time_without_hour(&mut self, call: &'a Call) -> Option<i64> {
        let time = call.time?;
        let mut rates_at = |time| Some(self.tiers_at(call, time)?.at(Tokens::ZERO));
        let own = rates_at(time);
        let mut periods = (start_of_day(time)..=time).step_by(PRICE_PERIOD_SECONDS as usize);
        periods.find(|start| rates_at(*start) == own)
    }

    fn tiers_at(&mut self, call: &'a Call, time: i64) -> Option<Tiers> {
        let (model, table) = (call.model.as_deref()?, self.table);
        let find = || match table.find(model).and_then(|facts| facts.price) {
            Some(price) => Rates::declared(model, price)
                .map(Tiers::flat)
                .map(ModelPrices::Declared),
            None => Listing::find(model).map(ModelPrices::Published),
        };
        match self.models.entry(model).or_insert_with(find).as_mut()? {
            ModelPrices::Declared(tiers) => Some(tiers.clone()),
            ModelPrices::Published(listing) => listing.tiers(time),
        }
    }
}

/// Midnight UTC before `time`. Both are in seconds since 1970.
pub fn start_of_day(time: i64) -> i64 {
    time.saturating_sub(time.rem_euclid(DAY_SECONDS))
}

/// One list of prices in the library.
#[derive(Clone, Copy)]
enum Seller {
    Claude,
    Provider(&'static str),
}

impl Seller {
    /// The lists to try, in order. With `litellm`, the library picks the provider by the model's
    /// name. It would price GLM in China, and it does not tell who sells `codex-mini`.
    fn all_for(name: &str) -> impl Iterator<Item = Self> + use<> {
        let is_claude = name.starts_with("claude-") && !name.contains('/');
        let providers = ["zai", "litellm", "openai"].map(Self::Provider);
        is_claude
            .then_some(Self::Claude)
            .into_iter()
            .chain(providers)
    }

    fn price(self, request: PriceRequest) -> Option<PriceCalculation> {
        match self {
            Self::Claude => CLAUDE_PRICES.calculate(&request).ok(),
            Self::Provider(id) => genai_prices::calculate(&request.with_provider_id(id)).ok(),
        }
    }
}

/// A model's entry in the library.
struct Listing {
    seller: Seller,
    name: String,
    by_period: FxHashMap<i64, Option<Tiers>>,
    /// The tiers that were last searched for. Most periods have the same.
    latest: Option<Tiers>,
}

impl Listing {
    fn new(seller: Seller, name: &str) -> Self {
        Self {
            seller,
            name: name.to_owned(),
            by_period: FxHashMap::default(),
            latest: None,
        }
    }

    fn find(model: &str) -> Option<Self> {
        if has_hosting_tag(model) {
            return None;
        }
        let mut listings = spellings(model)
            .into_iter()
            .flat_map(|name| Seller::all_for(&name).map(move |seller| Self::new(seller, &name)));
        let exists = |listing: &Self| listing.price(SystemTime::UNIX_EPOCH, 1.0, &[]).is_some();
        listings.find(exists)
    }

    fn tiers(&mut self, time: i64) -> Option<Tiers> {
        let period = time.div_euclid(PRICE_PERIOD_SECONDS);
        if let Some(known) = self.by_period.get(&period) {
            return known.clone();
        }
        let tiers = self.look_up_tiers(time);
        self.latest = tiers.clone();
        self.by_period.insert(period, tiers.clone());
        tiers
    }

    /// The library does not tell where a tier starts, so each start is found by bisection.
    fn look_up_tiers(&self, time: i64) -> Option<Tiers> {
        let time = Timestamp::from_second(time).ok()?.try_into().ok()?;
        let lowest = self.rates(time, Tokens::ZERO)?;
        let highest = self.rates(time, LARGEST_INPUT)?;
        if let Some(latest) = &self.latest
            && (latest.at(Tokens::ZERO), latest.at(LARGEST_INPUT)) == (lowest, highest)
        {
            return Some(latest.clone());
        }
        let (mut start, mut rates) = (Tokens::ZERO, lowest);
        let mut tiers = vec![(start, rates)];
        while rates != highest && tiers.len() < MOST_TIERS {
            let mut inside = start;
            start = LARGEST_INPUT;
            while start - inside > Tokens(1) {
                let middle = Tokens(inside.0.midpoint(start.0));
                match self.rates(time, middle)? == rates {
                    true => inside = middle,
                    false => start = middle,
                }
            }
            rates = self.rates(time, start)?;
            tiers.push((start, rates));
        }
        Some(Tiers(tiers.into()))
    }

    /// The library tells prices and no rates, so each rate comes from a call made of one kind of token.
    fn rates(&self, time: SystemTime, input: Tokens) -> Option<Rates> {
        let tokens = input.0.max(1) as f64;
        let price = |kinds: &[UsageKey]| self.price(time, tokens, kinds);
        // Rounding takes off what dividing and multiplying by a million has added.
        let rate = |dollars: f64| (dollars / tokens * MILLION * 1e9).round() / 1e9;
        let input_rate = |kinds: &[UsageKey]| Some(rate(price(kinds)?.input_price));
        let for_an_hour = [
            UsageKey::CACHE_WRITE_TOKENS,
            UsageKey::CACHE_WRITE_1H_TOKENS,
        ];
        Some(Rates {
            input: input_rate(&[]).filter(|rate| *rate > 0.0)?,
            output: rate(price(&[UsageKey::OUTPUT_TOKENS])?.output_price),
            cache_read: input_rate(&[UsageKey::CACHE_READ_TOKENS])?,
            cache_write: input_rate(&[UsageKey::CACHE_WRITE_TOKENS])?,
            cache_write_1h: input_rate(&for_an_hour)?,
            smallest_cached: smallest_cached(&self.name),
            nominal: false,
        })
    }

    /// The price of an input of `tokens`, with as many tokens of each of `kinds`.
    fn price(&self, time: SystemTime, tokens: f64, kinds: &[UsageKey]) -> Option<PriceCalculation> {
        let mut usage = genai_prices::Usage::from([(UsageKey::INPUT_TOKENS, tokens)]);
        for kind in kinds {
            usage.insert(kind.clone(), tokens);
        }
        // Without a timestamp, the library would read the clock.
        let request = PriceRequest::new(&self.name, &usage).with_timestamp(time);
        self.seller.price(request)
    }
}

/// A tag such as `:8b` or `:free` marks a model that is not bought from its maker. Bedrock's `:0` is none.
fn has_hosting_tag(model: &str) -> bool {
    let tag = model.rsplit_once(':').map(|(_, tag)| tag);
    tag.is_some_and(|tag| tag.parse::<u32>().is_err()) && claude_version(model).is_none()
}

/// The shortest prefix that the model's provider caches.
pub(crate) fn smallest_cached(model: &str) -> Tokens {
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
        Some(rates(call, input, &ModelTable::bundled())?.input)
    }

    fn rates(call: &Call, input: u64, table: &ModelTable) -> Option<Rates> {
        Some(PriceList::new(table).tiers(call)?.at(Tokens(input)))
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
            ("deepseek-r1:8b", None),
        ] {
            assert_eq!(input_rate(&call(model, None), 0), rate, "{model}");
        }
    }

    /// After an update of the library, `scripts/update-models` mends a failure.
    #[test]
    fn the_copy_of_claudes_prices_agrees_with_the_library() {
        let anthropic = Calculator::bundled().find_provider(Some("anthropic"), None);
        let names: Vec<_> = anthropic
            .unwrap()
            .unwrap()
            .models()
            .map(|it| it.id())
            .collect();
        assert!(names.contains(&"claude-opus-4-6"));
        let first: Timestamp = "2024-01-01T00:00Z".parse().unwrap();
        for name in names {
            let mut copy = Listing::new(Seller::Claude, name);
            let mut library = Listing::new(Seller::Provider("litellm"), name);
            for week in 0..6 * 52 {
                let time = first.as_second() + week * 7 * DAY_SECONDS;
                let tiers = |listing: &mut Listing| listing.tiers(time).map(|tiers| tiers.0);
                assert_eq!(tiers(&mut copy), tiers(&mut library), "{name} at {time}");
            }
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
        let rates = rates(&haiku, usage.input.0, &ModelTable::bundled()).unwrap();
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
        let rates = |model| rates(&call(model, None), 0, &table);
        let haiku = rates("claude-haiku-4-5-20251001").unwrap();
        assert_eq!((haiku.input, haiku.cache_read), (7.0, 7.0));
        assert_eq!(rates("gpt-5").unwrap().input, 1.25);
        assert_eq!(rates("home-made"), None);
    }

    #[test]
    fn one_list_follows_a_tier_that_ends() {
        let times = [
            "2026-03-12T23:59Z",
            "2026-03-13T00:00Z",
            "2026-02-10T09:00Z",
        ];
        let calls = times.map(|time| call("claude-opus-4-6", Some(time)));
        let table = ModelTable::bundled();
        let mut prices = PriceList::new(&table);
        let large = |call| prices.tiers(call).unwrap().at(Tokens(300_000)).input;
        assert_eq!(calls.each_ref().map(large), [10.0, 5.0, 10.0]);
    }

    #[test]
    fn a_time_without_its_hour_keeps_the_day_and_the_price() {
        let table = ModelTable::bundled();
        for (model, right) in [
            ("gpt-5", "2025-09-01T00:00Z"),
            ("home-made", "2025-09-01T00:00Z"),
            ("deepseek-chat", "2025-09-01T00:30Z"),
        ] {
            let own = call(model, Some("2025-09-01T14:07:09Z"));
            let time = PriceList::new(&table).time_without_hour(&own);
            assert_eq!(time, call(model, Some(right)).time, "{model}");
        }
    }
}
