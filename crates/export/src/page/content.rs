//! What a page holds of each session: its words, and the answers that the UI will ask for.

use std::collections::BTreeSet;

use ctxview_core::model::{BlockId, Tokens};
use ctxview_evict::{Fact, Options, StrategyName};
use ctxview_lesson::{StepView, ViewState};
use ctxview_session::{OtherSide, Request, Response, Session, Update, request};
use ctxview_views::{
    BlockDetail, BlockTokens, Curve, EvictionQuery, EvictionView, Grouping, Panel, ReplayView,
    Sweep,
};
use serde::Serialize;
use ts_rs::TS;

use crate::Error;

/// In a longer session, the panels are held only for the steps' calls and the last.
const MOST_EXPLAINED_CALLS: usize = 100;

/// The calls, and all of the words.
#[derive(Serialize, TS)]
pub struct PageContent {
    pub update: Update,
    /// One for each block, with its `texts` answer and no position.
    pub details: Vec<Option<BlockDetail>>,
    /// The budgets at which the page holds the eviction view, from the smallest.
    pub budgets: Vec<Tokens>,
    pub opening_budget: Tokens,
    /// The calls, from 0, for which the page holds the panels, the bytes and a comparison.
    pub explained_calls: BTreeSet<usize>,
}

#[derive(Default, Serialize, TS)]
pub struct PageAnswers {
    pub answers: Vec<(Request, Response)>,
    /// One for each block.
    pub tokens: Vec<BlockTokens>,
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

fn simulation(
    budget: Option<Tokens>,
    all: &[StrategyName],
    fact: Option<Fact>,
) -> request::Simulate {
    let query = EvictionQuery {
        budget,
        strategies: all.into(),
        options: Options::default(),
        fact,
    };
    request::Simulate { query, known: None }
}

impl PageContent {
    pub fn of(session: &mut Session, budget: Option<Tokens>) -> Result<Self, Error> {
        let analysis = session.count_all().analysis().clone();
        let blocks = all_blocks(session);
        let details = blocks.iter().map(|id| BlockDetail::whole(&analysis, *id));
        let reply = session.ask(simulation(budget, &[], None))?;
        let opening_budget = reply.as_ref().map(|it| it.view.budget).unwrap_or_default();
        let replay = reply.and_then(|reply| reply.replay);

        let update = session.whole_update();
        let mut budgets: BTreeSet<_> = steps_in(&update).filter_map(|it| it.budget).collect();
        budgets.extend(replay.iter().flat_map(ReplayView::sweep_budgets));
        budgets.insert(opening_budget);
        Ok(Self {
            explained_calls: explained_calls(session, &update),
            update,
            details: details.collect(),
            budgets: budgets.into_iter().collect(),
            opening_budget,
        })
    }
}

fn all_blocks(session: &Session) -> Vec<BlockId> {
    let count = session.thread().blocks().len();
    (0..count).map(BlockId::at).collect()
}

/// What the steps about the update's session show.
fn steps_in(update: &Update) -> impl Iterator<Item = &ViewState> {
    let states = update.steps.iter().flatten().map(|it| &it.step().state);
    states.filter(|state| state.session == update.thread)
}

impl PageAnswers {
    /// `measured` is the session whose bytes are given, if not `session`'s own.
    pub fn of(
        session: &mut Session,
        content: &PageContent,
        measured: Option<&Session>,
    ) -> Result<Self, Error> {
        let blocks = all_blocks(session);
        let mut held = Self {
            tokens: session.ask(request::Tokens { blocks })?,
            ..Self::default()
        };
        for request in requests(session, content) {
            let response = match (&request, measured) {
                (Request::Bytes { call }, Some(it)) => Response::Bytes(it.bytes(*call).into()),
                // The parent's answer lists them all.
                (Request::Agents {}, _) if is_passed_over(session, &content.update) => {
                    Response::Agents(None.into())
                }
                _ => session.ask(request.clone())?,
            };
            held.answers.push((request, response));
        }

        let evicting = steps_in(&content.update).filter(|it| it.view == StepView::Eviction);
        let phrases = evicting.map(|it| it.find.first().map(|phrase| phrase.trim().to_owned()));
        for phrase in BTreeSet::from_iter(phrases.chain([None])) {
            for &budget in &content.budgets {
                let fact = phrase.clone().map(Fact::Phrase);
                if let Some(reply) =
                    session.ask(simulation(Some(budget), &StrategyName::ALL, fact))?
                {
                    held.replay = reply.replay;
                    held.evictions
                        .push(PageEviction::of(phrase.clone(), reply.view));
                }
            }
        }
        held.sweep = held.replay.as_ref().map(|replay| held.sweep_of(replay));
        Ok(held)
    }

