//! A block as a row: its label and its note.

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Block, BlockId, Category, Content, Origin, Role, Tokens};
use ctxview_core::text::excerpt;
use serde::Serialize;
use ts_rs::TS;

const LONGEST_LABEL: usize = 110;
const LONGEST_PATH: usize = 36;

/// A block as a row shows it. Its text is fetched on demand.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct BlockView {
    pub role: Role,
    pub category: Category,
    pub origin: Origin,
    pub mark: Option<Category>,
    pub label: MaskedText,
    /// What it is and why it is there, in a few words.
    pub note: MaskedText,
    pub tokens: Tokens,
    pub opens_message: bool,
}

impl BlockView {
    pub fn of(analysis: &Analysis, id: BlockId) -> Self {
        Self::sized(
            analysis,
            id,
            analysis.thread().block(id),
            analysis.tokens(id),
        )
    }

    /// `block` may be unsent, and then has no count in the analysis.
    pub(crate) fn sized(analysis: &Analysis, id: BlockId, block: &Block, tokens: Tokens) -> Self {
        Self {
            role: block.role,
            category: block.category,
            origin: block.origin,
            mark: block.mark,
            label: label(analysis, id),
            note: analysis.shown().block(id).describe(note),
            tokens,
            opens_message: block.opens_message,
        }
    }
}

/// What the block's row is called.
pub fn label(analysis: &Analysis, id: BlockId) -> MaskedText {
    analysis.shown().block(id).describe(label_of)
}

fn label_of(block: &Block) -> String {
    let short = |text: &str| excerpt(text, LONGEST_LABEL);
    let subject = block.subject.as_deref().map(without_cd).map(path_ending);
    match (block.category, block.name.as_deref(), subject.as_deref()) {
        (Category::ToolCalls, Some(tool), Some(subject)) => short(&format!("{tool} {subject}")),
        (Category::ToolResults, _, Some(subject)) => short(subject),
        (_, Some(name), _) => short(name),
        (Category::Summary, ..) => "Summary of earlier turns".into(),
        _ if matches!(block.content, Content::Image(_)) => "Image".into(),
        _ if block.text.trim().is_empty() => format!("({})", block.category.noun()),
        (Category::User | Category::Assistant, ..) => format!("“{}”", short(&block.text)),
        _ => short(&block.text),
    }
}

/// Agents start most commands by changing to the project's folder.
fn without_cd(subject: &str) -> &str {
    let command = subject
        .strip_prefix("cd ")
        .and_then(|rest| rest.split_once(" && "));
    command.map_or(subject, |(_, command)| command)
}

/// A long path says most at its end, which a row would cut off.
fn path_ending(subject: &str) -> String {
    let is_long_path = subject.len() > LONGEST_PATH && !subject.contains([' ', ':', '*']);
    let folder_start = subject.rmatch_indices('/').nth(1).filter(|_| is_long_path);
    folder_start.map_or_else(
        || subject.to_owned(),
        |(at, _)| format!("…{}", &subject[at..]),
    )
}

fn note(block: &Block) -> String {
    let noun = block.category.noun();
    if block.replaces.is_some() {
        return "cleared by the harness".into();
    }
    match (block.content, block.origin, &block.cause, block.mark) {
        (Content::Image(Some((width, height))), ..) => format!("image, {width}×{height}"),
        (Content::Image(None), ..) => "image, size assumed".into(),
        (Content::Pages(1), ..) => "PDF, size judged by its one page".into(),
        (Content::Pages(pages), ..) => format!("PDF, size judged by its {pages} pages"),
        (Content::Sealed(_) | Content::Opaque(Some(_)), ..) if !block.text.is_empty() => {
            "a summary; the whole is encrypted".into()
        }
        (Content::Sealed(_), ..) => "size judged by its signature".into(),
        (Content::Opaque(Some(_)), ..) => format!("{noun}, not readable"),
        (Content::Opaque(None), ..) => format!("{noun}, not readable, size unknown"),
        (Content::Deferred, ..) => "deferred: not shown to the model".into(),
        (_, Origin::Reloaded, ..) => "loaded again after compaction".into(),
        (_, Origin::Compaction, ..) => "written by compaction".into(),
        (_, _, Some(cause), _) => format!("injected: {}", excerpt(cause, LONGEST_LABEL)),
        (_, Origin::Tool, _, Some(mark)) => format!("{noun}: {}", mark.noun()),
        // The label says as much.
        _ if block.name.is_none() && block.subject.is_none() && block.text.trim().is_empty() => {
            String::new()
        }
        _ if block
            .name
            .as_ref()
            .is_some_and(|name| name.to_lowercase().starts_with(noun)) =>
        {
            String::new()
        }
        _ => noun.into(),
    }
}
