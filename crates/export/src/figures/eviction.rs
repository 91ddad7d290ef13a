//! The strategies side by side: each call's size, the misses and the cost.

use ctxview_core::masked_format;
use ctxview_core::model::Tokens;

use super::layers::columns;
use super::slide::{ALERT, BOLD, BOTTOM, LEFT, LINE, PLAIN, RIGHT, SMALL, Slide};
use crate::input::{ExportInput, Outcome};

const TOP: f64 = 205.0;
const CHART_LEFT: f64 = 530.0;
const CHART_RIGHT: f64 = 1230.0;
const SENT: f64 = 1500.0;
const MISSES: f64 = 1640.0;
const MOST_COLUMNS: usize = 230;
const ROOM_FOR_TWO_LINES: f64 = 90.0;

pub fn draw(slide: &mut Slide, input: &ExportInput) {
    let (outcomes, cost_caption) = input.outcomes();
    let budget = outcomes[0].budget;
    let footnote = masked_format!(
        "A replay, not what the model would have done. {}",
        cost_caption
    );
    slide.headings(
        input.title(),
        masked_format!("Budget: {} tokens", budget),
        footnote,
    );
    let legend = "Each call’s size. Dashes: budget. Rings: misses.";
    slide.text((CHART_LEFT, TOP - 22.0), SMALL, legend);
    for (x, heading) in [(SENT, "Sent in all"), (MISSES, "Misses"), (RIGHT, "Cost")] {
        slide.text((x, TOP - 22.0), SMALL.right(), heading);
    }

    let sizes = outcomes.iter().flat_map(|outcome| &outcome.sizes);
    let scale = sizes.copied().fold(budget, Tokens::max);
    let height = (BOTTOM - TOP) / outcomes.len() as f64;
    for (outcome, place) in outcomes.iter().zip(0..) {
        let top = TOP + height * f64::from(place);
        slide.rule(LEFT, RIGHT, top);
        draw_words(slide, outcome, (top, height));
        draw_sizes(slide, outcome, (top + height * 0.88, height * 0.76), scale);
    }
}

fn draw_words(slide: &mut Slide, outcome: &Outcome, (top, height): (f64, f64)) {
    let (score, middle) = (&outcome.score, top + height / 2.0);
    let y = middle + 11.0;
    if height >= ROOM_FOR_TWO_LINES {
        slide.text((LEFT, middle - 6.0), BOLD.sized(38.0), outcome.title);
        slide.text((LEFT, middle + 34.0), SMALL, outcome.rule);
    } else {
        slide.text((LEFT, y), BOLD, outcome.title);
    }
    let misses = match score.misses {
        0 => PLAIN,
        _ => BOLD.coloured(ALERT),
    };
    // Words in place of a cost need smaller type to fit.
    let cost = match score.cost_with_cache {
        Some(_) => PLAIN,
        None => SMALL,
    };
    slide.text((SENT, y), PLAIN.right(), outcome.text.sent.clone());
    slide.text(
        (MISSES, y),
        misses.right(),
        masked_format!("{}", score.misses),
    );
    slide.text(
        (RIGHT, y),
        cost.right(),
        outcome.text.cost_with_cache.clone(),
    );
}

fn draw_sizes(slide: &mut Slide, outcome: &Outcome, (floor, height): (f64, f64), scale: Tokens) {
    let height_of = |tokens: Tokens| height * tokens.0 as f64 / scale.0.max(1) as f64;
    let width = CHART_RIGHT - CHART_LEFT;
    let columns = columns(&outcome.sizes, MOST_COLUMNS);
    let pitch = width / columns.len() as f64;
    let gap = if pitch > 10.0 { 2.0 } else { 0.0 };
    for (&call, place) in columns.iter().zip(0..) {
        let x = CHART_LEFT + pitch * f64::from(place);
        let own = height_of(outcome.sizes[call]);
        slide.fill([x, floor - own, pitch - gap, own], LINE);
    }
    slide.dashes(CHART_LEFT, CHART_RIGHT, floor - height_of(outcome.budget));
    for &call in &outcome.missing_calls {
        let x = CHART_LEFT + width * (call as f64 + 0.5) / outcome.sizes.len() as f64;
        slide.ring((x, floor - 13.0));
    }
}
