//! What a person reads before words leave the machine: the text as it will appear, what was hidden,
//! and the suspects that were not.

mod page;
mod words;

use std::collections::HashMap;
use std::ops::Range;

use ctxview_core::mask::suspects::{self, Suspicion};
use ctxview_core::mask::{HiddenKind, Mask, Privacy};
use ctxview_core::text::excerpt;
use ctxview_session::Session;
use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;

pub use self::page::ReviewPage;
pub(crate) use self::words::heading_of;
pub use self::words::{Passage, Words};
use crate::Error;

/// The most hidden texts, and the most suspects, that are listed. The likeliest to matter come first.
const MOST_LISTED: usize = 300;
const LONGEST_HIDDEN: usize = 100;

pub struct Review {
    pub summary: ReviewSummary,
    pub passages: Vec<Passage>,
    /// The suspects' places in each passage, in order.
    suspected: Vec<Vec<Range<usize>>>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ReviewSummary {
    /// The session's phrases, which are masked at every level.
    pub phrases: Vec<String>,
    pub hidden: Vec<ListedText<HiddenKind>>,
    pub suspects: Vec<ListedText<Suspicion>>,
    /// How many different texts there are of each, listed or not.
    pub hidden_count: usize,
    pub suspect_count: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ListedText<Kind> {
    pub text: String,
    pub kind: Kind,
    /// A hidden text's stand-in, or what a suspect may be.
    pub label: &'static str,
    /// How often the text occurs in the file.
    pub places: usize,
}

impl Review {
    pub fn of(words: Words, session: &Session, privacy: Privacy) -> Result<Self, Error> {
        // Under `Full`, the suspects include all that masking would hide.
        let strict = session.mask(match privacy {
            Privacy::Full => Privacy::Masked,
            other => other,
        })?;
        let mask = strict.at(privacy);
        let originals = words.originals.par_iter();
        let hidden = originals
            .filter(|_| privacy != Privacy::Structure)
            .flat_map_iter(|text| {
                let spans = mask.spans(text).into_iter();
                spans.map(|span| (span.kind, excerpt(&text[span.range], LONGEST_HIDDEN)))
            });
        let mut hidden = counted(hidden.collect(), HiddenKind::stand_in);

        let unmasked = Some(&strict).filter(|_| privacy == Privacy::Full);
        let passages = words.passages.par_iter();
        let found: Vec<_> = passages.map(|it| suspects_in(&it.text, unmasked)).collect();
        let places = words
            .passages
            .iter()
            .zip(&found)
            .flat_map(|(passage, own)| {
                let texts = own.iter();
                texts.map(|(range, kind)| (*kind, passage.text[range.clone()].to_owned()))
            });
        let mut suspects = counted(places.collect(), Suspicion::description);

        let (hidden_count, suspect_count) = (hidden.len(), suspects.len());
        hidden.truncate(MOST_LISTED);
        suspects.truncate(MOST_LISTED);
        let ranges = |own: Vec<(_, _)>| own.into_iter().map(|(range, _)| range).collect();
        Ok(Self {
            summary: ReviewSummary {
                phrases: mask.phrases().to_vec(),
                hidden,
                suspects,
                hidden_count,
                suspect_count,
            },
            passages: words.passages,
            suspected: found.into_iter().map(ranges).collect(),
        })
    }
}

/// In order, and without overlaps.
fn suspects_in(text: &str, unmasked: Option<&Mask>) -> Vec<(Range<usize>, Suspicion)> {
    let spans = unmasked.iter().flat_map(|mask| mask.spans(text));
    let suspicion = |kind| match kind {
        HiddenKind::Random | HiddenKind::Image => Suspicion::Random,
        _ => Suspicion::Unmasked,
    };
    let spans = spans.map(|span| (span.range, suspicion(span.kind)));
    let mut found: Vec<_> = spans.chain(suspects::find(text)).collect();
    found.sort_by_key(|(range, _)| range.start);
    found.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    found
}

/// By kind, and the most frequent first. A text that was found as several kinds has the first of them.
fn counted<Kind: Copy + Ord>(
    places: Vec<(Kind, String)>,
    label: fn(Kind) -> &'static str,
) -> Vec<ListedText<Kind>> {
    let mut counts = HashMap::<String, (Kind, usize)>::new();
    for (kind, text) in places {
        let (first, count) = counts.entry(text).or_insert((kind, 0));
        (*first, *count) = (kind.min(*first), *count + 1);
    }
    let listed = |(text, (kind, places))| ListedText {
        text,
        kind,
        label: label(kind),
        places,
    };
    let mut texts: Vec<_> = counts.into_iter().map(listed).collect();
    texts.sort_by(|a, b| (a.kind, b.places, &a.text).cmp(&(b.kind, a.places, &b.text)));
    texts
}
