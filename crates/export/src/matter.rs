//! What a figure, a table or a worksheet is made from: the original's figures, with masked words.

use ctxview_core::account::Account;
use ctxview_core::limits::Limit;
use ctxview_core::mask::{Mask, Privacy, Twin};
use ctxview_core::model::{Call, Thread, Tokens};
use ctxview_core::text::total;
use ctxview_evict::{Scorecard, StrategyName};
use ctxview_lesson::Step;
use ctxview_session::Session;
use ctxview_views::{BlockView, ByteView, EvictionLab, EvictionQuery, EvictionView, Tenant};

use crate::review::Words;
use crate::{Error, ExportFormat, ExportRequest, ExportView};

pub struct Matter<'a> {
    pub session: &'a Session,
    pub request: &'a ExportRequest,
    pub accounts: &'a [Account],
    pub limits: &'a [Option<Limit>],
    /// The index of the call that was asked for.
    pub call: usize,
    mask: Mask,
    twin: Twin,
}

/// One line of an eviction comparison.
pub struct Outcome {
    pub key: &'static str,
    pub title: &'static str,
    pub rule: &'static str,
    pub score: Scorecard,
    pub sizes: Vec<Tokens>,
    /// The indexes of the calls that miss something.
    pub misses: Vec<usize>,
}

impl<'a> Matter<'a> {
    pub fn of(session: &'a Session, request: &'a ExportRequest) -> Result<Self, Error> {
        let accounts = session.analysis().accounts();
        let count = accounts.len();
        let call = match request.call.unwrap_or(count) {
            _ if count == 0 => return Err(Error::NoCalls),
            call if (1..=count).contains(&call) => call - 1,
            call => return Err(Error::NoSuchCall { call, count }),
        };
        let mask = session.mask(request.privacy)?;
        Ok(Self {
            twin: Twin::of(session.thread(), &mask),
            mask,
            limits: session.analysis().limits(),
            session,
            request,
            accounts,
            call,
        })
    }

    /// The only source of words.
    pub fn shown(&self) -> &Thread {
        self.twin.thread()
    }

    pub fn title(&self) -> &str {
        self.shown().title.as_deref().unwrap_or("Untitled session")
    }

    /// A lesson's steps, filled in and masked.
    pub fn steps(&self) -> Result<Vec<Step>, Error> {
        if self.request.privacy == Privacy::Structure {
            return Ok(Vec::new());
        }
        let steps = self.session.steps()?;
        Ok(steps.iter().map(|step| step.masked(&self.mask)).collect())
    }

    /// The title, and the labels or the questions that the format shows.
    pub fn words(&self) -> Result<Words, Error> {
        let mut words = Words::default();
        let original = self.session.thread();
        words.add("Title", self.title());
        words.add_original(original.title.as_deref().unwrap_or_default());
        words.add_models(self.shown());
        if matches!(
            self.request.format,
            ExportFormat::Worksheet | ExportFormat::Answers
        ) {
            for (number, mut step) in (1..).zip(self.steps()?) {
                step.notes = None;
                words.add_step(number, &step);
            }
        } else if self.request.view == ExportView::Call {
            let labels: Vec<_> = self
                .blocks()
                .into_iter()
                .map(|it| it.label.to_string())
                .collect();
            words.add("The blocks’ labels", &labels.join("\n"));
            for id in original.sequences().at(self.call) {
                words.add_original(&ctxview_views::label(self.session.analysis(), id));
            }
        }
        Ok(words)
    }

    pub fn chosen(&self) -> (&Call, &Account) {
        (&self.shown().calls()[self.call], &self.accounts[self.call])
    }

    pub fn total(&self, call: usize) -> String {
        total(
            self.accounts[call].tokens,
            self.shown().calls()[call].reported_tokens().is_some(),
        )
    }

    /// Those of the chosen call, in order.
    pub fn blocks(&self) -> Vec<BlockView> {
        let (thread, analysis) = (
            self.session.thread(),
            self.session.analysis().with_twin(&self.twin),
        );
        let view = |id| BlockView::of(&analysis, id);
        thread
            .sequences()
            .at(self.call)
            .into_iter()
            .map(view)
            .collect()
    }

    /// Those that have room in the chosen call.
    pub fn tenants(&self) -> Vec<(Tenant, Tokens)> {
        let sized = |tenant: Tenant| {
            let tokens = tenant.tokens(&self.accounts[self.call].tally);
            (tokens > Tokens::ZERO).then_some((tenant, tokens))
        };
        Tenant::ALL.into_iter().filter_map(sized).collect()
    }

    pub fn bytes(&self) -> Option<ByteView> {
        self.session.bytes(self.call)
    }

    /// The budget, and each outcome at it. The first is what really happened.
    pub fn eviction(&self) -> (Tokens, Vec<Outcome>) {
        let query = EvictionQuery {
            budget: self.request.budget,
            strategies: match &self.request.strategies[..] {
                [] => StrategyName::BASIC.into(),
                chosen => chosen.into(),
            },
            options: self.request.options.clone(),
            fact: None,
        };
        let mut lab = EvictionLab::new(self.session.analysis());
        let Some(EvictionView {
            budget,
            lanes,
            as_it_happened,
            real_misses,
            ..
        }) = lab.view(&query, &|| false)
        else {
            return Default::default();
        };
        let real = Outcome {
            key: "as-it-happened",
            title: "As it happened",
            rule: "what the harness did",
            score: as_it_happened,
            sizes: self
                .accounts
                .iter()
                .map(|it| it.tally.sum() + lab.replay.unlogged)
                .collect(),
            misses: real_misses.iter().map(|miss| miss.call).collect(),
        };
        let simulated = lanes.into_iter().map(|lane| Outcome {
            key: lane.strategy.name.key(),
            title: lane.strategy.title,
            rule: lane.strategy.rule,
            score: lane.score,
            sizes: lane
                .simulation
                .calls
                .iter()
                .map(|call| call.tokens)
                .collect(),
            misses: lane
                .simulation
                .misses
                .iter()
                .map(|miss| miss.call)
                .collect(),
        });
        (budget, [real].into_iter().chain(simulated).collect())
    }
}
