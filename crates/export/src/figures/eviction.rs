//! The strategies side by side: each call's size, the misses and the cost.

use ctxview_core::cost::Rates;
use ctxview_core::model::Tokens;
use ctxview_core::text::estimate;

use super::paint::{ALERT, LINE};
use super::slide::{BOLD, BOTTOM, LEFT, PLAIN, RIGHT, SMALL, Slide, Type};
use super::timeline::columns;
use crate::matter::{Matter, Outcome};

const TOP: f64 = 205.0;
const CHART_LEFT: f64 = 530.0;
const CHART_RIGHT: f64 = 1230.0;
const SENT: f64 = 1500.0;
const MISSES: f64 = 1640.0;
const MOST_COLUMNS: usize = 230;
const ROOM_FOR_TWO_LINES: f64 = 90.0;

pub fn draw(matter: &Matter) -> Slide {
    let (budget, outcomes) = matter.eviction();
    let rates = Rates::of_calls(
        matter.session.thread().calls(),
        matter.session.analysis().models(),
    );
    let prices = match rates.iter().all(|rates| rates.nominal) {
        true => "nominal",
        false => "list",
    };
    let footnote = format!(
        "A replay of recorded actions, not what the model would have done. Input cost with caching, at {prices} prices."
    );
    let mut slide = Slide::new(
        matter.title(),
        &format!("Budget: {budget} tokens"),
        &footnote,
    );
    slide.text(
        (CHART_LEFT, TOP - 22.0),
        SMALL,
        "Each call’s size. Dashes: budget. Rings: misses.",
    );
    for (x, heading) in [(SENT, "Sent in all"), (MISSES, "Misses"), (RIGHT, "Cost")] {
        slide.text((x, TOP - 22.0), SMALL.right(), heading);
    }
    let scale = outcomes
        .iter()
        .flat_map(|it| &it.sizes)
        .fold(budget, |most, size| most.max(*size));
    let dearest = outcomes
        .iter()
        .map(|it| it.score.cost_with_cache)
        .fold(0.0, f64::max);
    let decimals = 2 + usize::from(dearest < 1.0) + usize::from(dearest < 0.1);
    let pitch = (BOTTOM - TOP) / outcomes.len() as f64;
    for (outcome, place) in outcomes.iter().zip(0..) {
        let top = TOP + pitch * f64::from(place);
        slide.rule(LEFT, RIGHT, top);
        draw_words(
            &mut slide,
            outcome,
            top + pitch / 2.0,
            pitch >= ROOM_FOR_TWO_LINES,
            decimals,
        );
        draw_sizes(
            &mut slide,
            outcome,
            (top + pitch * 0.88, pitch * 0.76),
            (budget, scale),
        );
    }
    slide
}

fn draw_words(slide: &mut Slide, outcome: &Outcome, middle: f64, has_room: bool, decimals: usize) {
    let Outcome {
        title, rule, score, ..
    } = outcome;
    let y = middle + 11.0;
    if has_room {
        slide.text((LEFT, middle - 6.0), Type { size: 38.0, ..BOLD }, title);
        slide.text((LEFT, middle + 34.0), SMALL, rule);
    } else {
        slide.text((LEFT, y), BOLD, title);
    }
    let misses = if score.misses > 0 {
        Type {
            colour: ALERT,
            ..BOLD
        }
    } else {
        PLAIN
    };
    slide.text((SENT, y), PLAIN.right(), &estimate(score.sent));
    slide.text((MISSES, y), misses.right(), &score.misses.to_string());
    slide.text(
        (RIGHT, y),
        PLAIN.right(),
        &format!("≈${:.decimals$}", score.cost_with_cache),
    );
}

fn draw_sizes(
    slide: &mut Slide,
    outcome: &Outcome,
    (floor, height): (f64, f64),
    (budget, scale): (Tokens, Tokens),
) {
    let height_of = |tokens: Tokens| height * tokens.0 as f64 / scale.0.max(1) as f64;
    let width = CHART_RIGHT - CHART_LEFT;
    let columns = columns(&outcome.sizes, MOST_COLUMNS);
    let pitch = width / columns.len() as f64;
    let gap = if pitch > 10.0 { 2.0 } else { 0.0 };
    for (&call, place) in columns.iter().zip(0..) {
        let own = height_of(outcome.sizes[call]);
        slide.fill(
            [
                CHART_LEFT + pitch * f64::from(place),
                floor - own,
                pitch - gap,
                own,
            ],
            LINE,
        );
    }
    slide.dashes(CHART_LEFT, CHART_RIGHT, floor - height_of(budget));
    for &call in &outcome.misses {
        let x = CHART_LEFT + width * (call as f64 + 0.5) / outcome.sizes.len() as f64;
        slide.ring((x, floor - 13.0), ALERT);
    }
}
