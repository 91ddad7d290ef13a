//! The wait for what `ctxview record` records.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ctxview_core::model::CallKind;
use ctxview_session::ThreadRef;
use tokio::task::block_in_place;

use super::Watch;
use crate::{Library, open_log, parse_ref};

/// Gives `began` the ref of each conversation that starts in a file that was not in `folder` at first,
/// and whether it is its file's first.
pub async fn follow_new_recordings(folder: PathBuf, began: impl Fn(String, bool)) {
    let files = || {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.path())
    };
    // An empty file is that of an agent that has not asked anything yet.
    let has_content = |path: &PathBuf| path.metadata().is_ok_and(|it| it.len() > 0);
    let mut watch = Watch::folders(std::slice::from_ref(&folder));
    let earlier: HashSet<_> = files().filter(has_content).collect();
    let (mut library, mut known) = (Library::default(), HashSet::new());
    loop {
        watch.changed().await;
        let new: Vec<_> = files().filter(|it| !earlier.contains(it)).collect();
        block_in_place(|| library.scan(&new));
        for entry in library.listing().sessions.into_iter().rev() {
            if entry.is_sub_agent || known.contains(&entry.reference) {
                continue;
            }
            let ThreadRef { path, id } = parse_ref(&entry.reference);
            if id.is_some() || block_in_place(|| has_conversation(&path)) {
                known.insert(entry.reference.clone());
                began(entry.reference, id.is_none());
            }
        }
    }
}

/// A harness may first ask for a title, or test its quota.
fn has_conversation(path: &Path) -> bool {
    open_log(&ThreadRef::of(path)).is_ok_and(|log| {
        let mut calls = log.thread().calls().iter();
        calls.any(|call| call.kind == CallKind::Main)
    })
}
