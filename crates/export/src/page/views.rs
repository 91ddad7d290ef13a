//! The answers that the window asks the backend for, worked out beforehand.

use std::collections::{BTreeMap, BTreeSet};

use ctxview_core::model::Tokens;
use ctxview_disk::{Answer, OtherSide, Question, Viewer};
use ctxview_evict::{CompactionView, Fact, Options, StrategyName};
use ctxview_lesson::{Step, StepView};
use ctxview_views::{ByteView, Curve, EvictionQuery, EvictionView, ReplayView, Sweep};
use serde::Serialize;
use ts_rs::TS;

use super::PageContent;

/// In a longer session, the panels are held only for the steps' calls and the last.
const MOST_EXPLAINED_CALLS: usize = 100;

#[derive(Default, Serialize, TS)]
pub struct PageViews {
    pub answers: Vec<(Question, Answer)>,
    pub bytes: BTreeMap<usize, ByteView>,
    pub compactions: Vec<CompactionView>,
    pub replay: Option<ReplayView>,
    pub sweep: Option<Sweep>,
    pub evictions: Vec<PageEviction>,
}

/// All strategies at one budget.
#[derive(Serialize, TS)]
pub struct PageEviction {
    /// The phrase of a step that is followed.
    pub phrase: Option<String>,
    pub view: EvictionView,
    /// The texts of `summarise`.
    pub digests: Vec<String>,
}

impl PageViews {
    pub fn of(viewer: &mut Viewer, content: &PageContent) -> Self {
        let count = content.update.session.calls.items.len();
        let of_steps = content.steps().map(|step| step.state.call as usize - 1);
        let calls: BTreeSet<_> = match count <= MOST_EXPLAINED_CALLS {
            true => (0..count).collect(),
            false => of_steps.chain([count - 1]).collect(),
        };
        let answer = |question: Question| Some((question.clone(), viewer.answer(question).ok()?));
        let mut views = Self {
            answers: questions(content, &calls)
                .into_iter()
                .filter_map(answer)
                .collect(),
            bytes: calls
                .iter()
                .filter_map(|call| Some((*call, viewer.session().bytes(*call)?)))
                .collect(),
            compactions: (0..count)
                .filter_map(|call| viewer.compaction(call))
                .collect(),
            ..Self::default()
        };
        views.add_evictions(viewer, content);
        views
    }

    fn add_evictions(&mut self, viewer: &mut Viewer, content: &PageContent) {
        let evicting = content
            .steps()
            .filter(|step| step.state.view == StepView::Eviction);
        let phrases: BTreeSet<_> = evicting
            .map(|step| step.state.find.first().map(|it| it.trim().to_owned()))
            .chain([None])
            .collect();
        for phrase in phrases {
            for &budget in &content.budgets {
                let query = EvictionQuery {
                    budget: Some(budget),
                    strategies: StrategyName::ALL.into(),
                    options: Options::default(),
                    fact: phrase.clone().map(Fact::Phrase),
                };
                let Some(reply) = viewer.simulate(&query, None, &|| false) else {
                    continue;
                };
                let lanes = reply
                    .view
                    .lanes
                    .iter()
                    .filter(|lane| lane.strategy.name == StrategyName::Summarise);
                let digests = lanes.flat_map(|lane| &lane.simulation.digests);
                self.replay = reply.replay;
                self.evictions.push(PageEviction {
                    phrase: phrase.clone(),
                    digests: digests
                        .map(|digest| digest.block.text.to_string())
                        .collect(),
                    view: reply.view,
                });
            }
        }
        self.sweep = self.replay.as_ref().map(|replay| self.sweep_of(replay));
    }

    /// The sweep's budgets are among the page's, so nothing is simulated again.
    fn sweep_of(&self, replay: &ReplayView) -> Sweep {
        let budgets = replay.sweep_budgets();
        let views = || self.evictions.iter().map(|it| &it.view);
        let curve = |(lane, strategy): (usize, StrategyName)| {
            let score = |budget: &Tokens| {
                let view = views().find(|view| view.budget == *budget)?;
                Some(view.lanes[lane].score.clone())
            };
            let scores = budgets.iter().filter_map(score).collect();
            Curve { strategy, scores }
        };
        let curves = StrategyName::ALL
            .into_iter()
            .enumerate()
            .map(curve)
            .collect();
        Sweep { budgets, curves }
    }
}

fn questions(content: &PageContent, calls: &BTreeSet<usize>) -> Vec<Question> {
    let phrases: BTreeSet<_> = content.steps().flat_map(|step| &step.state.find).collect();
    let other_side = |step: &Step| {
        step.state
            .against
            .clone()
            .map(|it| (it.session, it.call as usize - 1))
    };
    let first_call = (content.update.thread.clone(), 0);
    let sides: BTreeSet<_> = content
        .steps()
        .filter_map(other_side)
        .chain([first_call])
        .collect();

    let mut questions = vec![Question::Sizes, Question::Agents];
    for &call in calls {
        questions.extend([
            Question::Files { call },
            Question::Versions { call },
            Question::Tools { call },
            Question::Skills { call },
            Question::Log { call },
        ]);
        questions.extend(phrases.iter().map(|&phrase| Question::Find {
            phrase: phrase.clone(),
            call,
        }));
        questions.extend(
            sides
                .iter()
                .cloned()
                .map(|(thread, other_call)| Question::Compare {
                    call,
                    other: OtherSide::Thread(thread),
                    other_call,
                }),
        );
    }
    questions
}
