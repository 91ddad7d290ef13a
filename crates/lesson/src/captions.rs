//! Fills in the placeholders of a lesson's steps, from the same accounts as the views.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use ctxview_core::Analysis;
use ctxview_core::account::count_messages;
use ctxview_core::cost::Bill;
use ctxview_core::layout::{Layout, Position};
use ctxview_core::limits::limits;
use ctxview_core::model::{BlockId, Category, Thread, Tokens};
use ctxview_core::model_table::ModelTable;
use ctxview_core::text;
use ctxview_evict::{Fact, Options, Run, Simulation, StrategyName};
use ctxview_views::EvictionRunner;

use crate::Fault;
use crate::file::{BlockNames, FIRST_SESSION, WrittenSteps};
use crate::placeholder::{self, CallPlace, Piece, Placeholder, Quantity};
use crate::read::id_of;
use crate::step::{Step, ViewState};

const NO_COST: &str = "no cost is known; set `simulated_usage`, and a `model` that has a price";

/// An analysis of each session of a lesson. The threads of a log give none.
pub fn analyses(threads: &[(Option<&str>, &Thread)], models: &Arc<ModelTable>) -> Vec<Analysis> {
    let sessions = threads.iter().filter(|(_, it)| it.lesson.is_some());
    sessions.map(|(_, it)| Analysis::of(it, models)).collect()
}

/// The steps of the lesson whose sessions these are. A log has none.
/// An error names the step, the placeholder that has no value, and the remedy.
pub fn filled_steps(sessions: &[Analysis]) -> Result<Vec<Step>, String> {
    let (figures, steps) = Figures::of_lesson(sessions);
    let fill = |(number, step)| {
        let filled = figures.fill_step(step);
        filled.map_err(|fault| format!("in step {number}, {fault}"))
    };
    (1..).zip(&steps).map(fill).collect()
}

/// As an index.
pub fn largest_call(analysis: &Analysis) -> Option<usize> {
    let accounts = analysis.accounts();
    (0..accounts.len()).max_by_key(|call| accounts[*call].tokens)
}

/// Works out what placeholders stand for.
pub struct Figures {
    sessions: Vec<Analysis>,
    /// One for each session, made on demand: most lessons simulate nothing.
    runners: Vec<OnceLock<EvictionRunner>>,
    names: BlockNames,
}

impl Figures {
    /// With the lesson's steps as they are written.
    pub fn of_lesson(sessions: &[Analysis]) -> (Self, Vec<Step>) {
        let written = sessions.first().map(|it| WrittenSteps::of(it.thread()));
        let WrittenSteps { steps, names, .. } = written.unwrap_or_default();
        (Self::new(sessions.into(), names), steps)
    }

    /// For a student's own session, in which no block of the lesson is.
    pub fn of_other(session: &Analysis) -> Self {
        Self::new(vec![session.clone()], BlockNames::default())
    }

    fn new(sessions: Vec<Analysis>, names: BlockNames) -> Self {
        Self {
            runners: sessions.iter().map(|_| OnceLock::new()).collect(),
            sessions,
            names,
        }
    }

    pub fn names(&self) -> &BlockNames {
        &self.names
    }

    fn place_of(&self, session: Option<&str>) -> Result<usize, Fault> {
        let Some(key) = session.filter(|key| *key != FIRST_SESSION) else {
            return self
                .sessions
                .first()
                .map(|_| 0)
                .ok_or("no session is open; open one".into());
        };
        let mut ids = self.sessions.iter().map(|it| id_of(it.thread()));
        ids.position(|id| id == Some(key))
            .ok_or_else(|| format!("there is no session `{key}`; name another"))
    }

    pub(crate) fn has_session(&self, id: &str) -> bool {
        self.place_of(Some(id)).is_ok()
    }

