//! The sums over some calls, and the same in words.

use ctxview_core::cost::{Bill, CostSource};
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{CallKind, Tokens};
use ctxview_core::text::{count, total};
use ctxview_core::{Analysis, masked_format};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Totals {
    pub calls: usize,
    /// The sum of the calls' totals.
    pub sent: Tokens,
    pub peak: Tokens,
    /// The first call of that size, from 1.
    pub peak_call: usize,
    /// The calls whose total is our estimate.
    pub estimated_calls: usize,
    /// This and the next two are null where no call records them.
    pub cache_read: Option<Tokens>,
    pub cache_write: Option<Tokens>,
    pub output: Option<Tokens>,
    /// What replies hold beyond their recorded output, where a log kept the count from a stream's start.
    pub unrecorded_output: Tokens,
    pub calls_without_usage: usize,
    pub simulated: bool,
    #[serde(flatten)]
    pub bill: Bill,
    /// What a fork copied from another thread. The other figures include it.
    pub inherited_calls: usize,
    pub inherited_sent: Tokens,
    pub inherited_cost: Option<f64>,
    /// The input of the calls that have a usage. A log may add up several requests in one.
    #[serde(skip)]
    billed_input: Tokens,
    #[serde(skip)]
    compactions: usize,
    #[serde(skip)]
    summary_calls: usize,
}

/// A large figure with its caption.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Headline {
    pub figure: MaskedText,
    pub caption: MaskedText,
}

impl Totals {
    pub fn of(analysis: &Analysis, calls: impl Iterator<Item = usize>) -> Self {
        let mut totals = Self::default();
        calls.for_each(|index| totals.add(analysis, index));
        totals
    }

    /// Of all of a thread's calls, inherited ones too, without its sub-agents.
    pub fn of_thread(analysis: &Analysis) -> Self {
        Self::of(analysis, 0..analysis.thread().calls().len())
    }

    /// Adds what a sub-agent and its own sub-agents sent. What they inherited was sent by their parent.
    pub(crate) fn add_sub_agent(&mut self, agent: &Analysis) {
        let calls = agent.thread().calls().iter().enumerate();
        for (index, _) in calls.filter(|(_, call)| !call.inherited) {
            self.add(agent, index);
        }
        agent
            .unmasked_sub_agents()
            .for_each(|below| self.add_sub_agent(below));
    }

    fn add(&mut self, analysis: &Analysis, index: usize) {
        let call = &analysis.thread().calls()[index];
        let (tokens, cost) = (analysis.accounts()[index].tokens, analysis.costs()[index]);
        let usage = analysis.usages()[index];
        self.calls += 1;
        self.sent += tokens;
        if tokens > self.peak || self.peak_call == 0 {
            (self.peak, self.peak_call) = (tokens, index + 1);
        }
        self.estimated_calls +=
            usize::from(call.reported_tokens().is_none() && !analysis.is_exact());
        self.calls_without_usage += usize::from(usage.is_none());
        self.simulated |= analysis.simulates_usage();
        let usage = usage.unwrap_or_default();
        self.billed_input += usage.input;
        for (sum, part) in [
            (&mut self.cache_read, usage.cache_read),
            (&mut self.cache_write, usage.cache_write),
            (&mut self.output, usage.output.or(call.output_only)),
        ] {
            *sum = sum.iter().copied().chain(part).reduce(|a, b| a + b);
        }
        self.unrecorded_output += analysis.unrecorded_output(index);
        self.bill.add(cost);
        self.compactions += usize::from(call.compaction.is_some());
        self.summary_calls += usize::from(call.kind == CallKind::Compaction);
        if call.inherited {
            self.inherited_calls += 1;
            self.inherited_sent += tokens;
            if let Some(cost) = cost {
                *self.inherited_cost.get_or_insert(0.0) += cost.dollars;
            }
        }
    }

    /// `tokens` is a sum of, or one of, these calls' totals.
    pub fn size(&self, tokens: Tokens) -> MaskedText {
        total(tokens, self.estimated_calls == 0)
    }

    /// What the log does not record has none.
    pub fn headlines(&self) -> Vec<Headline> {
        let mark = if self.simulated { "≈" } else { "" };
        let sent = masked_format!("tokens sent in {}", count(self.calls, "call"));
        let cached = self.cache_read.map(|read| {
            let percent = u128::from(read.0) * 100 / u128::from(self.billed_input.0.max(1));
            let figure = masked_format!("{}{}%", mark, percent as u64);
            (figure, "read from the cache".into())
        });
        let output = self.output.map(|output| {
            let at_least = if self.unrecorded_output > Tokens::ZERO {
                "≥"
            } else {
                ""
            };
            let figure = masked_format!("{}{}", at_least, total(output, !self.simulated));
            (figure, "written by the model".into())
        });
        let source = match self.bill.cost_source {
            Some(CostSource::Recorded) => "as the log records it",
            Some(CostSource::Simulated) => "simulated",
            _ if self.bill.recorded_calls > 0 => "partly at list prices",
            _ => "computed at list prices",
        };
        let cost = self.bill.amount().map(|amount| (amount, source.into()));
        let all = [Some((self.size(self.sent), sent)), cached, output, cost];
        let headline = |(figure, caption)| Headline { figure, caption };
        all.into_iter().flatten().map(headline).collect()
    }

    pub fn notes(&self) -> Vec<MaskedText> {
        let Bill {
            cost,
            unknown_calls,
            ..
        } = self.bill;
        let usage: Option<MaskedText> = match cost {
            _ if self.simulated => Some(
                "Simulated: these calls were never made. Our model of a cache works out their usage."
                    .into(),
            ),
            None if self.calls_without_usage == self.calls => {
                Some("This log records no usage, so the cache and the cost are not known.".into())
            }
            None if self.output.is_none() => {
                Some("This log records only each call’s input, so the cost is not known.".into())
            }
            None => Some("The log records no cost, and no price is known for its model.".into()),
            Some(_) if unknown_calls > 0 => Some(masked_format!(
                "The cost of {} is not known.",
                count(unknown_calls, "call")
            )),
            Some(_) => None,
        };
        let lacks_summaries = cost.is_some() && self.compactions > self.summary_calls;
        let summaries = lacks_summaries
            .then(|| "Writing the summaries is not in this thread’s own bill.".into());
        let output = (self.unrecorded_output > Tokens::ZERO).then(|| {
            let effect = match self.bill.calls_lacking_output {
                0 => "",
                _ => ", so the computed cost is too low",
            };
            masked_format!(
                "The replies hold ≈{} tokens more than the log records{}.",
                self.unrecorded_output,
                effect
            )
        });
        let inherited = match self.inherited_calls {
            0 => None,
            all if all == self.calls => {
                Some("This is a fork: another session made these calls, and paid for them.".into())
            }
            some => Some(masked_format!(
                "This is a fork: another session made {} of these calls, with {} tokens.",
                some,
                self.size(self.inherited_sent)
            )),
        };
        [usage, output, summaries, inherited]
            .into_iter()
            .flatten()
            .collect()
    }
}
