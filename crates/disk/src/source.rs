use ctxview_core::Analysis;
use ctxview_core::model::Thread;

use ctxview_lesson::{Frozen, Plan};

use crate::{Error, Session};

/// A session that is counted whole, as exports and labs take it from either program.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub session: &'a Session,
    pub analysis: &'a Analysis,
}

impl<'a> Source<'a> {
    pub fn thread(&self) -> &'a Thread {
        self.analysis.thread()
    }

    pub fn freeze(&self, plan: &Plan) -> Result<Frozen, Error> {
        let own = self.thread().lesson.as_ref().map(|lesson| &lesson.id);
        let mut sessions =
            ctxview_lesson::analyses(&self.session.threads(), self.analysis.models());
        let is_open = |it: &&mut Analysis| it.thread().lesson.as_ref().map(|it| &it.id) == own;
        match sessions.iter_mut().find(is_open) {
            Some(open) => *open = self.analysis.clone(),
            None => sessions.push(self.analysis.clone()),
        }
        Ok(ctxview_lesson::freeze(
            &sessions,
            plan,
            &self.session.mask(plan.privacy)?,
        )?)
    }
}
