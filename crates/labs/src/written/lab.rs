//! The write-a-window task.

use ctxview_core::model::{Category, Owner, Role, Tokens};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{WrittenBlock, WrittenWindow};
use crate::result::{LabNumber, LabResult, LabTable, how_counted};

/// The sizes that the student expects.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
pub struct Predictions {
    pub without_history: Option<Tokens>,
    pub without_passages: Option<Tokens>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WindowReport {
    /// Each part that the lab asks for, and whether the window has it.
    pub checklist: Vec<(&'static str, bool)>,
    /// The blocks, by their indexes.
    pub history: Vec<usize>,
    pub passages: Vec<usize>,
    pub whole: Tokens,
    pub without_history: Tokens,
    pub without_passages: Tokens,
    pub without_either: Tokens,
}

impl WrittenWindow {
    /// The numbers do not depend on which blocks are switched off just now.
    pub fn report(&self) -> WindowReport {
        let indexes = |is_wanted: &dyn Fn(&WrittenBlock) -> bool| -> Vec<_> {
            (0..self.blocks.len())
                .filter(|at| is_wanted(&self.blocks[*at]))
                .collect()
        };
        let question = indexes(&|block| block.content.category == Category::User).pop();
        let mut history = indexes(&|block| {
            block.content.role == Role::Assistant
                || matches!(
                    block.content.category,
                    Category::User | Category::ToolResults | Category::Summary
                )
        });
        history.retain(|at| Some(*at) < question);
        let passages = indexes(&|block| block.content.category == Category::Retrieval);
        let is_not_history = |at| !history.contains(&at);
        let is_no_passage = |at| !passages.contains(&at);
        let is_neither = |at| is_not_history(at) && is_no_passage(at);
        let analysis = self.analysis(&[&|_| true, &is_not_history, &is_no_passage, &is_neither]);
        let [whole, without_history, without_passages, without_either] =
            [0, 1, 2, 3].map(|call| analysis.accounts()[call].tokens + self.unlogged);

        let is_written =
            |block: &WrittenBlock| !block.content.text.trim().is_empty() || block.copied.is_some();
        let written = |category| {
            indexes(&|block| block.content.category == category && is_written(block)).len()
        };
        let is_marked = |block: &WrittenBlock| {
            block.content.owner.is_some() && !block.content.source.trim().is_empty()
        };
        let checklist = vec![
            ("a system prompt", written(Category::System) >= 1),
            ("two passages", written(Category::Retrieval) >= 2),
            (
                "two turns",
                written(Category::Assistant) >= 2 && written(Category::User) >= 2,
            ),
            ("a question", written(Category::User) >= 3),
            (
                "every block’s source and owner",
                !self.blocks.is_empty() && self.blocks.iter().all(is_marked),
            ),
        ];
        WindowReport {
            checklist,
            history,
            passages,
            whole,
            without_history,
            without_passages,
            without_either,
        }
    }

    pub fn result(&self, predictions: Predictions) -> LabResult {
        let report = self.report();
        let sizes = [
            ("tokens", "The whole window", Some(report.whole)),
            (
                "without_history",
                "Without history",
                Some(report.without_history),
            ),
            (
                "without_passages",
                "Without passages",
                Some(report.without_passages),
            ),
            (
                "without_either",
                "Without history and passages",
                Some(report.without_either),
            ),
            (
                "predicted_without_history",
                "Predicted without history",
                predictions.without_history,
            ),
            (
                "predicted_without_passages",
                "Predicted without passages",
                predictions.without_passages,
            ),
        ];
        LabResult {
            numbers: sizes
                .into_iter()
                .filter_map(|(key, label, tokens)| Some(LabNumber::tokens(key, label, tokens?)))
                .collect(),
            tables: vec![self.annotated()],
            method: vec![
                "Totals include role labels. Text that was copied from a session is left out."
                    .into(),
                how_counted(self.family()),
            ],
        }
    }

    fn annotated(&self) -> LabTable {
        let row = |(block, tokens): (&WrittenBlock, Tokens)| {
            vec![
                block.content.role.key().into(),
                block.content.category.noun().into(),
                (*block.content.source).into(),
                block.content.owner.map(Owner::name).into(),
                tokens.into(),
                block
                    .copied
                    .is_none()
                    .then_some(&*block.content.text)
                    .into(),
            ]
        };
        let rows = self.blocks.iter().zip(self.count().blocks).map(row);
        LabTable::new(
            "The annotated window",
            &["Role", "Category", "Source", "Owner", "Tokens", "Text"],
            rows,
        )
    }
}
