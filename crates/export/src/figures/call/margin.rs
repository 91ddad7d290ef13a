//! The names and sizes beside a column, each with a line to what it names.

use std::ops::Range;

use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::{Category, Role, Tokens};
use ctxview_core::text::estimate;
use ctxview_views::palette::Paint;
use ctxview_views::{RemainderView, label};

use super::grid::{Grid, HEIGHT, MARGIN, TOP};
use super::pieces::{Kind, Piece};
use super::runs::{Run, runs_in};
use crate::figures::slide::{BOLD, INK, PAPER, SMALL, Slide, Stroke, TextStyle};
use crate::input::ExportInput;

const LABEL_HEIGHT: f64 = 36.0;
/// More would be a list, and far from what they name.
const MOST_LABELS: usize = 15;
const LEADER: f64 = 26.0;
const GAP: f64 = 8.0;
const TITLE: TextStyle = BOLD.sized(25.0);
const DETAIL: TextStyle = SMALL.sized(25.0);
const ROLE: TextStyle = BOLD.sized(18.0).coloured(PAPER);

#[derive(Clone)]
pub struct Label {
    pub tokens: Range<f64>,
    title: MaskedText,
    size: MaskedText,
    colour: &'static str,
    /// A word after the size.
    tag: &'static str,
    role: Option<Role>,
}

impl Label {
    pub fn new(tokens: Range<f64>, title: impl Into<MaskedText>, size: MaskedText) -> Self {
        Self {
            tokens,
            title: title.into(),
            size,
            colour: INK,
            tag: "",
            role: None,
        }
    }

    fn of_run(run: &Run, column: &Range<f64>, input: &ExportInput) -> Self {
        let (analysis, first) = (&input.analysis, run.pieces[0]);
        let size = run.pieces.iter().map(|piece| piece.size).sum();
        let Kind::Block(id, category) = first.kind else {
            let is_own = |it: &RemainderView| it.unlogged == (first.kind == Kind::Unlogged);
            let remainder = input.remainders().into_iter().find(is_own);
            let name = remainder.map_or(RemainderView::DIFFERENCE, |it| it.name);
            return Self::new(run.range(), name, estimate(size));
        };
        let is_one_kind = run.pieces.iter().all(|it| it.category() == Some(category));
        let title = match run.pieces[..] {
            [piece] if piece.is_typed => analysis.thread().prompt_title().into(),
            [_] => label(analysis, id),
            _ => title_of_run(&run.pieces, is_one_kind.then_some(category)),
        };
        Self {
            colour: if run.is_prompt {
                Paint::of(Category::User).colour
            } else {
                INK
            },
            tag: match first.is_new {
                true => "new",
                false if first.tokens.start < column.start => "cont.",
                false => "",
            },
            role: (is_one_kind && !input.is_text()).then(|| analysis.thread().block(id).role),
            ..Self::new(run.range(), title, analysis.size(size))
        }
    }
}

/// `notes` name what is no piece. Each is drawn beside the column that holds its middle.
pub fn draw(
    slide: &mut Slide,
    grid: &Grid,
    column: usize,
    pieces: &[Piece],
    notes: &[Label],
    input: &ExportInput,
) {
    let tokens = grid.tokens_in(column);
    let is_here = |note: &&Label| {
        // The end of a column is in it, whatever the rounding.
        let middle = (note.tokens.start + note.tokens.end) / 2.0 - 0.01;
        tokens.contains(&middle)
    };
    let notes: Vec<_> = notes.iter().filter(is_here).cloned().collect();
    let runs = runs_in(pieces, &tokens, MOST_LABELS - notes.len());
    let mut labels: Vec<_> = runs
        .iter()
        .map(|run| Label::of_run(run, &tokens, input))
        .collect();
    labels.extend(notes);
    labels.sort_by(|one, other| one.tokens.start.total_cmp(&other.tokens.start));

    let middles: Vec<_> = labels
        .iter()
        .map(|it| grid.middle(column, &it.tokens))
        .collect();
    let wanted: Vec<_> = middles.iter().map(|y| y - LABEL_HEIGHT / 2.0).collect();
    let left = grid.left(column) + grid.width;
    let mut leaders = String::new();
    for ((label, middle), top) in labels.into_iter().zip(middles).zip(stacked(&wanted)) {
        let (from, to) = (TOP + middle, TOP + top + LABEL_HEIGHT / 2.0);
        leaders += &format!("M{left} {from}h4L{} {to:.1}", left + LEADER - 3.0);
        draw_label(slide, label, (left + LEADER, TOP + top));
    }
    slide.stroke("leaders", &leaders, Stroke::solid(INK, 1.5));
}

