//! What the lenses, the panels and the comparing views ask about an open session.

use ctxview_core::mask::MaskedText;
use ctxview_core::model::BlockId;
use ctxview_views::{Agents, Comparison};
use ctxview_views::{FileTree, Finding, SkillCosts, ToolList, Versions, WindowSizes};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Viewer;
use crate::family::Relative;
use crate::{AgentFamily, Error, LogLines, Session, ThreadRef};

/// Calls are indexes.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    /// How the text of each block starts.
    Openings {
        blocks: Vec<BlockId>,
    },
    Find {
        phrase: String,
        call: usize,
    },
    Files {
        call: usize,
    },
    Versions {
        call: usize,
    },
    Tools {
        call: usize,
    },
    Skills {
        call: usize,
    },
    Sizes,
    Log {
        call: usize,
    },
    Agents,
    /// An `other_call` beyond the other side's end stands for its last.
    Compare {
        call: usize,
        other: OtherSide,
        other_call: usize,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OtherSide {
    /// A thread of the open file, by its id.
    Thread(Option<String>),
    Reference(String),
}

/// Null where there is no such call.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Answer {
    Openings(Vec<MaskedText>),
    Find(Option<Finding>),
    Files(Option<FileTree>),
    Versions(Option<Versions>),
    Tools(Option<ToolList>),
    Skills(Option<SkillCosts>),
    Sizes(Option<WindowSizes>),
    Log(Option<LogLines>),
    Agents(Option<Agents>),
    Compare(Option<Comparison>),
}

impl Viewer {
    /// A failure is a message for the user, masked like everything else.
    pub fn answer(&mut self, question: Question) -> Result<Answer, String> {
        let analysis = &self.shown_analysis();
        Ok(match question {
            Question::Openings { blocks } => {
                Answer::Openings(ctxview_views::openings(analysis, &blocks))
            }
            Question::Find { phrase, call } => Answer::Find(Finding::of(analysis, &phrase, call)),
            Question::Files { call } => Answer::Files(FileTree::of(analysis, call)),
            Question::Versions { call } => Answer::Versions(Versions::of(analysis, call)),
            Question::Tools { call } => Answer::Tools(ToolList::of(analysis, call)),
            Question::Skills { call } => Answer::Skills(SkillCosts::of(analysis, call)),
            Question::Sizes => Answer::Sizes(WindowSizes::of(analysis, 0)),
            Question::Log { call } => Answer::Log(LogLines::of(
                &self.session,
                analysis,
                call,
                &self.masking.mask,
            )),
            Question::Agents => Answer::Agents(self.agents()),
            Question::Compare {
                call,
                other,
                other_call,
            } => {
                let comparison = self.compare(call, other, other_call);
                Answer::Compare(
                    comparison.map_err(|error| self.masking.mask_error(&error.to_string()))?,
                )
            }
        })
    }

    fn agents(&mut self) -> Option<Agents> {
        self.family.take_if(|family| family.is_stale());
        let family = self
            .family
            .get_or_insert_with(|| AgentFamily::of(&self.session, &self.table));
        family.agents(&self.masking.mask)
    }

    fn compare(
        &mut self,
        call: usize,
        other: OtherSide,
        other_call: usize,
    ) -> Result<Option<Comparison>, Error> {
        let own = self.session.reference();
        let reference = match other {
            OtherSide::Thread(id) => ThreadRef { id, ..own.clone() },
            OtherSide::Reference(reference) => ThreadRef::parse(&reference),
        };
        if reference == *own {
            self.compared = None;
        } else if self
            .compared
            .as_ref()
            .is_none_or(|compared| compared.reference != reference.to_string())
        {
            let other = if self.masking.is_on() {
                let session = Session::open(reference.clone())?;
                let other = Relative::of(&reference, session.thread().clone(), &self.table);
                let twin = self.masking.twin_of_other(&session)?;
                Relative {
                    analysis: other.analysis.with_twin(&twin),
                    ..other
                }
            } else {
                Relative::of(&reference, self.session.copy_of(&reference)?, &self.table)
            };
            self.compared = Some(other);
        }
        let left = &self.shown_analysis();
        let right = self.compared.as_ref().map_or(left, |other| &other.analysis);
        let last = right.thread().calls().len().saturating_sub(1);
        Ok(Comparison::of(left, call, right, other_call.min(last)))
    }
}
