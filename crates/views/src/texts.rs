//! A block's text as the model gets it. Tokens, search ranges and details all refer to this text.

use std::ops::Range;

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::BlockId;

use crate::helpers::family_of;

const MOST_MEGABYTES: usize = 16;
pub(crate) const MOST_BYTES: usize = MOST_MEGABYTES << 20;

/// A text is empty for an id that the thread lacks.
pub fn texts(analysis: &Analysis, ids: &[BlockId]) -> Vec<MaskedText> {
    ids.iter().map(|id| text_of(analysis, *id)).collect()
}

pub(crate) fn text_of(analysis: &Analysis, id: BlockId) -> MaskedText {
    let thread = analysis.thread();
    if thread.stored_or_unsent(id).is_none() {
        return MaskedText::default();
    }
    let shown = analysis.shown().block(id);
    let text = shown.text_as_seen(family_of(thread, id));
    if text.len() <= MOST_BYTES {
        return text;
    }
    masked_format!(
        "{}\n[ctxview shows only the first {} MB of this block]",
        text.slice(..text.floor_char_boundary(MOST_BYTES)),
        MOST_MEGABYTES
    )
}

/// The length of a text as JavaScript counts it.
pub(crate) fn utf16_length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// Turns ranges of bytes, which are in order and do not overlap, into ranges of UTF-16 units.
pub(crate) fn utf16_ranges(text: &str, ranges: &[Range<usize>]) -> Vec<(usize, usize)> {
    let (mut bytes, mut units) = (0, 0);
    let mut advance_to = |end: usize| {
        units += utf16_length(&text[bytes..end]);
        bytes = end;
        units
    };
    let convert = |range: &Range<usize>| (advance_to(range.start), advance_to(range.end));
    ranges.iter().map(convert).collect()
}
