use std::collections::HashMap;
use std::path::PathBuf;

use ctxview_core::text::excerpt;
use ctxview_disk::{Library, SessionEntry, WslSearch, usual_places, wildcards};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::Failure;
use crate::output::{Output, warn};

pub fn run(folders: Vec<PathBuf>, output: &mut Output) -> Result<(), Failure> {
    let roots = if folders.is_empty() {
        let wsl = WslSearch::run();
        wsl.warning().iter().for_each(|warning| warn(warning));
        [usual_places(), wsl.places].concat()
    } else {
        // Joining the parts again gives each ref one kind of separator.
        let matches = folders.iter().flat_map(|path| wildcards::expand(path));
        matches.map(|path| path.components().collect()).collect()
    };
    let mut library = Library::default();
    library.scan(&roots);
    let listing = library.listing();

    let failed = |root: &PathBuf| {
        listing
            .problems
            .iter()
            .any(|problem| problem.path == root.display().to_string())
    };
    if !roots.is_empty() && roots.iter().all(failed) {
        let messages: Vec<_> = listing
            .problems
            .into_iter()
            .map(|problem| problem.message)
            .collect();
        return Err(Failure::Input(messages.join("\n")));
    }
    listing
        .problems
        .iter()
        .for_each(|problem| warn(&problem.message));
    if output.wants_json {
        return Ok(output.json(&listing)?);
    }
    if listing.sessions.is_empty() {
        return Ok(
            output.line("No sessions found. Name the folder that holds them: ctxview list DIR")?
        );
    }
    let rows = under_their_parents(&listing.sessions)
        .into_iter()
        .map(|(depth, session)| {
            let time = Timestamp::from_second(session.updated)
                .unwrap_or_default()
                .to_zoned_datetime(TimeZone::system());
            vec![
                time.strftime("%Y-%m-%d %H:%M").to_string(),
                session.format.to_owned(),
                format!("{}{}", "└ ".repeat(depth), excerpt(&session.title, 50)),
                session.reference.clone(),
            ]
        });
    Ok(output.table(&["Updated", "Format", "Title", "Ref"], rows)?)
}

/// Each session with its depth. Sessions that name each other as parents come last, at the top level.
fn under_their_parents(sessions: &[SessionEntry]) -> Vec<(usize, &SessionEntry)> {
    let mut children: HashMap<Option<&str>, Vec<&SessionEntry>> = HashMap::new();
    sessions.iter().for_each(|session| {
        children
            .entry(session.parent.as_deref())
            .or_default()
            .push(session)
    });
    let mut ordered = Vec::new();
    let mut stack: Vec<_> = children
        .remove(&None)
        .into_iter()
        .flatten()
        .rev()
        .map(|session| (0, session))
        .collect();
    while let Some((depth, session)) = stack.pop() {
        ordered.push((depth, session));
        let own = children
            .remove(&Some(session.reference.as_str()))
            .into_iter()
            .flatten();
        stack.extend(own.rev().map(|child| (depth + 1, child)));
    }
    ordered.extend(
        sessions
            .iter()
            .filter(|session| children.contains_key(&session.parent.as_deref()))
            .map(|session| (0, session)),
    );
    ordered
}
