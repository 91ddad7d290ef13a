//! A review's text, a page at a time, with stand-ins and suspects marked.

use std::ops::Range;

use ctxview_core::mask::HiddenKind;
use serde::Serialize;
use ts_rs::TS;

use super::Review;

const PAGE_BYTES: usize = 40_000;

#[derive(Debug, Serialize, TS)]
pub struct ReviewPage {
    pub pages: usize,
    pub passages: Vec<MarkedPassage>,
}

#[derive(Debug, Serialize, TS)]
pub struct MarkedPassage {
    pub heading: String,
    pub pieces: Vec<MarkedText>,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct MarkedText {
    pub text: String,
    pub mark: Option<TextMark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TextMark {
    StandIn,
    Suspect,
}

impl Review {
    /// Unless `search` is blank, only the lines that hold it. `number` counts from 0.
    pub fn page(&self, search: &str, number: usize) -> ReviewPage {
        // A suspect may have several lines, and its first is enough to find it.
        let search = search
            .trim()
            .lines()
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let (mut page, mut filled) = (0, 0);
        let mut passages = Vec::new();
        for (passage, suspected) in self.passages.iter().zip(&self.suspected) {
            let mut pieces = Vec::new();
            for line in lines(&passage.text) {
                if !search.is_empty()
                    && !passage.text[line.clone()].to_lowercase().contains(&search)
                {
                    continue;
                }
                if filled >= PAGE_BYTES {
                    (page, filled) = (page + 1, 0);
                }
                filled += line.len();
                if page == number {
                    mark_line(&passage.text, line, suspected, &mut pieces);
                }
            }
            if !pieces.is_empty() {
                let heading = passage.heading.clone();
                passages.push(MarkedPassage { heading, pieces });
            }
        }
        ReviewPage {
            pages: page + 1,
            passages,
        }
    }
}

/// A line that is longer than a page is divided.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let most = &text[start..text.floor_char_boundary(start + PAGE_BYTES)];
        let line = start..start + most.split_inclusive('\n').next()?.len();
        start = line.end;
        Some(line)
    })
}

fn mark_line(
    text: &str,
    line: Range<usize>,
    suspected: &[Range<usize>],
    pieces: &mut Vec<MarkedText>,
) {
    let first = suspected.partition_point(|range| range.end <= line.start);
    let own = suspected[first..]
        .iter()
        .take_while(|it| it.start < line.end);
    let own = own.map(|it| {
        (
            it.start.max(line.start)..it.end.min(line.end),
            TextMark::Suspect,
        )
    });
    let stand_ins = text[line.clone()]
        .match_indices('[')
        .filter_map(|(offset, _)| {
            let start = line.start + offset;
            let mut all = HiddenKind::ALL.into_iter().map(HiddenKind::stand_in);
            let found = all.find(|it| text[start..line.end].starts_with(it))?;
            Some((start..start + found.len(), TextMark::StandIn))
        });
    let mut marked: Vec<_> = own.chain(stand_ins).collect();
    marked.sort_by_key(|(range, _)| range.start);

    let mut push = |text: &str, mark: Option<TextMark>| match pieces.last_mut() {
        Some(last) if last.mark.is_none() && mark.is_none() => last.text.push_str(text),
        _ if text.is_empty() => {}
        _ => pieces.push(MarkedText {
            text: text.to_owned(),
            mark,
        }),
    };
    let mut done = line.start;
    for (range, mark) in marked {
        if range.start >= done {
            push(&text[done..range.start], None);
            push(&text[range.clone()], Some(mark));
            done = range.end;
        }
    }
    push(&text[done..line.end], None);
}
