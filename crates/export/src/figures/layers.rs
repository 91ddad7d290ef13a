//! Every block as a layer over the calls that sent it, with axes, the limit and the compactions.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use ctxview_core::account::label_tokens;
use ctxview_core::layout::messages;
use ctxview_core::limits::Limit;
use ctxview_core::model::{BlockId, Tokens};
use ctxview_core::{Analysis, masked_format};
use ctxview_views::palette::Paint;

use super::slide::{ALERT, LEFT, RIGHT, SMALL, Slide, Stroke};

pub const CHART_LEFT: f64 = LEFT + 150.0;
const MOST_COLUMNS: usize = 420;
/// A limit that is more times the largest call than this would flatten the layers.
const FARTHEST_LIMIT: usize = 2;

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

pub struct LayerChart<'a> {
    analysis: &'a Analysis,
    calls: Range<usize>,
    /// The size of each of `calls`. Our counts may add up to more than its total.
    sizes: Vec<Tokens>,
    top_tokens: u64,
    /// From the top down.
    heights: Range<f64>,
}

impl<'a> LayerChart<'a> {
    pub fn new(analysis: &'a Analysis, calls: Range<usize>, heights: Range<f64>) -> Self {
        let accounts = analysis.accounts()[calls.clone()].iter();
        let sizes: Vec<_> = accounts
            .map(|it| it.tokens.max(it.tally.sum() + it.remainder.unlogged))
            .collect();
        let peak = sizes.iter().copied().max().unwrap_or_default();
        let windows = analysis.limits()[calls.clone()]
            .iter()
            .flatten()
            .map(|it| it.window);
        let near = windows.filter(|window| *window <= peak * FARTHEST_LIMIT);
        Self {
            analysis,
            calls,
            sizes,
            top_tokens: near.fold(peak, Tokens::max).0.max(1),
            heights,
        }
    }

    /// Where the call at `index` starts.
    pub fn x_of(&self, index: usize) -> f64 {
        let share = (index - self.calls.start) as f64 / self.calls.len() as f64;
        CHART_LEFT + (RIGHT - CHART_LEFT) * share
    }

    fn y_of(&self, tokens: Tokens) -> f64 {
        let Range { start, end } = self.heights;
        (end - (end - start) * tokens.0 as f64 / self.top_tokens as f64).round()
    }

    /// Gives the paints that it used.
    pub fn draw(&self, slide: &mut Slide) -> Vec<Paint> {
        let step = round_step(self.top_tokens, 5);
        for tokens in (0..=self.top_tokens / step).map(|line| Tokens(line * step)) {
            let y = self.y_of(tokens);
            slide.rule(CHART_LEFT, RIGHT, y);
            slide.text(
                (CHART_LEFT - 14.0, y + 10.0),
                SMALL.right(),
                masked_format!("{}", tokens),
            );
        }
        let boxes = self.boxes();
        let used: Vec<_> = Paint::all()
            .filter(|paint| boxes.contains_key(paint.key))
            .collect();
        for paint in &used {
            slide.painted_boxes(paint.key, &boxes[paint.key], *paint);
        }
        self.draw_limits(slide);
        self.draw_compactions(slide);
        used
    }

