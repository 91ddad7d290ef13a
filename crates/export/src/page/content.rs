use ctxview_core::mask::MaskedText;
use ctxview_core::model::{BlockId, Tokens};
use ctxview_disk::{Answer, Question, Viewer, ViewerUpdate};
use ctxview_evict::Options;
use ctxview_lesson::Step;
use ctxview_views::{BlockDetail, EvictionQuery};
use serde::Serialize;
use ts_rs::TS;

/// One session of a page: its calls, and all of its words.
#[derive(Serialize, TS)]
pub struct PageContent {
    pub update: ViewerUpdate,
    /// One for each block, with its whole text and no position.
    pub details: Vec<Option<BlockDetail>>,
    pub openings: Vec<MaskedText>,
    /// Those at which the page holds the eviction view, from the smallest.
    pub budgets: Vec<Tokens>,
    pub opening_budget: Tokens,
}

impl PageContent {
    pub fn of(viewer: &mut Viewer, budget: Option<Tokens>) -> Self {
        let blocks = viewer.source().thread().blocks().len();
        let blocks: Vec<_> = (0..blocks).map(BlockId::at).collect();
        let analysis = viewer.source().analysis;
        let details = blocks
            .iter()
            .map(|id| BlockDetail::whole(analysis, *id))
            .collect();
        let openings = match viewer.answer(Question::Openings { blocks }) {
            Ok(Answer::Openings(openings)) => openings,
            _ => Vec::new(),
        };
        let query = EvictionQuery {
            budget,
            strategies: Vec::new(),
            options: Options::default(),
            fact: None,
        };
        let reply = viewer.simulate(&query, None, &|| false);
        let opening_budget = reply
            .as_ref()
            .map(|reply| reply.view.budget)
            .unwrap_or_default();
        let mut content = Self {
            update: viewer.whole_update(),
            details,
            openings,
            budgets: reply
                .and_then(|reply| reply.replay)
                .map(|replay| replay.sweep_budgets())
                .unwrap_or_default(),
            opening_budget,
        };
        let of_steps: Vec<_> = content
            .steps()
            .filter_map(|step| step.state.budget)
            .collect();
        content
            .budgets
            .extend(of_steps.into_iter().chain([opening_budget]));
        content.budgets.sort();
        content.budgets.dedup();
        content
    }

    /// Those that show this session.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        let steps = self.update.steps.iter().flatten();
        steps.filter(|step| step.state.session == self.update.thread)
    }
}
