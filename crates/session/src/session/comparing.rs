//! The answers that need other threads than the open one.

use ctxview_core::Analysis;
use ctxview_views::{Agents, Comparison, ThreadReference};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Session;
use crate::failure::Failure;
use crate::log::ThreadRef;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OtherSide {
    /// A thread of the open log, by its id.
    Thread(Option<String>),
    Reference(String),
}

impl Session {
    pub(crate) fn agents(&mut self) -> Option<Agents> {
        if self.relatives.is_stale(&self.log) {
            self.log.forget_threads_beside();
        }
        let own = self.count_all().analysis().clone();
        let kin = self.relatives.gather(&self.log, &own)?;
        let is_own = kin.reference == self.log.key();
        let parent = match is_own {
            true => self.masking.apply_to(&kin.parent),
            false => kin.parent.masked(&self.masking.mask),
        };
        Some(Agents {
            is_parent_open: is_own,
            parent_reference: ThreadReference(kin.reference.to_string()),
            ..Agents::of(&parent, kin.left_out)?
        })
    }

    pub(crate) fn compare(
        &mut self,
        call: usize,
        other: OtherSide,
        other_call: usize,
    ) -> Result<Option<Comparison>, Failure> {
        let reference = match other {
            OtherSide::Thread(id) => self.log.reference().with_id(id.as_deref()),
            OtherSide::Reference(text) => self.log.host.parse_ref(&text),
        };
        if reference == *self.log.reference() {
            self.compared = None;
        } else if self
            .compared
            .as_ref()
            .is_none_or(|(known, _)| *known != reference)
        {
            let other = self.read_other(&reference).map_err(|failure| Failure {
                message: self.masking.mask_error(&failure.message).into(),
                ..failure
            })?;
            self.compared = Some((reference, other));
        }
        let left = &self.shown();
        let right = self.compared.as_ref().map_or(left, |(_, other)| other);
        let last = right.thread().calls().len().saturating_sub(1);
        Ok(Comparison::of(left, call, right, other_call.min(last)))
    }

    fn read_other(&self, reference: &ThreadRef) -> Result<Analysis, Failure> {
        if !self.masking.is_on() {
            return Ok(Analysis::of(
                &self.log.other_thread(reference)?,
                &self.models,
            ));
        }
        let other = self.log.host.open(reference)?;
        let copy = self.masking.masked_copy_of_other(&other)?;
        Ok(Analysis::of(&other.thread_to_analyse(), &self.models).with_masked_copy(&copy))
    }
}