    /// By paint. A layer that stays at its height is one box.
    fn boxes(&self) -> BTreeMap<&'static str, Vec<[f64; 4]>> {
        let mut boxes: BTreeMap<_, Vec<[f64; 4]>> = BTreeMap::new();
        let sequences = self.analysis.thread().sequences();
        let (mut sequence, mut reached) = (sequences.at(self.calls.start), self.calls.start);
        let calls_per_column = self.calls.len().div_ceil(MOST_COLUMNS);
        let mut open = HashMap::new();
        for column in columns(&self.sizes, MOST_COLUMNS) {
            let index = self.calls.start + column;
            let changes = sequences.changes()[reached + 1..=index].iter().flatten();
            changes.for_each(|splice| splice.apply(&mut sequence));
            reached = index;
            let first = index - column % calls_per_column;
            let (left, right) = (
                self.x_of(first),
                self.x_of(self.calls.end.min(first + calls_per_column)),
            );
            let before = std::mem::take(&mut open);
            let mut end = Tokens::ZERO;
            for (paint, tokens) in self.layers(index, &sequence) {
                let (bottom, top) = (self.y_of(end), self.y_of(end + tokens));
                end += tokens;
                if bottom == top {
                    continue;
                }
                let (own, key) = (
                    boxes.entry(paint.key).or_default(),
                    (paint.key, top as i64, bottom as i64),
                );
                let place = before.get(&key).copied().unwrap_or_else(|| {
                    own.push([left, top, 0.0, bottom - top]);
                    own.len() - 1
                });
                own[place][2] = right - own[place][0];
                open.insert(key, place);
            }
        }
        boxes
    }

    /// From the bottom up. A role label is too thin to draw, and goes with its message's first block.
    fn layers(&self, index: usize, sequence: &[BlockId]) -> Vec<(Paint, Tokens)> {
        let (analysis, thread) = (self.analysis, self.analysis.thread());
        let remainder = analysis.accounts()[index].remainder;
        let mut layers = vec![(Paint::REMAINDER, remainder.unlogged)];
        for message in messages(thread, sequence) {
            let mut label = label_tokens(&thread.calls()[index]);
            for id in message {
                let tokens = analysis.tokens(*id) + std::mem::take(&mut label);
                layers.push((Paint::of(thread.block(*id).category), tokens));
            }
        }
        layers.push((
            Paint::DIFFERENCE,
            Tokens(remainder.difference.max(0) as u64),
        ));
        layers
    }

    fn draw_limits(&self, slide: &mut Slide) {
        let mut first = self.calls.start;
        let window = |limit: &Option<Limit>| limit.map(|it| (it.window, it.source));
        let limits = &self.analysis.limits()[self.calls.clone()];
        for run in limits.chunk_by(|a, b| window(a) == window(b)) {
            let (left, right) = (self.x_of(first), self.x_of(first + run.len()));
            first += run.len();
            let Some((window, source)) = window(&run[0]) else {
                continue;
            };
            let words = masked_format!("limit {}, {}", window, source.key());
            let (y, words) = match window.0 <= self.top_tokens {
                true => (self.y_of(window), words),
                false => (self.heights.start, masked_format!("↑ {}", words)),
            };
            if window.0 <= self.top_tokens {
                slide.dashes(left, right, y);
            }
            if slide.width(SMALL, &words) < right - left {
                slide.text((left + 8.0, y + 32.0), SMALL, words);
            }
        }
    }

    fn draw_compactions(&self, slide: &mut Slide) {
        let (calls, style) = (
            self.analysis.thread().calls(),
            SMALL.coloured(ALERT).centred(),
        );
        let Range { start, end } = self.heights;
        let mut free_from = CHART_LEFT;
        for index in self
            .calls
            .clone()
            .filter(|index| calls[*index].compaction.is_some())
        {
            let x = self.x_of(index);
            slide.stroke(
                "compaction",
                &format!("M{x:.1} {start}V{end}"),
                Stroke::solid(ALERT, 2.0),
            );
            let words = masked_format!("compacted at {}", index + 1);
            let half = slide.width(style, &words) / 2.0 + 12.0;
            let x = x.clamp(CHART_LEFT + half, RIGHT - half);
            if x - half >= free_from {
                slide.text((x, start - 12.0), style, words);
                free_from = x + half;
            }
        }
    }

    /// `y` is the baseline.
    pub fn draw_call_numbers(&self, slide: &mut Slide, y: f64) {
        let step = round_step(self.calls.len() as u64, 12) as usize;
        slide.text((CHART_LEFT - 14.0, y), SMALL.right(), "call");
        for index in self.calls.clone().filter(|index| (index + 1) % step == 0) {
            let x = self.x_of(index).midpoint(self.x_of(index + 1));
            slide.text(
                (x, y),
                SMALL.centred(),
                masked_format!("{}", Tokens(index as u64 + 1)),
            );
        }
    }
}
