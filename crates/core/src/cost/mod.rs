//! What each call cost: as the log records it, or else its recorded usage at its model's price.

mod prices;

use serde::Serialize;
use ts_rs::TS;

pub use self::prices::{PriceList, Rates, Tiers, start_of_day};
use crate::account::Account;
use crate::masked_format;
use crate::model::{Call, Tokens, Usage};
use crate::model_table::ModelTable;
use crate::remainder::TotalFault;
use crate::text::MaskedText;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CostSource {
    Recorded,
    /// From the recorded usage, and the price of the call's model at the call's time.
    Computed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    pub dollars: f64,
    pub source: CostSource,
}

/// The cost of each call, where it is known. Prices are loaded only if a cost must be computed.
pub fn costs(calls: &[Call], accounts: &[Account], table: &ModelTable) -> Vec<Option<Cost>> {
    let mut prices = PriceList::new(table);
    let cost = |(call, account): (_, &Account)| match account.remainder.fault {
        // The provider did not bill the tokens that a proxy counted twice.
        Some(TotalFault::Doubled) => Cost::recorded(call),
        _ => Cost::recorded(call).or_else(|| Cost::computed(call, &mut prices)),
    };
    calls.iter().zip(accounts).map(cost).collect()
}

impl Cost {
    /// A harness writes 0 for a model whose price it does not know, so 0 records nothing.
    fn recorded(call: &Call) -> Option<Self> {
        let dollars = call.usage?.cost?;
        (dollars > 0.0 && dollars.is_finite()).then_some(Self {
            dollars,
            source: CostSource::Recorded,
        })
    }

    /// A log that gives the input alone hides the reply and the cache, which decide most of a cost.
    fn computed<'a>(call: &'a Call, prices: &mut PriceList<'a>) -> Option<Self> {
        let usage = call.usage.filter(|usage| usage.output.is_some())?;
        // A sum of requests is the size of no request, and so reaches no higher tier.
        let size = call.reported_tokens().unwrap_or(Tokens::ZERO);
        let passes = Usage {
            cache_read: Some(usage.earlier_passes.cache_read),
            cache_write: Some(usage.earlier_passes.cache_write),
            ..Usage::of_input(usage.earlier_passes.input)
        };
        let rates = prices.tiers(call)?.at(size);
        Some(Self {
            dollars: rates.cost(&usage) + rates.cost(&passes),
            source: CostSource::Computed,
        })
    }
}

/// The cost of several calls together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Bill {
    /// In US dollars, for the calls whose cost is known. None if there is no such call.
    pub cost: Option<f64>,
    /// `Recorded` only if no part of `cost` is computed.
    pub cost_source: Option<CostSource>,
    pub recorded_calls: usize,
    pub computed_calls: usize,
    pub unknown_calls: usize,
}

impl Bill {
    pub fn of(costs: impl IntoIterator<Item = Option<Cost>>) -> Self {
        let mut bill = Self::default();
        for cost in costs {
            let Some(Cost { dollars, source }) = cost else {
                bill.unknown_calls += 1;
                continue;
            };
            *bill.cost.get_or_insert(0.0) += dollars;
            match source {
                CostSource::Recorded => bill.recorded_calls += 1,
                CostSource::Computed => bill.computed_calls += 1,
            }
            bill.cost_source = Some(match bill.computed_calls {
                0 => CostSource::Recorded,
                _ => CostSource::Computed,
            });
        }
        bill
    }

    /// The amount with its source, such as "$42.60, recorded".
    pub fn describe(&self) -> MaskedText {
        let Some(cost) = self.cost else {
            return "not known, as the log records no cost, and no usage that has a price".into();
        };
        let amount = dollars(cost, cost);
        let known = match (self.recorded_calls, self.computed_calls) {
            (_, 0) => masked_format!("{}, recorded", amount),
            (0, _) => masked_format!(
                "≈{}, computed from the recorded usage at list prices",
                amount
            ),
            (recorded, computed) => masked_format!(
                "≈{}, recorded for {} and computed at list prices for {}",
                amount,
                calls(recorded),
                computed
            ),
        };
        match self.unknown_calls {
            0 => known,
            unknown => masked_format!(
                "at least {}; the cost of {} is not known",
                known,
                calls(unknown)
            ),
        }
    }
}

