//! The same session in windows of other sizes.

use ctxview_core::Analysis;
use ctxview_core::model::Tokens;
use serde::Serialize;
use ts_rs::TS;

const WINDOWS: [(&str, u64); 7] = [
    ("1K", 1_000),
    ("2K", 2_000),
    ("8K", 8_000),
    ("32K", 32_000),
    ("128K", 128_000),
    ("200K", 200_000),
    ("1M", 1_000_000),
];

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct WindowSizes {
    /// Smallest first.
    pub sizes: Vec<WindowSize>,
    pub calls: usize,
    pub peak: Tokens,
    pub peak_call: usize,
    /// Whether `peak` is the provider's own number.
    pub peak_reported: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct WindowSize {
    pub label: &'static str,
    pub window: Tokens,
    /// The first call that is larger than the window.
    pub first_overflow: Option<usize>,
    /// How many calls are.
    pub overflows: usize,
}

impl WindowSizes {
    /// The same at every call that the thread has.
    pub fn of(analysis: &Analysis, call: usize) -> Option<Self> {
        let accounts = analysis.accounts();
        accounts.get(call)?;
        let totals = || accounts.iter().map(|account| account.tokens);
        let peak = totals().max()?;
        let peak_call = totals().position(|total| total == peak)?;
        let size = |(label, window)| {
            let window = Tokens(window);
            WindowSize {
                label,
                window,
                first_overflow: totals().position(|total| total > window),
                overflows: totals().filter(|total| *total > window).count(),
            }
        };
        Some(Self {
            sizes: WINDOWS.map(size).into(),
            calls: accounts.len(),
            peak,
            peak_call,
            peak_reported: analysis.thread().calls()[peak_call]
                .reported_tokens()
                .is_some(),
        })
    }
}
