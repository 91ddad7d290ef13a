//! What a figure, a table or a worksheet is made from: the original's numbers, with masked words.

use std::ops::Range;

use ctxview_core::account::Account;
use ctxview_core::limits::Limit;
use ctxview_core::mask::{Mask, MaskedText, Privacy};
use ctxview_core::model::{Call, Fidelity, Tokens};
use ctxview_core::text::{estimate, total};
use ctxview_core::{Analysis, masked_format};
use ctxview_evict::{ScoreText, Scorecard, StrategyName};
use ctxview_lesson::{MaskedStep, Step};
use ctxview_session::Session;
use ctxview_views::{
    BlockView, ByteView, CallRange, EvictionQuery, EvictionRunner, Grouped, Grouping, Lane,
    RemainderView, Tenant, label, texts,
};
use serde::Serialize;

use crate::review::{Words, heading_of};
use crate::{Error, ExportFormat, ExportRequest, ExportView};

pub struct ExportInput<'a> {
    /// Masked as the request asks.
    pub analysis: Analysis,
    pub request: &'a ExportRequest,
    /// The index of the call that was asked for.
    pub call: usize,
    /// Only for the view of bytes.
    pub bytes: Option<ByteView>,
    /// Only for a lesson's worksheet. They are not masked yet.
    steps: &'a [Step],
}

/// One line of the table of a call's tokens.
pub struct AccountRow {
    pub name: &'static str,
    pub controller: &'static str,
    pub tokens: MaskedText,
}

/// One line of an eviction comparison. A table shows the fields that are serialised.
#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub score: Scorecard,
    pub strategy: &'static str,
    pub budget: Tokens,
    pub sizes: Vec<Tokens>,
    #[serde(skip)]
    pub text: ScoreText,
    #[serde(skip)]
    pub title: &'static str,
    #[serde(skip)]
    pub rule: &'static str,
    /// The indexes of the calls that miss something.
    #[serde(skip)]
    pub missing_calls: Vec<usize>,
}

pub struct Question {
    pub asks: MaskedText,
    pub answer: MaskedText,
}

impl<'a> ExportInput<'a> {
    pub fn of(session: &'a Session, request: &'a ExportRequest) -> Result<Self, Error> {
        let count = session.analysis().thread().calls().len();
        let call = match request.call.unwrap_or(count) {
            _ if count == 0 => return Err(Error::NoCalls),
            call if (1..=count).contains(&call) => call - 1,
            call => return Err(Error::NoSuchCall { call, count }),
        };
        let steps = if is_worksheet(request) && request.privacy != Privacy::Structure {
            session.steps()?
        } else {
            &[]
        };
        let wants_bytes = request.view == ExportView::Bytes;
        Ok(Self {
            analysis: session.analysis().masked(&session.mask(request.privacy)?),
            request,
            call,
            bytes: wants_bytes.then(|| session.bytes(call)).flatten(),
            steps,
        })
    }

    pub fn title(&self) -> MaskedText {
        let title = self.analysis.shown().title();
        title.unwrap_or("Untitled session".into())
    }

    pub fn calls(&self) -> &[Call] {
        self.analysis.thread().calls()
    }

    /// The indexes of the calls that a profile covers.
    pub fn range(&self) -> Range<usize> {
        CallRange::indexes(self.request.range, &self.analysis)
    }

    pub fn grouped(&self, most: usize) -> Grouped {
        Grouped::within(&self.analysis, self.request.by, self.range(), most)
    }

    /// Of the call that was asked for.
    pub fn account(&self) -> &Account {
        &self.analysis.accounts()[self.call]
    }

    pub fn limit(&self) -> Option<Limit> {
        self.analysis.limits()[self.call]
    }

    pub fn remainders(&self) -> Vec<RemainderView> {
        RemainderView::all(&self.calls()[self.call], self.account())
    }

    /// Whether the session is a plain text, which was never sent.
    pub fn is_text(&self) -> bool {
        self.calls()[self.call].fidelity == Fidelity::Text
    }

    pub fn is_reported(&self, call: usize) -> bool {
        self.calls()[call].reported_tokens().is_some()
    }

    pub fn total(&self, call: usize) -> MaskedText {
        total(
            self.analysis.accounts()[call].tokens,
            self.is_reported(call) || self.analysis.is_exact(),
        )
    }

    /// The call's blocks, in order.
    pub fn blocks(&self) -> impl Iterator<Item = BlockView> {
        let sequence = self.analysis.thread().sequences().at(self.call);
        sequence
            .into_iter()
            .map(|id| BlockView::of(&self.analysis, id))
    }

    /// The tenants that have any tokens in the call.
    pub fn tenants(&self) -> impl Iterator<Item = (Tenant, Tokens)> {
        Tenant::ALL.into_iter().filter_map(|tenant| {
            let tokens = tenant.tokens(&self.account().tally);
            (tokens > Tokens::ZERO).then_some((tenant, tokens))
        })
    }

