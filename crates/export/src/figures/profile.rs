//! The whole session: its layers alone, or with the totals, the cost of each call and what was sent most.

use std::ops::Range;

use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::Category;
use ctxview_views::palette::Paint;
use ctxview_views::{BillView, Profile, RemainderView, Totals};

use super::layers::{CHART_LEFT, LayerChart};
use super::slide::{ALERT, BOLD, HUGE, LEFT, PLAIN, RIGHT, SMALL, Slide};
use crate::input::ExportInput;

const BAR_COLOUR: &str = "#858c9e";
const ROWS: usize = 4;

fn headings(slide: &mut Slide, input: &ExportInput, totals: &Totals, notes: &[MaskedText]) {
    let corner = masked_format!("Largest call: {} tokens", input.total(totals.peak_call - 1));
    let subject = match input.analysis.is_exact() {
        true => "Every block, for as long as it was sent.",
        false => "Every block, for as long as it was sent. The parts are estimates.",
    };
    let footnote = [subject.into()].into_iter().chain(notes.iter().cloned());
    slide.headings(input.title(), corner, MaskedText::join(footnote, " "));
}

pub fn draw_timeline(slide: &mut Slide, input: &ExportInput) {
    let totals = Totals::of(&input.analysis, input.range());
    headings(slide, input, &totals, &[]);
    let chart = LayerChart::new(&input.analysis, input.range(), 190.0..850.0);
    let paints = chart.draw(slide);
    chart.draw_call_numbers(slide, 892.0);
    draw_legend(slide, &paints, 950.0);
}

pub fn draw(slide: &mut Slide, input: &ExportInput) {
    let profile = Profile::of(&input.analysis, input.request.range).expect("an export has calls");
    headings(slide, input, &profile.totals, &profile.notes);
    let mut x = LEFT;
    for headline in profile.headlines {
        let width = slide
            .width(HUGE, &headline.figure)
            .max(slide.width(SMALL, &headline.caption));
        slide.text((x, 178.0), HUGE, headline.figure);
        slide.text((x, 216.0), SMALL, headline.caption);
        x += width + 70.0;
    }
    let has_costs = profile.bill.costs.iter().any(Option::is_some);
    let bottom = if has_costs { 545.0 } else { 675.0 };
    let chart = LayerChart::new(&input.analysis, input.range(), 275.0..bottom);
    let paints = chart.draw(slide);
    if has_costs {
        draw_costs(
            slide,
            &chart,
            &profile.bill,
            profile.first_call,
            600.0..675.0,
        );
    }
    chart.draw_call_numbers(slide, 708.0);
    draw_legend(slide, &paints, 752.0);
    draw_groups(slide, input, 842.0);
}

fn draw_costs(
    slide: &mut Slide,
    chart: &LayerChart,
    bill: &BillView,
    first: usize,
    heights: Range<f64>,
) {
    let dearest = &bill.explained[0];
    let amount = dearest.cost.clone().unwrap_or_default();
    let words = masked_format!(
        "Dearest: call {}, {}. {}.",
        dearest.call + 1,
        amount,
        dearest.why
    );
    slide.clipped(
        (CHART_LEFT, heights.start - 14.0),
        RIGHT - CHART_LEFT,
        SMALL,
        words,
    );
    slide.text(
        (CHART_LEFT - 14.0, heights.start + 20.0),
        SMALL.right(),
        amount,
    );
    slide.text((CHART_LEFT - 14.0, heights.end), SMALL.right(), "cost");
    let top = bill
        .costs
        .iter()
        .flatten()
        .copied()
        .fold(f64::MIN_POSITIVE, f64::max);
    let bar = |index: usize, least_width: f64| {
        let height = ((heights.end - heights.start) * bill.costs[index - first]? / top).ceil();
        let (x, pitch) = (chart.x_of(index), chart.x_of(index + 1) - chart.x_of(index));
        let width = if pitch > 8.0 {
            0.8 * pitch
        } else {
            pitch.max(least_width)
        };
        Some([
            x + (pitch - width) / 2.0,
            heights.end - height,
            width,
            height,
        ])
    };
    let all: Vec<_> = (first..first + bill.costs.len())
        .filter_map(|it| bar(it, 1.0))
        .collect();
    slide.tinted_boxes("costs", &all, BAR_COLOUR, 1.0);
    let misses: Vec<_> = bill
        .missing_calls
        .iter()
        .filter_map(|it| bar(*it, 5.0))
        .collect();
    slide.tinted_boxes("cache-misses", &misses, ALERT, 1.0);
    if let Some(summary) = bill.miss_summary.clone().filter(|_| !misses.is_empty()) {
        slide.text((RIGHT, 216.0), SMALL.coloured(ALERT).right(), summary);
    }
}

/// In at most two lines.
fn draw_legend(slide: &mut Slide, paints: &[Paint], mut y: f64) {
    let (mut x, style) = (LEFT, SMALL.sized(26.0));
    for paint in paints {
        let category = Category::ALL.into_iter().find(|it| it.key() == paint.key);
        let name = match category {
            Some(category) => category.noun(),
            None if *paint == Paint::REMAINDER => RemainderView::UNLOGGED,
            None => RemainderView::DIFFERENCE,
        };
        let width = 42.0 + slide.width(style, name);
        if x + width > RIGHT {
            (x, y) = (LEFT, y + 40.0);
        }
        slide.swatch((x, y), *paint);
        slide.text((x + 42.0, y), style, name);
        x += width + 26.0;
    }
}

fn draw_groups(slide: &mut Slide, input: &ExportInput, y: f64) {
    let (grouped, heading) = (input.grouped(ROWS), BOLD.sized(28.0));
    let columns = [RIGHT - 720.0, RIGHT - 520.0, RIGHT - 200.0, RIGHT];
    slide.text(
        (LEFT, y),
        heading,
        masked_format!("What was sent most, by {}", grouped.by.noun()),
    );
    for (x, name) in columns
        .into_iter()
        .zip(["Tokens", "In calls", "Sent in all", "Share"])
    {
        slide.text((x, y), heading.right(), name);
    }
    let style = PLAIN.sized(28.0);
    for (row, line) in grouped.rows.iter().take(ROWS).zip(1..) {
        let y = y + 39.0 * f64::from(line);
        slide.clipped(
            (LEFT, y),
            columns[0] - 220.0 - LEFT,
            style,
            row.name.clone(),
        );
        let cells = [
            row.tokens
                .map(|it| input.analysis.size(it))
                .unwrap_or_default(),
            masked_format!("{}", row.calls),
            row.sent_text(&input.analysis),
            row.share_of(grouped.sent),
        ];
        for (x, cell) in columns.into_iter().zip(cells) {
            slide.text((x, y), style.right(), cell);
        }
    }
}
