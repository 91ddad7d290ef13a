//! Prices, costs and their sums.

mod charges;
mod prices;

use serde::Serialize;
use ts_rs::TS;

pub use self::charges::{Charge, ChargeKind};
pub(crate) use self::prices::smallest_cached;
pub use self::prices::{PriceList, Rates, Tiers, start_of_day};
use crate::masked_format;
use crate::text::{MaskedText, count};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CostSource {
    Recorded,
    /// From the recorded usage, and the price of the call's model at the call's time.
    Computed,
    /// From a lesson's simulated usage, at that price.
    Simulated,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    pub dollars: f64,
    pub source: CostSource,
    /// It is computed from a recorded output that is far short of the reply, and so is too low.
    pub lacks_output: bool,
}

impl CostSource {
    /// With ≈ unless it is recorded. `typical` is as for [`dollars`].
    pub fn amount(self, amount: f64, typical: f64) -> MaskedText {
        match self {
            Self::Recorded => dollars(amount, typical),
            _ => masked_format!("≈{}", dollars(amount, typical)),
        }
    }
}

/// The cost of several calls together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct Bill {
    /// In US dollars, for the calls whose cost is known. None if there is no such call.
    pub cost: Option<f64>,
    /// `Recorded` only if no part of `cost` is computed.
    pub cost_source: Option<CostSource>,
    pub recorded_calls: usize,
    pub computed_calls: usize,
    pub unknown_calls: usize,
    /// The computed calls whose log records far less output than their reply holds.
    pub calls_lacking_output: usize,
}

impl Bill {
    pub fn of(costs: impl IntoIterator<Item = Option<Cost>>) -> Self {
        let mut bill = Self::default();
        costs.into_iter().for_each(|cost| bill.add(cost));
        bill
    }

    pub fn add(&mut self, cost: Option<Cost>) {
        let Some(Cost {
            dollars,
            source,
            lacks_output,
        }) = cost
        else {
            self.unknown_calls += 1;
            return;
        };
        *self.cost.get_or_insert(0.0) += dollars;
        self.calls_lacking_output += usize::from(lacks_output);
        if source == CostSource::Recorded {
            self.recorded_calls += 1;
            self.cost_source.get_or_insert(source);
        } else {
            self.computed_calls += 1;
            self.cost_source = Some(source);
        }
    }

    /// Whether the true cost is higher.
    fn is_partial(&self) -> bool {
        self.unknown_calls + self.calls_lacking_output > 0
    }

    /// Such as "$42.60", with ≥ if it is partial, and else with ≈ unless it is recorded.
    pub fn amount(&self) -> Option<MaskedText> {
        self.amount_beside(self.cost?)
    }

    /// `typical` is as for [`dollars`].
    pub fn amount_beside(&self, typical: f64) -> Option<MaskedText> {
        let (amount, source) = self.cost.zip(self.cost_source)?;
        Some(match self.is_partial() {
            true => masked_format!("≥{}", dollars(amount, typical)),
            false => source.amount(amount, typical),
        })
    }

    /// The amount with its source, such as "$42.60, recorded".
    pub fn describe(&self) -> MaskedText {
        let Some(cost) = self.cost else {
            return "not known, as the log records no cost, and no usage that has a price".into();
        };
        let amount = dollars(cost, cost);
        let known = match (self.recorded_calls, self.computed_calls) {
            (_, 0) => masked_format!("{}, recorded", amount),
            _ if self.cost_source == Some(CostSource::Simulated) => {
                masked_format!("≈{}, from simulated usage at list prices", amount)
            }
            (0, _) => masked_format!(
                "≈{}, computed from the recorded usage at list prices",
                amount
            ),
            (recorded, computed) => masked_format!(
                "≈{}, recorded for {} and computed at list prices for {}",
                amount,
                count(recorded, "call"),
                computed
            ),
        };
        match self.unknown_calls {
            0 if self.calls_lacking_output > 0 => masked_format!(
                "at least {}; the log records too little output for {}",
                known,
                count(self.calls_lacking_output, "call")
            ),
            0 => known,
            unknown => masked_format!(
                "at least {}; the cost of {} is not known",
                known,
                count(unknown, "call")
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