    /// The call's tenants, and then its remainders.
    pub fn account_rows(&self) -> impl Iterator<Item = AccountRow> {
        let tenants = self.tenants().map(move |(tenant, tokens)| AccountRow {
            name: tenant.name,
            controller: tenant.controller,
            tokens: self.analysis.size(tokens),
        });
        let remainder = self.remainders().into_iter().map(move |remainder| {
            let size = Tokens(remainder.tokens.unwrap_or_default().unsigned_abs());
            let tokens = match remainder.tokens {
                None => "unknown".into(),
                Some(..0) => masked_format!("≈−{}", size),
                Some(_) => estimate(size),
            };
            AccountRow {
                name: remainder.name,
                controller: "",
                tokens,
            }
        });
        tenants.chain(remainder)
    }

    /// A lesson's own questions, each with the caption that answers it.
    pub fn lesson_questions(&self) -> impl Iterator<Item = Question> {
        let mask = self.analysis.mask();
        (1..)
            .zip(self.steps)
            .filter_map(|(number, step): (usize, _)| {
                let question = mask.show(step.question.as_deref()?);
                let detail = mask.show(step.detail.as_deref().unwrap_or_default());
                Some(Question {
                    asks: masked_format!("From step {} of the lesson: {}", number, question),
                    answer: masked_format!("{} {}", mask.show(step.caption.as_str()), detail),
                })
            })
    }

    /// What really happened, and then each strategy's outcome, with a line on what the costs are.
    pub fn outcomes(&self) -> (Vec<Outcome>, MaskedText) {
        let query = EvictionQuery {
            budget: self.request.budget,
            strategies: match &self.request.strategies[..] {
                [] => StrategyName::BASIC.into(),
                chosen => chosen.into(),
            },
            options: self.request.options.clone(),
            fact: None,
        };
        let mut runner = EvictionRunner::new(&self.analysis);
        let view = runner
            .view(&query, self.analysis.mask(), &|| false)
            .expect("nothing cancels it");
        let real_size = |account: &Account| account.tokens;
        let real = Outcome {
            score: view.as_it_happened.numbers,
            text: view.as_it_happened.text,
            strategy: "as-it-happened",
            budget: view.budget,
            sizes: self.analysis.accounts().iter().map(real_size).collect(),
            title: "As it happened",
            rule: "what the harness did",
            missing_calls: view.real_misses.iter().map(|miss| miss.call).collect(),
        };
        let simulated = |Lane {
                             strategy,
                             simulation,
                             misses,
                             score,
                         }| Outcome {
            score: score.numbers,
            text: score.text,
            strategy: strategy.name.key(),
            budget: view.budget,
            sizes: simulation.calls.iter().map(|call| call.tokens).collect(),
            title: strategy.title,
            rule: strategy.rule,
            missing_calls: misses.iter().map(|miss| miss.call).collect(),
        };
        let simulated = view.lanes.into_iter().map(simulated);
        let outcomes = [real].into_iter().chain(simulated).collect();
        (outcomes, view.cost_caption)
    }

    /// For a review: the title, and the labels or the questions that the format shows.
    pub fn words(&self) -> Words {
        let (thread, shown) = (self.analysis.thread(), self.analysis.shown());
        let mut words = Words::default();
        words.add("Title", &self.title());
        words.add_original(thread.title.as_deref().unwrap_or_default());
        words.add_models((0..thread.calls().len()).filter_map(|call| shown.model(call)));
        for (number, step) in (1..).zip(self.steps) {
            let mut step = MaskedStep::of(step, self.analysis.mask()).step().clone();
            step.notes = None;
            words.add_step(number, &step);
        }
        if !is_worksheet(self.request) && self.request.view == ExportView::Call {
            let labels = MaskedText::join(self.blocks().map(|block| block.label), "\n");
            words.add("The blocks’ labels", &labels);
            let unmasked = self.analysis.masked(&Mask::default());
            for id in thread.sequences().at(self.call) {
                words.add_original(&label(&unmasked, id));
            }
        }
        if !is_worksheet(self.request) && self.request.view == ExportView::Profile {
            self.add_words_of_profile(&mut words);
        }
        words
    }

    fn add_words_of_profile(&self, words: &mut Words) {
        let unmasked = self.analysis.masked(&Mask::default());
        let is_exported =
            |by: &Grouping| self.request.format == ExportFormat::Json || *by == self.request.by;
        for by in Grouping::ALL.into_iter().filter(is_exported) {
            let names = |analysis| {
                let rows = Grouped::within(analysis, by, self.range(), usize::MAX).rows;
                MaskedText::join(rows.into_iter().map(|row| row.name), "\n")
            };
            words.add(
                &format!("The profile by {}", by.noun()),
                &names(&self.analysis),
            );
            words.add_original(&names(&unmasked));
        }
    }

    /// For a review: the text of the call's blocks, as the model gets it.
    pub fn words_of_blocks(&self) -> Words {
        let thread = self.analysis.thread();
        let sequence = thread.sequences().at(self.call);
        let mut words = Words::default();
        for (id, text) in sequence.iter().zip(texts(&self.analysis, &sequence)) {
            let block = thread.block(*id);
            words.add(&heading_of(block), &text);
            words.add_original(&block.text);
        }
        words
    }
}

fn is_worksheet(request: &ExportRequest) -> bool {
    matches!(
        request.format,
        ExportFormat::Worksheet | ExportFormat::Answers
    )
}
