//! The figures that fill in behind the list of sessions.

use std::sync::Arc;
use std::time::Duration;

use ctxview_core::Analysis;
use ctxview_disk::system::system;
use ctxview_disk::{model_table, open_log, parse_ref};
use ctxview_session::Log;
use ctxview_views::SessionFigures;

/// After this long no further file is begun, so that opening a session soon has the machine.
const TURN: Duration = Duration::from_millis(150);

/// Answers for the first of the refs, at least one. A session that cannot be read has None.
pub fn read(references: &[String]) -> Vec<Option<SessionFigures>> {
    let (started, models) = (system().now(), Arc::new(model_table().0));
    let (mut answers, mut last): (_, Option<Log>) = (Vec::new(), None);
    for reference in references.iter().map(|text| parse_ref(text)) {
        // A file with many threads is read once for all of them.
        let same_file = last
            .take()
            .filter(|log| log.reference().path == reference.path);
        let was_read = |log: &Log| {
            log.threads()
                .iter()
                .any(|(id, _)| *id == reference.id.as_deref())
        };
        last = same_file.filter(was_read);
        if last.is_none() {
            let spent = system().now().duration_since(started).unwrap_or(TURN);
            if !answers.is_empty() && spent >= TURN {
                break;
            }
            last = open_log(&reference).ok();
            last.iter_mut().for_each(Log::shrink);
        }
        let thread = last
            .as_ref()
            .and_then(|log| log.other_thread(&reference).ok());
        answers.push(thread.map(|thread| SessionFigures::of(&Analysis::of(&thread, &models))));
    }
    answers
}
