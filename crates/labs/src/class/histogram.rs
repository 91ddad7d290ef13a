use serde::Serialize;
use ts_rs::TS;

const MOST_BINS: f64 = 7.0;

/// How one number is spread over a class. A histogram does not say who has which value.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Histogram {
    pub bins: Vec<Bin>,
    pub median: f64,
    pub count: usize,
}

/// A bin holds `from`, and not `to`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Bin {
    pub from: f64,
    pub to: f64,
    pub count: usize,
}

impl Histogram {
    /// The bins have a round width.
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        let (least, most) = (*values.first()?, *values.last()?);
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let rough = ((most - least) / MOST_BINS).max(if are_whole { 1.0 } else { 0.01 });
        let magnitude = 10f64.powf(rough.log10().floor());
        let widths = [1.0, 2.0, 5.0, 10.0].map(|round| round * magnitude);
        let width = widths
            .into_iter()
            .find(|width| *width >= rough && width.is_finite())?;

        // The nudge keeps 0.3 out of the bin that ends at 0.30000000000000004.
        let place = |value: f64| (value / width + 1e-9).floor();
        let bin = |index: usize| {
            let own = place(least) + index as f64;
            Bin {
                from: own * width,
                to: (own + 1.0) * width,
                count: values.iter().filter(|value| place(**value) == own).count(),
            }
        };
        let middle = [(values.len() - 1) / 2, values.len() / 2];
        Some(Self {
            bins: (0..=(place(most) - place(least)) as usize)
                .map(bin)
                .collect(),
            median: values[middle[0]].midpoint(values[middle[1]]),
            count: values.len(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_are_round_and_hold_every_value() {
        let histogram = Histogram::of(vec![1200.0, 4000.0, 1999.0, 7100.0]).unwrap();
        let counts: Vec<_> = histogram.bins.iter().map(|bin| bin.count).collect();
        assert_eq!(counts, [2, 0, 0, 1, 0, 0, 1]);
        assert_eq!(
            (histogram.bins[0].from, histogram.bins[0].to),
            (1000.0, 2000.0)
        );
        assert_eq!(histogram.median, 2999.5);
    }

    #[test]
    fn equal_and_absurd_values_are_no_trouble() {
        assert_eq!(Histogram::of(vec![3.0, 3.0]).unwrap().bins.len(), 1);
        assert_eq!(Histogram::of(vec![f64::MIN, f64::MAX]), None);
        assert_eq!(Histogram::of(Vec::new()), None);
    }
}