    /// A session, and the index of its call with this number.
    pub fn call(&self, session: Option<&str>, number: usize) -> Result<(&Analysis, usize), Fault> {
        let analysis = &self.sessions[self.place_of(session)?];
        match (1..=analysis.accounts().len()).contains(&number) {
            true => Ok((analysis, number - 1)),
            false => Err(format!("there is no call {number}; name another")),
        }
    }

    pub fn runner(&self, session: Option<&str>) -> Result<&EvictionRunner, Fault> {
        let place = self.place_of(session)?;
        Ok(self.runners[place].get_or_init(|| EvictionRunner::new(&self.sessions[place])))
    }

    pub fn fill_step(&self, step: &Step) -> Result<Step, Fault> {
        let mut filled = step.clone();
        for text in filled.texts_mut() {
            *text = self.fill(text, &step.state)?;
        }
        Ok(filled)
    }

    /// `state` is that of the text's step.
    pub fn fill(&self, text: &str, state: &ViewState) -> Result<String, Fault> {
        let words = placeholder::parse(text)?
            .into_iter()
            .map(|piece| match piece {
                Piece::Words(words) => Ok(words.to_owned()),
                Piece::Placeholder(placeholder) => self
                    .value_of(&placeholder, state)
                    .map_err(|fault| format!("`{}` has no value: {fault}", placeholder.source)),
            });
        words.collect()
    }

    /// As [`fill`](Self::fill), with `gap` for each placeholder that has no value.
    pub fn fill_or(&self, text: &str, state: &ViewState, gap: &str) -> String {
        let pieces = placeholder::parse(text).unwrap_or_else(|_| vec![Piece::Words(text)]);
        let words = pieces.into_iter().map(|piece| match piece {
            Piece::Words(words) => words.to_owned(),
            Piece::Placeholder(it) => self.value_of(&it, state).unwrap_or_else(|_| gap.to_owned()),
        });
        words.collect()
    }

    fn value_of(&self, placeholder: &Placeholder, state: &ViewState) -> Result<String, Fault> {
        let (session, call) = placeholder.target(|id| self.has_session(id));
        let session = session.or(state.session.as_deref());
        let analysis = &self.sessions[self.place_of(session)?];
        let number = match call {
            CallPlace::OfStep => state.call as usize,
            CallPlace::Number(number) => number as usize,
            CallPlace::Largest => largest_call(analysis).map_or(1, |index| index + 1),
            CallPlace::Last => analysis.accounts().len(),
        };
        let target = Target {
            figures: self,
            session,
            analysis,
            index: self.call(session, number)?.1,
            state,
        };
        target.value_of(&placeholder.quantity)
    }
}

/// The size of some blocks, which may be those of several sessions.
struct Size {
    tokens: Tokens,
    is_exact: bool,
}

impl Size {
    fn times(&self, calls: usize) -> String {
        text::total(self.tokens * calls, self.is_exact).into()
    }
}

/// The call that a placeholder is about.
struct Target<'a> {
    figures: &'a Figures,
    session: Option<&'a str>,
    analysis: &'a Analysis,
    index: usize,
    state: &'a ViewState,
}

