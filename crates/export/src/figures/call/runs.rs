//! Which pieces of a column are named in its margin. Where room is short, neighbours share a name.

use std::ops::Range;

use ctxview_core::model::Category;

use super::pieces::{Kind, Piece};

/// Neighbouring pieces with one name. Role labels are not among them.
pub struct Run<'a> {
    pub pieces: Vec<&'a Piece>,
    /// Of its tokens, those in the column.
    tokens: f64,
    stands_alone: bool,
    /// Whether it is the newest thing that the person typed.
    pub is_prompt: bool,
}

/// At most `room` runs of the pieces in a column. The smallest runs are left out.
pub fn runs_in<'a>(pieces: &'a [Piece], column: &Range<f64>, room: usize) -> Vec<Run<'a>> {
    let prompt = pieces.iter().rfind(|piece| piece.is_typed);
    let prompt = prompt.filter(|piece| column.contains(&piece.tokens.start));
    let is_named = |piece: &&Piece| {
        !matches!(piece.kind, Kind::RoleLabel(_)) && tokens_in(piece, column) > 0.0
    };
    let named: Vec<_> = pieces.iter().filter(is_named).collect();
    let size = column.end - column.start;
    let share = size / room as f64;

    let runs_with = |least: f64| {
        let mut runs: Vec<Run> = Vec::new();
        for &piece in &named {
            let tokens = tokens_in(piece, column);
            let is_prompt = prompt.is_some_and(|prompt| std::ptr::eq(prompt, piece));
            // What goes on from the column before is counted there, and is named again only if it is large.
            let goes_on = piece.tokens.start < column.start;
            if goes_on && tokens < share / 2.0 {
                continue;
            }
            let stands_alone = goes_on
                || is_prompt
                || piece.category().is_none()
                || weight(piece, tokens, share) >= least;
            match runs.last_mut() {
                Some(run) if !stands_alone && run.can_take(piece) => {
                    run.pieces.push(piece);
                    run.tokens += tokens;
                }
                _ => runs.push(Run {
                    pieces: vec![piece],
                    tokens,
                    stands_alone,
                    is_prompt,
                }),
            }
        }
        runs.retain(|run| {
            let first = run.pieces[0];
            first.is_new
                || run.tokens >= least
                || (run.stands_alone && first.kind != Kind::Difference)
        });
        runs
    };
    let mut least = share / 8.0;
    let mut runs = runs_with(least);
    while runs.len() > room && least < size {
        least *= 1.3;
        runs = runs_with(least);
    }
    runs.sort_by_key(|run| (!run.is_prompt, !run.pieces[0].is_new));
    runs.truncate(room);
    runs
}

impl Run<'_> {
    pub fn range(&self) -> Range<f64> {
        self.pieces[0].tokens.start..self.pieces[self.pieces.len() - 1].tokens.end
    }

    fn can_take(&self, piece: &Piece) -> bool {
        let is_tool = |piece: &Piece| piece.category() == Some(Category::ToolDefinitions);
        let first = self.pieces[0];
        !self.stands_alone && first.is_new == piece.is_new && is_tool(first) == is_tool(piece)
    }
}

fn tokens_in(piece: &Piece, column: &Range<f64>) -> f64 {
    piece.tokens.end.min(column.end) - piece.tokens.start.max(column.start)
}

/// Prompts and files keep their own names longer than their sizes would let them, and tools less long.
fn weight(piece: &Piece, tokens: f64, share: f64) -> f64 {
    match piece.category() {
        Some(Category::ToolDefinitions) => -1.0,
        Some(Category::System | Category::User | Category::Summary) => tokens + share / 2.0,
        Some(category) if category.is_guidance() => tokens + share / 2.0,
        _ => tokens,
    }
}