    /// The sweep's budgets are among the page's, so nothing is simulated again.
    fn sweep_of(&self, replay: &ReplayView) -> Sweep {
        let budgets = replay.sweep_budgets();
        let views = || self.evictions.iter().map(|it| &it.view);
        let curve = |(lane, strategy): (usize, StrategyName)| {
            let score = |budget: &Tokens| {
                let view = views().find(|view| view.budget == *budget)?;
                Some(view.lanes[lane].score.numbers.clone())
            };
            let scores = budgets.iter().filter_map(score).collect();
            Curve { strategy, scores }
        };
        let curves = (0..).zip(StrategyName::ALL).map(curve).collect();
        Sweep { budgets, curves }
    }
}

impl PageEviction {
    fn of(phrase: Option<String>, view: EvictionView) -> Self {
        let lanes = view.lanes.iter();
        let summarising = lanes.filter(|lane| lane.strategy.name == StrategyName::Summarise);
        let digests = summarising.flat_map(|lane| &lane.simulation.digests);
        Self {
            phrase,
            digests: digests.map(|it| it.block.text.to_string()).collect(),
            view,
        }
    }
}

/// A sub-agent that no step shows. A session may have hundreds, so the page holds less of each.
fn is_passed_over(session: &Session, update: &Update) -> bool {
    let is_further_session = update.thread.is_some();
    is_further_session && session.thread().is_sub_agent && steps_in(update).next().is_none()
}

fn explained_calls(session: &Session, update: &Update) -> BTreeSet<usize> {
    let of_steps = steps_in(update).map(|it| it.call as usize - 1);
    match session.thread().calls().len() {
        calls @ ..=MOST_EXPLAINED_CALLS if !is_passed_over(session, update) => (0..calls).collect(),
        calls => of_steps.chain([calls - 1]).collect(),
    }
}

fn requests(session: &Session, content: &PageContent) -> Vec<Request> {
    let (all, update) = (session.thread().calls(), &content.update);
    let phrases: BTreeSet<_> = steps_in(update).flat_map(|it| &it.find).collect();
    let sides: BTreeSet<_> = steps_in(update)
        .filter_map(|it| it.against.as_ref())
        .map(|against| (&against.session, against.call as usize - 1))
        .chain([(&update.thread, 0)])
        .collect();

    let mut requests = vec![Request::Agents {}];
    let ranges: BTreeSet<_> = steps_in(update).map(|it| it.range).chain([None]).collect();
    for range in ranges {
        requests.push(Request::Profile { range });
        requests.extend(Grouping::ALL.map(|by| Request::Grouped { by, range }));
    }
    let compacted = (0..all.len()).filter(|call| all[*call].compaction.is_some());
    requests.extend(compacted.map(|call| Request::Compaction { call }));
    for &call in &content.explained_calls {
        requests.extend([Request::Bytes { call }, Request::Log { call }]);
        requests.extend(
            Panel::ALL
                .iter()
                .map(|&panel| Request::Panel { panel, call }),
        );
        requests.extend(phrases.iter().map(|&phrase| Request::Find {
            phrase: phrase.clone(),
            call,
        }));
        requests.extend(sides.iter().map(|&(thread, other_call)| Request::Compare {
            call,
            other: OtherSide::Thread(thread.clone()),
            other_call,
        }));
    }
    requests
}