impl Target<'_> {
    fn value_of(&self, quantity: &Quantity) -> Result<String, Fault> {
        let Self {
            analysis, index, ..
        } = *self;
        let (thread, accounts) = (analysis.thread(), analysis.accounts());
        let (account, calls) = (&accounts[index], accounts.len());
        let is_reported = |index: usize| thread.calls()[index].reported_tokens().is_some();
        let growth = account.growth;
        let is_exact = analysis.is_exact();
        let total =
            |tokens, is_known: bool| String::from(text::total(tokens, is_known || is_exact));
        let size = |tokens| String::from(analysis.size(tokens));
        let share = |part: Tokens| match 100.0 * part.0 as f64 / account.tokens.0.max(1) as f64 {
            percent if percent > 0.0 && percent < 1.0 => "<1%".to_owned(),
            percent if is_exact => format!("{}%", percent.round()),
            percent => format!("≈{}%", percent.round()),
        };
        let call_number = |index: usize| (index + 1).to_string();
        Ok(match quantity {
            Quantity::Tokens => total(account.tokens, is_reported(index)),
            Quantity::New => total(growth.new, growth.reported),
            Quantity::SentAgain => total(growth.sent_again, growth.reported),
            Quantity::Removed => size(growth.removed),
            Quantity::Free => {
                // A window that the user declares does not change what the author wrote.
                let limits = limits(thread, accounts, analysis.models(), None);
                let limit = limits[index].ok_or("no limit is known; give a `window`")?;
                total(limit.free, is_reported(index))
            }
            Quantity::SentSoFar => {
                let are_reported = (0..=index).all(is_reported);
                total(account.sent_so_far, are_reported)
            }
            Quantity::Cached => match thread.calls()[index].reported_cache_read() {
                Some(read) => read.to_string(),
                None => {
                    let simulated = analysis.usages()[index].filter(|_| analysis.simulates_usage());
                    size(
                        simulated
                            .and_then(|it| it.cache_read)
                            .unwrap_or(account.unchanged),
                    )
                }
            },
            Quantity::Cost => {
                let amount = Bill::of([analysis.costs()[index]]).amount();
                amount.ok_or(NO_COST)?.into()
            }
            Quantity::Bill => analysis.bill().amount().ok_or(NO_COST)?.into(),
            Quantity::Missed => {
                let miss = analysis.cache_misses()[index];
                let miss = miss.ok_or("the call has no cache miss; name one that has")?;
                total(miss.tokens, !analysis.simulates_usage())
            }
            Quantity::Typed => size(account.typed),
            Quantity::TypedShare => share(account.typed),
            Quantity::Messages => {
                let sequence = thread.sequences().at(index);
                let blocks = sequence.iter().map(|id| thread.block(*id));
                count_messages(None, blocks).to_string()
            }
            Quantity::Labels => size(account.tally.role_labels),
            Quantity::Calls => calls.to_string(),
            Quantity::Peak => {
                let largest = largest_call(analysis).unwrap_or(index);
                total(accounts[largest].tokens, is_reported(largest))
            }
            Quantity::LargestCall => call_number(largest_call(analysis).unwrap_or(index)),
            Quantity::Size(names) if self.is_unlogged(names)? => "an unknown number of".into(),
            Quantity::Share(names) if self.is_unlogged(names)? => "an unknown share".into(),
            Quantity::Size(names) => self.size(names)?.times(1),
            Quantity::Share(names) => share(self.size(names)?.tokens),
            Quantity::Position(name) => size(self.position(name)?.tokens_before),
            Quantity::ToFrontier(name) => size(self.position(name)?.tokens_to_frontier),
            Quantity::Leaves(name) => {
                let (id, presence) = (self.block(name)?, analysis.presence());
                let first = presence.first_call(id).unwrap_or(calls);
                let gone = (first..calls).find(|call| !presence.carries(id, *call));
                call_number(gone.ok_or("the block never leaves; reword the step")?)
            }
            Quantity::Paid(names) => size(self.paid(names)?),
            Quantity::AlwaysOn(names) => self.size(names)?.times(calls),
            Quantity::Overflow(window) => {
                let window = window.map_or_else(|| self.budget(), Ok)?;
                let over = accounts.iter().position(|it| it.tokens > window);
                call_number(over.ok_or("no call is that large; give a smaller number")?)
            }
            Quantity::Goes(strategy) => {
                let gone = self.simulate(*strategy)?.fate.and_then(|fate| fate.goes_at);
                call_number(
                    gone.ok_or("the phrase or block never goes; check it and the `budget`")?,
                )
            }
            Quantity::Misses(strategy) => self.simulate(*strategy)?.misses.len().to_string(),
            Quantity::Lost(strategy) => {
                let simulation = self.simulate(*strategy)?;
                text::estimate(
                    simulation
                        .calls
                        .get(index)
                        .map(|it| it.lost)
                        .unwrap_or_default(),
                )
                .into()
            }
        })
    }

    fn block(&self, name: &str) -> Result<BlockId, Fault> {
        self.figures.names.in_session(self.session).one(name, "it")
    }

    /// Whether the log lacks these categories, so that their size is not known to be 0.
    fn is_unlogged(&self, names: &[&str]) -> Result<bool, Fault> {
        let call = &self.analysis.thread().calls()[self.index];
        let mut categories = Category::ALL.into_iter();
        let may_lack = categories.any(|it| names.contains(&it.key()) && call.may_lack(it));
        Ok(may_lack && self.size(names)?.tokens == Tokens::ZERO)
    }

    /// A block's id goes before a category of the same name. No block counts twice.
    fn size(&self, names: &[&str]) -> Result<Size, Fault> {
        let thread = self.analysis.thread();
        let mut ids = BTreeSet::new();
        for name in names {
            let category = Category::ALL.into_iter().find(|it| it.key() == *name);
            match (self.block(name), category) {
                (Err(_), Some(category)) => {
                    let sequence = thread.sequences().at(self.index).into_iter();
                    ids.extend(sequence.filter(|id| thread.block(*id).category == category));
                }
                (id, _) => _ = ids.insert(id?),
            }
        }
        // A block that only another session has is counted there.
        let owner = |id| {
            let Figures {
                sessions, names, ..
            } = self.figures;
            let shares_blocks = |other: &&Analysis| {
                !names.has_own_blocks(self.session) && !names.has_own_blocks(id_of(other.thread()))
            };
            let mut sessions = [self.analysis]
                .into_iter()
                .chain(sessions.iter().filter(shares_blocks));
            let owner = sessions.find(|session| uses(session, id));
            owner.unwrap_or(self.analysis)
        };
        Ok(Size {
            tokens: ids.iter().map(|id| owner(*id).tokens(*id)).sum(),
            is_exact: self.analysis.is_exact() && ids.iter().all(|id| owner(*id).is_exact()),
        })
    }

    fn paid(&self, names: &[&str]) -> Result<Tokens, Fault> {
        let ids = names.iter().map(|name| self.block(name));
        let ids: BTreeSet<_> = ids.collect::<Result<_, _>>()?;
        let paid = |id| self.analysis.tokens(id) * self.analysis.presence().calls_carrying(id);
        Ok(ids.into_iter().map(paid).sum())
    }

    fn position(&self, name: &str) -> Result<Position, Fault> {
        let (id, layout) = (self.block(name)?, Layout::of(self.analysis, self.index));
        layout.and_then(|it| it.position(id)).ok_or_else(|| {
            let number = self.index + 1;
            format!("call {number} does not carry the block; name one that does, after an @")
        })
    }

    fn budget(&self) -> Result<Tokens, Fault> {
        let opening = || Ok(self.figures.runner(self.session)?.replay.opening_budget);
        self.state.budget.map_or_else(opening, Ok)
    }

    /// As the eviction view simulates it at this step. No score is made, so no prices are loaded.
    fn simulate(&self, strategy: StrategyName) -> Result<Simulation, Fault> {
        let runner = self.figures.runner(self.session)?;
        let phrase = self.state.find.first().cloned().map(Fact::Phrase);
        let fact = phrase.or(self.state.select.map(Fact::Block));
        let fact = fact.map(|fact| fact.locate(self.analysis.thread()));
        Ok(runner.simulator.run(Run {
            strategy,
            budget: self.budget()?,
            options: &Options::default(),
            fact: fact.as_ref(),
        }))
    }
}

/// Whether a call carries the block or has it in its reply.
fn uses(session: &Analysis, id: BlockId) -> bool {
    let mut calls = session.thread().calls().iter();
    session.presence().first_call(id).is_some() || calls.any(|call| call.reply.contains(&id))
}
