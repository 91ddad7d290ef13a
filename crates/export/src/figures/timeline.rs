//! Every call's size, by tenant.

use ctxview_core::account::Account;
use ctxview_core::masked_format;
use ctxview_core::model::Tokens;
use ctxview_core::remainder::Remainder;
use ctxview_views::palette::Paint;
use ctxview_views::{RemainderView, Tenant};

use super::slide::{LEFT, PLAIN, RIGHT, SMALL, Slide};
use crate::input::ExportInput;

const CHART_LEFT: f64 = LEFT + 150.0;
const CHART_RIGHT: f64 = RIGHT - 370.0;
const CHART_TOP: f64 = 190.0;
const CHART_BOTTOM: f64 = 930.0;
const MOST_COLUMNS: usize = 420;

/// The calls that get a column: in a long session, the largest of each run.
pub fn columns(sizes: &[Tokens], most: usize) -> Vec<usize> {
    let calls: Vec<_> = (0..sizes.len()).collect();
    let runs = calls.chunks(sizes.len().div_ceil(most).max(1));
    runs.filter_map(|run| run.iter().copied().max_by_key(|call| sizes[*call]))
        .collect()
}

/// The smallest round step that reaches `top` in at most `most` steps.
fn round_step(top: u64, most: u64) -> u64 {
    let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    steps
        .find(|step| step.saturating_mul(most) >= top)
        .unwrap_or(top)
}

pub fn draw(slide: &mut Slide, input: &ExportInput) {
    let accounts = input.analysis.accounts();
    let size = |account: &Account| account.tokens.max(account.tally.sum());
    let sizes: Vec<_> = accounts.iter().map(size).collect();
    let largest = (0..accounts.len()).max_by_key(|call| accounts[*call].tokens);
    let largest = largest.unwrap_or_default();
    let corner = masked_format!("Largest call: {} tokens", input.total(largest));
    let footnote = match input.analysis.is_exact() {
        true => "Tokens sent in each call.",
        false => "Tokens sent in each call. The parts are estimates.",
    };
    slide.headings(input.title(), corner, footnote.into());

    let peak = sizes.iter().copied().max().unwrap_or_default();
    let limit = input.analysis.limits()[largest].filter(|limit| limit.window <= peak * 2);
    let top = limit.map_or(peak, |limit| limit.window.max(peak)).0.max(1);
    let height_of = |tokens: Tokens| (CHART_BOTTOM - CHART_TOP) * tokens.0 as f64 / top as f64;
    let step = round_step(top, 6);
    for tokens in (0..=top / step).map(|line| Tokens(line * step)) {
        let y = CHART_BOTTOM - height_of(tokens);
        slide.rule(CHART_LEFT, CHART_RIGHT, y);
        let number = masked_format!("{}", tokens);
        slide.text((CHART_LEFT - 14.0, y + 10.0), SMALL.right(), number);
    }

    let columns = columns(&sizes, MOST_COLUMNS);
    let pitch = (CHART_RIGHT - CHART_LEFT) / columns.len() as f64;
    let gap = if pitch > 12.0 { pitch * 0.15 } else { 0.0 };
    for (&call, place) in columns.iter().zip(0..) {
        let x = CHART_LEFT + pitch * f64::from(place) + gap / 2.0;
        let mut y = CHART_BOTTOM;
        let account = &accounts[call];
        let tenants = Tenant::ALL.map(|tenant| (tenant.paint(), tenant.tokens(&account.tally)));
        let Remainder {
            unlogged,
            difference,
            ..
        } = account.remainder;
        let beyond = (Paint::DIFFERENCE, Tokens(difference.max(0) as u64));
        let parts = [(Paint::REMAINDER, unlogged)].into_iter().chain(tenants);
        for (paint, tokens) in parts.chain([beyond]) {
            y -= height_of(tokens);
            slide.paint([x, y, pitch - gap, height_of(tokens)], paint);
        }
    }
    if let Some(limit) = limit {
        let y = CHART_BOTTOM - height_of(limit.window);
        slide.dashes(CHART_LEFT, CHART_RIGHT, y);
        let words = masked_format!("window of {}, {}", limit.window, limit.source.key());
        slide.text((CHART_LEFT, y - 14.0), SMALL, words);
    }
    draw_call_numbers(slide, sizes.len());
    draw_legend(slide, input);
}

fn draw_call_numbers(slide: &mut Slide, calls: usize) {
    let step = round_step(calls as u64, 12) as usize;
    let y = CHART_BOTTOM + 44.0;
    slide.text((CHART_LEFT - 14.0, y), SMALL.right(), "call");
    for number in (step..=calls).step_by(step) {
        let x = CHART_LEFT + (CHART_RIGHT - CHART_LEFT) * (number as f64 - 0.5) / calls as f64;
        let number = masked_format!("{}", Tokens(number as u64));
        slide.text((x, y), SMALL.centred(), number);
    }
}

/// Names the parts that some call has, from the bottom up.
fn draw_legend(slide: &mut Slide, input: &ExportInput) {
    let accounts = || input.analysis.accounts().iter();
    let unlogged = accounts()
        .any(|it| it.remainder.unlogged > Tokens::ZERO)
        .then_some((Paint::REMAINDER, RemainderView::UNLOGGED));
    let difference = accounts()
        .any(|it| it.remainder.difference > 0)
        .then_some((Paint::DIFFERENCE, RemainderView::DIFFERENCE));
    let tenants = Tenant::ALL
        .into_iter()
        .filter(|tenant| accounts().any(|account| tenant.tokens(&account.tally) > Tokens::ZERO))
        .map(|tenant| (tenant.paint(), tenant.name));
    for ((paint, name), place) in unlogged
        .into_iter()
        .chain(tenants)
        .chain(difference)
        .zip(0..)
    {
        let y = CHART_BOTTOM - 6.0 - 54.0 * f64::from(place);
        slide.swatch((CHART_RIGHT + 34.0, y), paint);
        slide.text((CHART_RIGHT + 80.0, y), PLAIN, name);
    }
}
