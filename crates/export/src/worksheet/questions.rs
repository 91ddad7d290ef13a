//! The worksheet's questions. Each is answered from its two tables, and its answer is computed.

use std::ops::Range;

use ctxview_core::model::{Category, Tokens};
use ctxview_core::text::{estimate, share, total};
use ctxview_lesson::Step;

use crate::Error;
use crate::matter::Matter;

const MOST_CALLS: usize = 12;

pub struct Question {
    pub asks: String,
    pub answer: String,
}

/// The indexes of the calls in the first table. They end with the chosen one, if enough come before it.
pub fn listed_calls(matter: &Matter) -> Range<usize> {
    let first = (matter.call + 1).saturating_sub(MOST_CALLS);
    first..matter.accounts.len().min(first + MOST_CALLS)
}

pub fn all(matter: &Matter) -> Result<Vec<Question>, Error> {
    let own = [
        sum(matter),
        overflow(matter),
        growth(matter),
        largest_tenant(matter),
        typed(matter),
        reply_room(matter),
        result_role(matter),
    ];
    Ok(own
        .into_iter()
        .flatten()
        .chain(of_lesson(matter)?)
        .collect())
}

fn sum(matter: &Matter) -> Option<Question> {
    let calls = listed_calls(matter);
    let sum = matter.accounts[calls.clone()]
        .iter()
        .map(|it| it.tokens)
        .sum();
    let reported = matter.shown().calls()[calls.clone()]
        .iter()
        .all(|it| it.reported_tokens().is_some());
    (calls.len() > 1).then(|| Question {
        asks: format!("How many tokens did calls {} to {} send together? Why is that more than any one of them holds?", calls.start + 1, calls.end),
        answer: format!("{}. The model keeps nothing between calls, so each one sends its whole sequence.", total(sum, reported)),
    })
}

fn overflow(matter: &Matter) -> Option<Question> {
    let calls = listed_calls(matter);
    let sizes = || matter.accounts[calls.clone()].iter().map(|it| it.tokens.0);
    let (least, most) = (sizes().min()?, sizes().max()?);
    let middle = least.midpoint(most);
    let window = Tokens(middle - middle % 10u64.pow(((most - least) / 2).checked_ilog10()?));
    let first = calls
        .clone()
        .find(|call| matter.accounts[*call].tokens > window)?;
    Some(Question {
        asks: format!(
            "Which is the first of these calls that would overflow a window of {window} tokens?"
        ),
        answer: format!("Call {}, with {}.", first + 1, matter.total(first)),
    })
}

fn growth(matter: &Matter) -> Option<Question> {
    let (before, now) = (matter.call.checked_sub(1)?, matter.call);
    let growth = matter.accounts[now].growth;
    let difference = matter.accounts[now].tokens - matter.accounts[before].tokens;
    (growth.removed == Tokens::ZERO && growth.new == difference).then(|| Question {
        asks: format!("Nothing was removed before call {}. How many of its tokens are new, and what share is sent again?", now + 1),
        answer: format!("{} are new; {} is sent again.", total(growth.new, growth.reported), share(growth.sent_again, growth.sent_again + growth.new)),
    })
}

fn largest_tenant(matter: &Matter) -> Option<Question> {
    let (tenant, tokens) = matter
        .tenants()
        .into_iter()
        .max_by_key(|(_, tokens)| *tokens)?;
    Some(Question {
        asks: format!(
            "Which tenant takes the most room in call {}, with what share of its total? Who controls it?",
            matter.call + 1
        ),
        answer: format!(
            "{}: {}, or {}. It is set by {}.",
            tenant.name,
            estimate(tokens),
            share(tokens, matter.chosen().1.tokens),
            tenant.controller
        ),
    })
}

fn typed(matter: &Matter) -> Option<Question> {
    let account = matter.chosen().1;
    let prompt = account.tally.current_prompt;
    (prompt > Tokens::ZERO).then(|| Question {
        asks: format!(
            "What share of call {} is the prompt that the person last typed?",
            matter.call + 1
        ),
        answer: format!(
            "{}: {} of {}.",
            share(prompt, account.tokens),
            estimate(prompt),
            matter.total(matter.call)
        ),
    })
}

fn reply_room(matter: &Matter) -> Option<Question> {
    let limit = matter.limits[matter.call].filter(|limit| limit.over == Tokens::ZERO)?;
    Some(Question {
        asks: format!(
            "The window is {} tokens ({}), and {} are kept for the reply. How many are free in call {}?",
            limit.window,
            limit.source.key(),
            limit.reserve,
            matter.call + 1
        ),
        answer: format!(
            "{}.",
            total(limit.free, matter.chosen().0.reported_tokens().is_some())
        ),
    })
}

fn result_role(matter: &Matter) -> Option<Question> {
    let result = matter
        .blocks()
        .into_iter()
        .find(|block| block.category == Category::ToolResults)?;
    Some(Question {
        asks: "Under which role label do you expect a tool’s result to travel? Who wrote its text?"
            .into(),
        answer: format!(
            "Here, under [{}]. The tool wrote it, and the harness put it in.",
            result.role.key()
        ),
    })
}

/// A lesson's own questions, each with the caption that reveals it.
fn of_lesson(matter: &Matter) -> Result<Vec<Question>, Error> {
    let question = |(number, step): (usize, Step)| {
        Some(Question {
            asks: format!("From step {number} of the lesson: {}", step.question?),
            answer: format!("{} {}", step.caption, step.detail.unwrap_or_default()),
        })
    };
    Ok((1..).zip(matter.steps()?).filter_map(question).collect())
}
