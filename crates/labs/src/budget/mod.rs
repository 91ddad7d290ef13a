//! The budget task: the tenant table, a project's files, and a limit for each tenant.

mod finder;
mod folder;
mod harnesses;
mod instructions;
mod loader;
mod memory;
mod numbers;
mod policy;
mod rules;
mod settings;
mod skills;

use std::collections::BTreeMap;

use ctxview_core::Analysis;
use ctxview_core::account::Account;
use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::Tokens;
use ctxview_lesson::largest_call;
use ctxview_views::Tenant;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::folder::{FolderCheck, FolderQuery, MeasuredFolder, harnesses};
pub use self::loader::MeasuredFile;
pub use self::numbers::session_numbers;
pub use self::policy::{Policy, TOTAL};
use crate::result::{LabNumber, LabResult, LabTable, how_counted};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct BudgetWork {
    /// From 1. Null for the largest.
    pub call: Option<usize>,
    pub policy: Policy,
    pub folder: Option<MeasuredFolder>,
    /// What the student expected in that call, by a tenant's key.
    #[serde(default)]
    pub guesses: BTreeMap<String, Option<Tokens>>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BudgetSheet {
    /// From 1.
    pub call: usize,
    /// One for each tenant, and last the total.
    pub lines: Vec<BudgetLine>,
    pub checks: Vec<FolderCheck>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BudgetLine {
    pub key: MaskedText,
    pub name: &'static str,
    /// In the chosen call.
    pub tokens: Tokens,
    /// In any call.
    pub most: Tokens,
    /// The log may lack a part of it, so its sizes are only the least that it had.
    pub is_incomplete: bool,
    pub limit: Option<Tokens>,
    /// The first call over the limit, from 1.
    pub broken_at: Option<usize>,
}

impl BudgetSheet {
    /// None for a session without calls.
    pub fn of(analysis: &Analysis, work: &BudgetWork) -> Option<Self> {
        let accounts = analysis.accounts();
        let asked = work
            .call
            .and_then(|call| call.checked_sub(1))
            .filter(|call| *call < accounts.len());
        let call = asked.or(largest_call(analysis))?;
        let line = |key: MaskedText, name, is_incomplete, size: &dyn Fn(&Account) -> Tokens| {
            let limit = work.policy.limits.get(&*key).copied();
            BudgetLine {
                tokens: size(&accounts[call]),
                most: accounts.iter().map(size).max().unwrap_or_default(),
                broken_at: limit
                    .and_then(|limit| Some(accounts.iter().position(|it| size(it) > limit)? + 1)),
                key,
                name,
                is_incomplete,
                limit,
            }
        };
        let calls = || analysis.thread().calls().iter();
        let tenants = Tenant::ALL.map(|tenant| {
            let is_incomplete = calls().any(|call| tenant.is_incomplete(call));
            line(tenant.key(), tenant.name, is_incomplete, &|it| {
                tenant.tokens(&it.tally)
            })
        });
        let lacks_totals =
            calls().any(|it| it.reported_tokens().is_none() && !it.missing.is_empty());
        let total = line(TOTAL.into(), "The whole call", lacks_totals, &|it| {
            it.tokens
        });
        Some(Self {
            call: call + 1,
            lines: tenants.into_iter().chain([total]).collect(),
            checks: work
                .folder
                .iter()
                .filter(|folder| folder.has_totals())
                .flat_map(|folder| folder.checks(&work.policy))
                .collect(),
        })
    }

    pub fn result(&self, analysis: &Analysis, work: &BudgetWork) -> LabResult {
        let mut numbers = session_numbers(analysis);
        let first_break = self.lines.iter().filter_map(|line| line.broken_at).min();
        numbers.extend(
            first_break
                .map(|call| LabNumber::new("first_break", "First call over a limit", call as f64)),
        );
        numbers.extend(self.lines.iter().filter_map(|line| {
            Some(LabNumber::tokens(
                masked_format!("limit_{}", line.key),
                masked_format!("Limit: {}", line.name),
                line.limit?,
            ))
        }));
        numbers.extend(self.checks.iter().map(|check| {
            LabNumber::tokens(
                masked_format!("folder_{}", check.tenant),
                masked_format!("Folder: {} at the start", check.tenant),
                check.tokens,
            )
        }));
        let row = |line: &BudgetLine| {
            let size = |tokens: Tokens| match line.is_incomplete && tokens == Tokens::ZERO {
                true => "not in the log".into(),
                false => tokens.into(),
            };
            let is_untold = line.is_incomplete && line.limit.is_some() && line.broken_at.is_none();
            vec![
                line.name.into(),
                size(line.tokens),
                size(line.most),
                line.limit.into(),
                match is_untold {
                    true => "the log cannot tell".into(),
                    false => line.broken_at.into(),
                },
                work.guesses.get(&*line.key).copied().flatten().into(),
                match line.is_incomplete && line.most > Tokens::ZERO {
                    true => "the log may hold only a part".into(),
                    false => "".into(),
                },
            ]
        };
        let in_call = masked_format!("In call {}", self.call);
        let headings = [
            "Category".into(),
            in_call,
            "At most".into(),
            "Limit".into(),
            "First call over it".into(),
            "Guess".into(),
            "Note".into(),
        ];
        let mut method = vec![
            "A call's total is the provider's where it is recorded.".into(),
            how_counted(analysis.thread().latest_family()),
        ];
        method.extend(work.folder.as_ref().map(|folder| folder.label.clone()));
        LabResult {
            numbers,
            tables: vec![LabTable::new(
                "Budget policy",
                &headings,
                self.lines.iter().map(row),
            )],
            method,
        }
    }
}