/// `typical` sets the decimals, so that a column of costs lines up.
pub fn dollars(amount: f64, typical: f64) -> MaskedText {
    match typical {
        ..0.1 => masked_format!("${:.4}", amount),
        ..1.0 => masked_format!("${:.3}", amount),
        _ => masked_format!("${:.2}", amount),
    }
}

fn calls(count: usize) -> MaskedText {
    masked_format!("{} call{}", count, if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::account::accounts;
    use crate::count::Counts;
    use crate::model::Thread;

    /// A million tokens in and none out, which is $1 on Haiku 4.5.
    fn call(model: &str, cost: Option<f64>) -> Call {
        let usage = Usage {
            output: Some(Tokens::ZERO),
            cost,
            ..Usage::of_input(Tokens(1_000_000))
        };
        Call {
            model: Some(model.into()),
            usage: Some(usage),
            ..Call::default()
        }
    }

    fn costs_of(calls: &[Call]) -> Vec<Option<Cost>> {
        let mut thread = Thread::default();
        for call in calls {
            thread.add_call(call.clone(), &[]);
        }
        let accounts = accounts(&thread, &Counts::of(&thread));
        costs(calls, &accounts, &ModelTable::bundled())
    }

    fn bill(calls: &[Call]) -> MaskedText {
        Bill::of(costs_of(calls)).describe()
    }

    #[test]
    fn a_bill_says_where_it_comes_from() {
        let recorded = || call("claude-haiku-4-5", Some(2.5));
        let computed = || call("claude-haiku-4-5", None);
        assert_eq!(bill(&[recorded(), recorded()]), "$5.00, recorded");
        assert_eq!(
            bill(&[computed()]),
            "≈$1.00, computed from the recorded usage at list prices"
        );
        assert_eq!(
            bill(&[computed(), computed(), recorded()]),
            "≈$4.50, recorded for 1 call and computed at list prices for 2"
        );
        assert_eq!(
            bill(&[recorded(), call("home-made", None), Call::default()]),
            "at least $2.50, recorded; the cost of 2 calls is not known"
        );
    }

    #[test]
    fn a_zero_or_an_input_alone_tells_no_cost() {
        let mut input_only = call("claude-haiku-4-5", None);
        input_only.usage = Some(Usage::of_input(Tokens(500)));
        let calls = [
            call("claude-haiku-4-5", Some(0.0)),
            call("home-made", Some(0.0)),
            input_only,
        ];
        let computed = Cost {
            dollars: 1.0,
            source: CostSource::Computed,
        };
        assert_eq!(costs_of(&calls), [Some(computed), None, None]);
    }

    #[test]
    fn a_doubled_total_is_not_priced() {
        let mut doubled = call("claude-haiku-4-5", None);
        let usage = doubled.usage.as_mut().unwrap();
        (usage.input, usage.cache_read) = (Tokens(100_000), Some(Tokens(50_000)));
        assert_eq!(costs_of(&[doubled.clone(), doubled]), [None, None]);
    }

    #[test]
    fn a_large_call_reaches_a_higher_tier_and_a_sum_of_requests_does_not() {
        let large = call("claude-sonnet-4-5", None);
        let mut sum = large.clone();
        sum.usage.as_mut().unwrap().is_sum = true;
        let costs = costs_of(&[large, sum]);
        let dollars: Vec<_> = costs.iter().flatten().map(|cost| cost.dollars).collect();
        assert_eq!(dollars, [6.0, 3.0]);
    }
}
