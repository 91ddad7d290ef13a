//! The worksheet's questions. Each can be answered from its two tables, and its answer is computed.

use std::ops::Range;

use ctxview_core::masked_format;
use ctxview_core::model::{Category, Fidelity, Tokens};
use ctxview_core::text::{estimate, share, total};

use crate::input::{ExportInput, Question};

const MOST_CALLS: usize = 12;

/// The indexes of the calls in the first table. They end with the chosen one, if enough come before it.
pub fn listed_calls(input: &ExportInput) -> Range<usize> {
    let first = (input.call + 1).saturating_sub(MOST_CALLS);
    first..input.calls().len().min(first + MOST_CALLS)
}

pub fn all(input: &ExportInput) -> impl Iterator<Item = Question> {
    let about_sizes = [sum, overflow, growth, largest_row, typed, reply_room];
    let about_sizes = about_sizes.into_iter().filter(|_| are_sizes_known(input));
    let own = about_sizes.filter_map(|question| question(input));
    own.chain(unlogged(input))
        .chain(result_role(input))
        .chain(input.lesson_questions())
}

/// A total that was cut or doubled is not what the call sent, and nor is our sum of a log with gaps.
fn are_sizes_known(input: &ExportInput) -> bool {
    listed_calls(input).all(|call| {
        let is_whole = input.is_reported(call) || input.calls()[call].missing.is_empty();
        is_whole && input.analysis.accounts()[call].remainder.fault.is_none()
    })
}

fn size_of(input: &ExportInput, call: usize) -> Tokens {
    input.analysis.accounts()[call].tokens
}

fn sum(input: &ExportInput) -> Option<Question> {
    let calls = listed_calls(input);
    let sum = calls.clone().map(|call| size_of(input, call)).sum();
    let is_reported = calls.clone().all(|call| input.is_reported(call));
    (calls.len() > 1).then(|| Question {
        asks: masked_format!(
            "How many tokens did calls {} to {} send together? Why is that more than any one of them holds?",
            calls.start + 1,
            calls.end
        ),
        answer: masked_format!(
            "{}. The model keeps nothing between calls, so each one sends its whole sequence.",
            total(sum, is_reported || input.analysis.is_exact())
        ),
    })
}

fn overflow(input: &ExportInput) -> Option<Question> {
    let sizes = || listed_calls(input).map(|call| size_of(input, call).0);
    let (least, most) = (sizes().min()?, sizes().max()?);
    let middle = least.midpoint(most);
    let window = Tokens(middle - middle % 10u64.pow(((most - least) / 2).checked_ilog10()?));
    let first = listed_calls(input).find(|call| size_of(input, *call) > window)?;
    Some(Question {
        asks: masked_format!(
            "Which is the first of these calls that would overflow a window of {} tokens?",
            window
        ),
        answer: masked_format!("Call {}, with {}.", first + 1, input.total(first)),
    })
}

fn growth(input: &ExportInput) -> Option<Question> {
    let growth = input.account().growth;
    let difference = input.account().tokens - size_of(input, input.call.checked_sub(1)?);
    let is_continued = input.calls()[input.call].follows == Some(input.call - 1);
    (is_continued && growth.removed == Tokens::ZERO && growth.new == difference).then(|| Question {
        asks: masked_format!(
            "Call {} sends all of call {} again. How many of its tokens are new, and what share is sent again?",
 input.call + 1, input.call
        ),
        answer: masked_format!(
            "{} are new; {} is sent again.",
            total(growth.new, growth.reported || input.analysis.is_exact()),
            share(growth.sent_again, input.account().tokens)
        ),
    })
}

fn largest_row(input: &ExportInput) -> Option<Question> {
    let (tenant, tokens) = input.tenants().max_by_key(|(_, tokens)| *tokens)?;
    let is_tie = input.tenants().filter(|(_, it)| *it == tokens).count() > 1;
    (!is_tie).then(|| Question {
        asks: masked_format!(
            "Of the categories in the table, which takes the most room in call {}, with what share of the total? Who sets it?",
            input.call + 1
        ),
        answer: masked_format!(
            "{}: {}, or {}. It is set by {}.",
            tenant.name,
            input.analysis.size(tokens),
            share(tokens, input.account().tokens),
            tenant.controller
        ),
    })
}

fn unlogged(input: &ExportInput) -> Option<Question> {
    let part = input.remainders().into_iter().find(|it| it.unlogged)?;
    let account = input.account();
    let size = match part.tokens {
        Some(_) if account.remainder.fault.is_none() => {
            let unlogged = account.remainder.unlogged;
            masked_format!(
                "Roughly, from the provider’s total: {}, or {} of the total",
                estimate(unlogged),
                share(unlogged, account.tokens)
            )
        }
        _ => "No: that takes a total from the provider that can be trusted".into(),
    };
    Some(Question {
        asks: masked_format!(
            "What did call {} send that its log does not hold? Can you tell how large that is?",
            input.call + 1
        ),
        answer: masked_format!("The {}. {}.", part.note, size),
    })
}

fn typed(input: &ExportInput) -> Option<Question> {
    let prompt = input.account().tally.current_prompt;
    (prompt > Tokens::ZERO).then(|| Question {
        asks: masked_format!(
            "What share of call {} is the current prompt, which the person typed?",
            input.call + 1
        ),
        answer: masked_format!(
            "{}: {} of {}.",
            share(prompt, input.account().tokens),
            input.analysis.size(prompt),
            input.total(input.call)
        ),
    })
}

fn reply_room(input: &ExportInput) -> Option<Question> {
    let limit = input.limit().filter(|limit| limit.over == Tokens::ZERO)?;
    let is_exact = input.is_reported(input.call) || input.analysis.is_exact();
    Some(Question {
        asks: masked_format!(
            "The window is {} tokens ({}), and {} are kept for the reply. How many are free in call {}?",
            limit.window,
            limit.source.key(),
            limit.reserve,
            input.call + 1
        ),
        answer: masked_format!("{}.", total(limit.free, is_exact)),
    })
}

/// Only a written lesson teaches this. The tables do not show it.
fn result_role(input: &ExportInput) -> Option<Question> {
    if input.calls()[input.call].fidelity != Fidelity::Authored {
        return None;
    }
    let result = input
        .blocks()
        .find(|block| block.category == Category::ToolResults)?;
    Some(Question {
        asks: "Under which role label do you expect a tool’s result to travel? Who wrote its text?"
            .into(),
        answer: masked_format!(
            "Here, under [{}]. The tool wrote it, and the harness put it in.",
            result.role.key()
        ),
    })
}
