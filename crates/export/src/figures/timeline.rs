//! Every call's size, by tenant.

use ctxview_core::model::Tokens;
use ctxview_views::Tenant;

use super::paint::{self, HATCH};
use super::slide::{LEFT, PLAIN, RIGHT, SMALL, Slide};
use crate::matter::Matter;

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

/// The smallest round step of which `most` reach `top`.
fn round_step(top: u64, most: u64) -> u64 {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    steps
        .into_iter()
        .find(|step| step.saturating_mul(most) >= top)
        .unwrap_or(top)
}

pub fn draw(matter: &Matter) -> Slide {
    let accounts = &matter.accounts;
    let sizes: Vec<_> = accounts
        .iter()
        .map(|it| it.tokens.max(it.tally.sum()))
        .collect();
    let largest = (0..accounts.len())
        .max_by_key(|call| accounts[*call].tokens)
        .unwrap_or_default();
    let corner = format!("Largest call: {} tokens", matter.total(largest));
    let mut slide = Slide::new(
        matter.title(),
        &corner,
        "Tokens sent in each call. The parts are estimates.",
    );

    let peak = sizes.iter().copied().max().unwrap_or_default();
    let window = matter.limits[largest].filter(|limit| limit.window <= peak * 2);
    let top = window.map_or(peak, |limit| limit.window.max(peak)).0.max(1);
    let height_of = |tokens: u64| (CHART_BOTTOM - CHART_TOP) * tokens as f64 / top as f64;
    let step = round_step(top, 6);
    for tokens in (0..=top / step).map(|line| line * step) {
        let y = CHART_BOTTOM - height_of(tokens);
        slide.rule(CHART_LEFT, CHART_RIGHT, y);
        slide.text(
            (CHART_LEFT - 14.0, y + 10.0),
            SMALL.right(),
            &Tokens(tokens).to_string(),
        );
    }

    let columns = columns(&sizes, MOST_COLUMNS);
    let pitch = (CHART_RIGHT - CHART_LEFT) / columns.len() as f64;
    let gap = if pitch > 12.0 { pitch * 0.15 } else { 0.0 };
    for (&call, place) in columns.iter().zip(0..) {
        let (x, mut y) = (
            CHART_LEFT + pitch * f64::from(place) + gap / 2.0,
            CHART_BOTTOM,
        );
        for (paint, _, tokens) in layers(matter, call) {
            y -= height_of(tokens.0);
            slide.fill([x, y, pitch - gap, height_of(tokens.0)], paint);
        }
    }
    if let Some(limit) = window {
        let y = CHART_BOTTOM - height_of(limit.window.0);
        slide.dashes(CHART_LEFT, CHART_RIGHT, y);
        slide.text(
            (CHART_LEFT, y - 14.0),
            SMALL,
            &format!("window of {}, {}", limit.window, limit.source.key()),
        );
    }
    draw_call_numbers(&mut slide, sizes.len());
    draw_legend(&mut slide, matter);
    slide
}

/// From the bottom up: a paint, a name and a size.
fn layers(matter: &Matter, call: usize) -> Vec<(&'static str, &'static str, Tokens)> {
    let account = &matter.accounts[call];
    let name = match matter
        .shown()
        .calls()
        .iter()
        .all(|call| call.missing.is_empty())
    {
        true => "Counting difference",
        false => "Not in this log",
    };
    let own = Tenant::ALL.map(|tenant| {
        (
            paint::of_tenant(&tenant),
            tenant.name,
            tenant.tokens(&account.tally),
        )
    });
    [(HATCH, name, account.tokens - account.tally.sum())]
        .into_iter()
        .chain(own)
        .collect()
}

fn draw_call_numbers(slide: &mut Slide, calls: usize) {
    let step = round_step(calls as u64, 12) as usize;
    slide.text(
        (CHART_LEFT - 14.0, CHART_BOTTOM + 44.0),
        SMALL.right(),
        "call",
    );
    for number in (step..=calls).step_by(step) {
        let x = CHART_LEFT + (CHART_RIGHT - CHART_LEFT) * (number as f64 - 0.5) / calls as f64;
        slide.text(
            (x, CHART_BOTTOM + 44.0),
            SMALL.centred(),
            &Tokens(number as u64).to_string(),
        );
    }
}

fn draw_legend(slide: &mut Slide, matter: &Matter) {
    let mut largest = layers(matter, 0);
    for call in 1..matter.accounts.len() {
        for (known, (.., tokens)) in largest.iter_mut().zip(layers(matter, call)) {
            known.2 = known.2.max(tokens);
        }
    }
    largest.retain(|(.., tokens)| *tokens > Tokens::ZERO);
    for ((paint, name, _), place) in largest.into_iter().zip(0..) {
        let y = CHART_BOTTOM - 6.0 - 54.0 * f64::from(place);
        slide.swatch((CHART_RIGHT + 34.0, y), paint);
        slide.text((CHART_RIGHT + 80.0, y), PLAIN, name);
    }
}
