//! A context window that is written by hand, or copied from a real call, and counted as it changes.

mod lab;

use ctxview_core::Analysis;
use ctxview_core::mask::Mask;
use ctxview_core::model::{Block, BlockId, Call, Category, Family, Thread, Tokens};
use ctxview_core::text::SavedText;
use ctxview_lesson::edit::BlockContent;
use ctxview_views::{Tenant, label};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::lab::{Predictions, WindowReport};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct WrittenWindow {
    /// The model by which tokens are counted.
    pub model: SavedText,
    /// The copied call's total less our counts, where its log lacks a part.
    pub unlogged: Tokens,
    pub blocks: Vec<WrittenBlock>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct WrittenBlock {
    #[serde(flatten)]
    pub content: BlockContent,
    pub on: bool,
    /// Null unless the block comes from a log.
    pub copied: Option<CopiedBlock>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CopiedBlock {
    pub label: SavedText,
    /// The original's count. Null once the block is edited.
    pub tokens: Option<Tokens>,
    pub tool_call_id: Option<SavedText>,
    pub opens_message: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WindowCount {
    /// One for each block, be it on or off.
    pub blocks: Vec<Tokens>,
    /// Of the blocks that are on, in the order of a session's tenants.
    pub tenants: Vec<(&'static str, Option<Category>, Tokens)>,
    pub tokens: Tokens,
    pub with_all_on: Tokens,
}

impl WrittenWindow {
    /// The call at `index`, with masked text and the original's counts.
    pub fn copy_of(analysis: &Analysis, index: usize, mask: &Mask) -> Option<Self> {
        let analysis = analysis.masked(mask);
        let (thread, shown) = (analysis.thread(), analysis.shown());
        let account = analysis.accounts().get(index)?;
        let block = |id| {
            let (block, words) = (thread.block(id), shown.block(id));
            WrittenBlock {
                content: BlockContent {
                    role: block.role,
                    category: block.category,
                    name: words.field(|it| &it.name).unwrap_or_default().into(),
                    source: words.source().unwrap_or_default().into(),
                    owner: block.provenance.as_ref().and_then(|it| it.owner),
                    text: words.text().into(),
                },
                on: true,
                copied: Some(CopiedBlock {
                    label: label(&analysis, id).into(),
                    tokens: Some(analysis.tokens(id)),
                    tool_call_id: words.field(|it| &it.tool_call_id).map(Into::into),
                    opens_message: block.opens_message,
                }),
            }
        };
        Some(Self {
            model: shown.model(index).unwrap_or_default().into(),
            unlogged: match thread.calls()[index].missing.is_empty() {
                true => Tokens::ZERO,
                false => account.tokens - account.tally.sum(),
            },
            blocks: thread
                .sequences()
                .at(index)
                .into_iter()
                .map(block)
                .collect(),
        })
    }

    /// With nothing of a copied block but its count. What the student wrote stays.
    pub fn without_copied_text(&self) -> Self {
        let mut bare = self.clone();
        for (block, tokens) in bare.blocks.iter_mut().zip(self.count().blocks) {
            if let Some(copied) = &mut block.copied {
                (copied.tokens, copied.tool_call_id) = (Some(tokens), None);
                (copied.label, block.content.name, block.content.text) = Default::default();
            }
        }
        bare
    }

    pub fn count(&self) -> WindowCount {
        let analysis = self.analysis(&[&|at| self.blocks[at].on, &|_| true]);
        let (now, all_on) = (&analysis.accounts()[0], &analysis.accounts()[1]);
        let tenant = |tenant: Tenant| {
            (
                tenant.name,
                tenant.categories.first().copied(),
                tenant.tokens(&now.tally),
            )
        };
        WindowCount {
            blocks: (0..self.blocks.len())
                .map(|at| analysis.tokens(BlockId::at(at)))
                .collect(),
            tenants: Tenant::ALL.map(tenant).into(),
            tokens: now.tokens + self.unlogged,
            with_all_on: all_on.tokens + self.unlogged,
        }
    }

    fn family(&self) -> Family {
        Family::of(Some(&self.model))
    }

    /// A thread with one call for each choice of blocks, so that it is counted as any session is.
    fn analysis(&self, choices: &[&dyn Fn(usize) -> bool]) -> Analysis {
        let mut thread = Thread::default();
        for written in &self.blocks {
            let (content, copied) = (&written.content, written.copied.as_ref());
            let block = Block {
                name: Some(content.name.to_string()).filter(|name| !name.is_empty()),
                tool_call_id: copied.and_then(|it| Some(it.tool_call_id.as_ref()?.to_string())),
                stored_tokens: copied.and_then(|it| it.tokens),
                opens_message: copied.is_some_and(|it| it.opens_message),
                ..Block::new(content.role, content.category, &*content.text)
            };
            thread.add_block(block, self.family());
        }
        for is_chosen in choices {
            let chosen = (0..self.blocks.len()).filter(|at| is_chosen(*at));
            let sequence: Vec<_> = chosen.map(BlockId::at).collect();
            let call = Call {
                model: Some(self.model.to_string()),
                ..Call::default()
            };
            thread.add_call(call, &sequence);
        }
        Analysis::of(&thread, &Default::default())
    }
}
