//! The phrases that the user masks in each session. A session shares them with its sub-agents.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ctxview_core::mask::{HiddenKind, Mask, Privacy};
use ctxview_core::model::{Category, Thread};
use ctxview_lesson::{Step, WrittenSteps};
use ctxview_session::{Log, ThreadRef, relatives};
use serde::{Deserialize, Serialize};

use crate::own_files::{data_file, lock, read_versioned, stable_hash, write_json};
use crate::reference::absolute_ref;
use crate::{Error, drafts};

const VERSION: u64 = 1;
const MOST_PHRASES: usize = 1000;
const LONGEST_PHRASE: usize = 5000;

#[derive(Default, Serialize, Deserialize)]
struct PhraseFile {
    ctxview_phrases: u64,
    sessions: BTreeMap<String, Vec<String>>,
}

impl PhraseFile {
    /// None if nothing was ever stored under these keys.
    fn phrases(&self, keys: &[String]) -> Option<Vec<String>> {
        let lists = keys.iter().filter_map(|key| self.sessions.get(key));
        lists.cloned().reduce(|mut all, more| {
            more.iter().for_each(|phrase| add_once(&mut all, phrase));
            all
        })
    }
}

pub fn of(log: &Log) -> Result<Vec<String>, Error> {
    let file = read()?;
    // Finding a session's parent means listing its folder, which most users can be spared.
    let stored = match file.sessions.is_empty() {
        true => None,
        false => file.phrases(&keys_of(log)),
    };
    Ok(stored.unwrap_or_else(|| in_lesson_draft(log)))
}

/// Returns the added phrases that the session does not hold, which may be mistyped.
pub fn change(log: &Log, add: &[String], remove: &[String]) -> Result<Vec<String>, Error> {
    let (path, keys) = (path(), keys_of(log));
    let added: Vec<_> = add
        .iter()
        .flat_map(|text| between_stand_ins(text))
        .collect();
    let lock = lock(&path)?;
    let mut file = read()?;
    let mut phrases = file.phrases(&keys).unwrap_or_else(|| in_lesson_draft(log));
    phrases.retain(|phrase| !remove.iter().any(|other| is_same(phrase, other)));
    added
        .iter()
        .for_each(|phrase| add_once(&mut phrases, phrase));
    let is_too_long = |phrase: &String| phrase.chars().count() > LONGEST_PHRASE;
    if phrases.len() > MOST_PHRASES || phrases.iter().any(is_too_long) {
        return Err(Error::TooManyPhrases {
            most: MOST_PHRASES,
            longest: LONGEST_PHRASE,
        });
    }
    file.ctxview_phrases = VERSION;
    file.sessions
        .extend(keys.into_iter().map(|key| (key, phrases.clone())));
    write_json(&path, &file)?;
    drop(lock);
    Ok(added
        .into_iter()
        .filter(|phrase| !holds(log, phrase))
        .collect())
}

fn is_same(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

fn add_once(phrases: &mut Vec<String>, phrase: &str) {
    if !phrases.iter().any(|known| is_same(known, phrase)) {
        phrases.push(phrase.to_owned());
    }
}

/// Text that was copied from a review may hold stand-ins, which the log does not.
fn between_stand_ins(text: &str) -> Vec<String> {
    let stand_ins = HiddenKind::ALL.map(HiddenKind::stand_in);
    let marked = stand_ins
        .iter()
        .fold(text.to_owned(), |text, it| text.replace(it, "\0"));
    let is_divided = marked.contains('\0');
    let is_edge = |c: char| c.is_whitespace() || (is_divided && c.is_ascii_punctuation());
    let parts = marked.split('\0').map(|part| part.trim_matches(is_edge));
    // What is left between two stand-ins may be no more than "and".
    let shortest = if is_divided { 4 } else { 1 };
    parts
        .filter(|part| part.len() >= shortest)
        .map(str::to_owned)
        .collect()
}

fn holds(log: &Log, phrase: &str) -> bool {
    let mask = Mask::new(Privacy::Full, &[phrase.to_owned()]);
    let has_it = |text: &str| !mask.spans(text).is_empty();
    let is_in_thread = log.threads().iter().any(|(_, thread)| {
        let blocks = thread.blocks().iter();
        let texts = blocks.flat_map(|it| [Some(&*it.text), it.name.as_deref()]);
        texts.chain([thread.title.as_deref()]).flatten().any(has_it)
    });
    let steps = WrittenSteps::of(log.thread()).steps;
    is_in_thread || steps.iter().flat_map(Step::texts).any(has_it)
}

fn path() -> PathBuf {
    data_file("phrases.json")
}

fn read() -> Result<PhraseFile, Error> {
    Ok(read_versioned(&path(), "ctxview_phrases", VERSION)?.unwrap_or_default())
}

/// Two keys: the main agent's canonical path, and its first call, which a moved or copied log keeps.
fn keys_of(log: &Log) -> Vec<String> {
    let root = relatives::root(log);
    let start = match root == log.key() {
        true => start_key(log.thread()),
        false => log.other_thread(&root).ok().as_ref().and_then(start_key),
    };
    let path = root.path.canonicalize().unwrap_or(root.path);
    let place = ThreadRef { path, id: root.id }.to_string();
    [place].into_iter().chain(start).collect()
}

/// The provider's id of the first reply tells one session from all others.
fn start_key(thread: &Thread) -> Option<String> {
    let reply = thread.calls().first()?.response_id.as_ref()?;
    let prompt = thread
        .blocks()
        .iter()
        .find(|it| it.category == Category::User)?;
    Some(format!(
        "start {}",
        stable_hash(&format!("{reply} {}", prompt.text))
    ))
}

/// Release 0.1 kept phrases in the draft of a lesson, one to a line.
fn in_lesson_draft(log: &Log) -> Vec<String> {
    let name = format!("lesson {}", absolute_ref(log.reference()));
    let work = drafts::load(&name).map(|it| it.work).unwrap_or_default();
    let lines = work["phrases"].as_str().unwrap_or_default().lines();
    let phrases = lines.map(str::trim).filter(|line| !line.is_empty());
    phrases.map(str::to_owned).collect()
}
