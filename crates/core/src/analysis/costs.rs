//! What each call cost: as the log records it, or else its recorded usage at its model's price.

use super::Analysis;
use crate::cost::{Cost, CostSource, PriceList, Rates};
use crate::model::{Call, Tokens};
use crate::remainder::TotalFault;

/// A reply's count may pass twice its recorded output by this much, through our own error.
const OUTPUT_SLACK: Tokens = Tokens(50);

impl Analysis {
    /// What a call's reply holds beyond its recorded output, where a log kept the count from a stream's start.
    pub fn unrecorded_output(&self, index: usize) -> Tokens {
        let reply = self.thread().calls()[index].reply.iter();
        let written: Tokens = reply.map(|id| self.tokens(*id)).sum();
        let output = self.usages()[index].and_then(|usage| usage.output);
        let too_little = output.filter(|output| written > *output * 2 + OUTPUT_SLACK);
        too_little.map_or(Tokens::ZERO, |output| written - output)
    }
}

/// The rates of each call, where its model has a price.
pub fn rates(analysis: &Analysis) -> Vec<Option<Rates>> {
    let mut prices = PriceList::new(analysis.models());
    let calls = analysis.thread().calls().iter().zip(analysis.accounts());
    // A sum of requests is the size of no request, and so reaches no higher tier.
    let sized = calls.map(
        |(call, account)| match call.usage.is_some_and(|it| it.is_sum) {
            true => (call, Tokens::ZERO),
            false => (call, account.tokens),
        },
    );
    let rates = sized.map(|(call, size)| Some(prices.tiers(call)?.at(size)));
    rates.collect()
}

/// The cost of each call, where it is known. Prices are loaded only if a cost must be computed.
pub fn costs(analysis: &Analysis) -> Vec<Option<Cost>> {
    let calls = analysis.thread().calls().iter().enumerate();
    let cost = |(index, call): (usize, &Call)| match analysis.accounts()[index].remainder.fault {
        // The provider did not bill the tokens that a proxy counted twice.
        Some(TotalFault::Doubled) => recorded(call),
        _ => recorded(call).or_else(|| computed(analysis, index)),
    };
    calls.map(cost).collect()
}

/// A harness writes 0 for a model whose price it does not know, so 0 records nothing.
fn recorded(call: &Call) -> Option<Cost> {
    let dollars = call.usage?.cost?;
    (dollars > 0.0 && dollars.is_finite()).then_some(Cost {
        dollars,
        source: CostSource::Recorded,
        lacks_output: false,
    })
}

/// A log that gives the input alone hides the reply and the cache, which decide most of a cost.
fn computed(analysis: &Analysis, index: usize) -> Option<Cost> {
    let usage = analysis.usages()[index].filter(|usage| usage.output.is_some())?;
    let rates = analysis.rates()[index]?;
    Some(Cost {
        dollars: rates.cost(&usage.with_earlier_passes()),
        source: match analysis.simulates_usage() {
            true => CostSource::Simulated,
            false => CostSource::Computed,
        },
        lacks_output: analysis.unrecorded_output(index) > Tokens::ZERO,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cost::Bill;
    use crate::model::{Block, Category, Family, Role, Thread, Usage};
    use crate::model_table::ModelTable;
    use crate::text::MaskedText;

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
        costs(&Analysis::of(&thread, &ModelTable::bundled().into()))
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
    fn a_cost_from_too_little_output_is_a_lower_bound() {
        let bill = |cost| {
            let mut thread = Thread::default();
            let reply = Block::new(Role::Assistant, Category::Assistant, " word".repeat(200));
            let reply = vec![thread.add_block(reply, Family::ClaudeTo46)];
            thread.add_call(
                Call {
                    reply,
                    ..call("claude-haiku-4-5", cost)
                },
                &[],
            );
            Analysis::of(&thread, &ModelTable::bundled().into()).bill()
        };
        assert_eq!(bill(None).amount().unwrap(), "≥$1.00");
        assert!(
            bill(None)
                .describe()
                .ends_with("too little output for 1 call")
        );
        assert_eq!(bill(Some(2.5)).describe(), "$2.50, recorded");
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
            lacks_output: false,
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