fn draw_label(slide: &mut Slide, label: Label, (left, top): (f64, f64)) {
    let (right, y) = (left + MARGIN - LEADER, top + 27.0);
    let size_width = slide.width(DETAIL, &label.size) + GAP;
    let tag_width = slide.width(TITLE, label.tag);
    let room = right - left - GAP - size_width - tag_width;
    let title = with_short_path(slide, label.title, room);
    let mut x = left + slide.width(TITLE, &title).min(room) + GAP;
    slide.clipped((left, y), room, TITLE.coloured(label.colour), title);
    slide.text((x, y), DETAIL, label.size);
    x += size_width;
    if tag_width > 0.0 {
        slide.text((x, y), TITLE, label.tag);
        x += tag_width + GAP;
    }

    // A role label that has no room is left out.
    let Some(role) = label.role else { return };
    let width = slide.width(ROLE, role.key()) + GAP;
    if x + width <= right {
        slide.fill([x, y - 19.0, width, 23.0], INK);
        slide.text((x + GAP / 2.0, y - 2.0), ROLE, role.key());
    }
}

/// A path says most at its end, so one that is too wide loses its first folders.
fn with_short_path(slide: &Slide, title: MaskedText, room: f64) -> MaskedText {
    let (tool, path) = title.split_at(title.find(' ').map_or(0, |at| at + 1));
    if path.contains(' ') || title.starts_with('“') {
        return title;
    }
    let endings = path.match_indices(['/', '\\']).map(|(at, _)| {
        masked_format!(
            "{}{}",
            title.slice_ref(tool),
            title.slice_ref(&path[at + 1..])
        )
    });
    let forms: Vec<_> = [title.clone()].into_iter().chain(endings).collect();
    let fitting = forms.iter().find(|form| slide.width(TITLE, form) <= room);
    fitting.or(forms.last()).cloned().unwrap_or_default()
}

fn title_of_run(pieces: &[&Piece], category: Option<Category>) -> MaskedText {
    let of = |category| {
        pieces
            .iter()
            .filter(move |it| it.category() == Some(category))
    };
    let tool_use = of(Category::ToolCalls).chain(of(Category::ToolResults));
    let tool_use: Tokens = tool_use.map(|piece| piece.size).sum();
    let all: Tokens = pieces.iter().map(|piece| piece.size).sum();
    let (count, noun) = match (category, of(Category::ToolCalls).count()) {
        (Some(Category::System), _) => return "System prompt".into(),
        (Some(Category::ToolDefinitions), _) => (pieces.len(), "tool"),
        (Some(Category::ToolResults), _) => (pieces.len(), "result"),
        (Some(Category::ToolCalls), calls) => (calls, "tool call"),
        (_, calls @ 1..) if tool_use > all.scaled(0.85) => (calls, "tool use"),
        _ => (pieces.len(), "block"),
    };
    masked_format!(
        "{} {}{}",
        Tokens(count as u64),
        noun,
        if count == 1 { "" } else { "s" }
    )
}

/// The labels' tops, as near to the `wanted` ones as they can be without overlapping.
fn stacked(wanted: &[f64]) -> Vec<f64> {
    /// Labels that touch. They are centred on where they want to be.
    struct Group {
        /// Of the group's top that each label would choose.
        sum: f64,
        labels: usize,
    }
    impl Group {
        fn height(&self) -> f64 {
            self.labels as f64 * LABEL_HEIGHT
        }

        fn top(&self) -> f64 {
            (self.sum / self.labels as f64)
                .min(HEIGHT - self.height())
                .max(0.0)
        }
    }

    let mut groups: Vec<Group> = Vec::new();
    for &top in wanted {
        let mut group = Group {
            sum: top,
            labels: 1,
        };
        while let Some(above) = groups.pop_if(|above| above.top() + above.height() > group.top()) {
            group.sum += above.sum - group.labels as f64 * above.height();
            group.labels += above.labels;
        }
        groups.push(group);
    }
    let tops = groups
        .iter()
        .flat_map(|group| (0..group.labels).map(|at| group.top() + at as f64 * LABEL_HEIGHT));
    tops.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn labels_move_only_as_far_as_they_must() {
        assert_eq!(
            stacked(&[-20.0, 200.0, 220.0, 700.0]),
            [0.0, 192.0, 228.0, 684.0]
        );
    }

    proptest! {
        #[test]
        fn labels_stay_in_the_margin_and_apart(mut wanted in prop::collection::vec(-30.0..HEIGHT, 1..=MOST_LABELS)) {
            wanted.sort_by(f64::total_cmp);
            let tops = stacked(&wanted);
            assert!(tops[0] >= 0.0 && tops[tops.len() - 1] + LABEL_HEIGHT <= HEIGHT + 1e-6);
            assert!(tops.windows(2).all(|pair| pair[1] - pair[0] >= LABEL_HEIGHT - 1e-6));
        }
    }
}
