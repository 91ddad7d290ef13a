//! The names under which a session's drafts and phrases are kept.

use ctxview_core::model::{Category, Thread};
use ctxview_session::{Log, ThreadRef};

use crate::own_files::stable_hash;
use crate::system::system;

/// A name that a moved or copied log keeps, and that nobody knows who lacks the log.
pub fn start_key(thread: &Thread) -> Option<String> {
    let call = thread.calls().first()?;
    let reply = match &call.response_id {
        Some(id) => id.clone(),
        // Only the provider's id tells one session from all others. This does where a path cannot serve.
        None if system().shares_own_files() => {
            let first_words = &thread.block(*call.reply.first()?).text;
            format!("{} {first_words}", call.time.unwrap_or(0))
        }
        None => return None,
    };
    let prompt = thread
        .blocks()
        .iter()
        .find(|it| it.category == Category::User)?;
    Some(format!(
        "start {}",
        stable_hash(&format!("{reply} {}", prompt.text))
    ))
}

/// A plain text has no reply, so where a path cannot serve it is known by all of its words.
pub fn text_key(log: &Log) -> Option<String> {
    let is_needed = system().shares_own_files() && log.is_text();
    let block = log.thread().blocks().first().filter(|_| is_needed)?;
    Some(format!("text {}", stable_hash(&block.text)))
}

pub fn draft_key(log: &Log) -> String {
    let key = log.key();
    let start = system().shares_own_files().then(|| start_key(log.thread()));
    let Some((start, name)) = start.flatten().zip(key.path.file_name()) else {
        return key.to_string();
    };
    // A browser gives the same file different paths, as it is chosen alone or with a folder.
    let file = ThreadRef::of(name).with_id(key.id.as_deref());
    format!("{file} {start}")
}
