//! The phrases that the user masks in each session. A session shares them with its sub-agents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ctxview_core::mask::{HiddenKind, Mask, Privacy};
use ctxview_lesson::{Step, WrittenSteps};
use ctxview_session::{Log, ThreadRef, relatives};
use serde::{Deserialize, Serialize};

use crate::own_files::{UNSTORED_FOLDER, data_file, lock, read_versioned, stable_hash, write_json};
use crate::reference::absolute_ref;
use crate::session_keys::{start_key, text_key};
use crate::system::system;
use crate::{Error, drafts};

const VERSION: u64 = 1;
const MOST_PHRASES: usize = 1000;
const LONGEST_PHRASE: usize = 5000;

#[derive(Default, Serialize, Deserialize)]
struct PhraseFile {
    ctxview_phrases: u64,
    sessions: BTreeMap<String, Vec<String>>,
}

/// A name of a session, and the file that holds its phrases under that name.
struct Key {
    name: String,
    path: PathBuf,
}

/// None if nothing was ever stored under these keys.
fn stored(keys: &[Key]) -> Result<Option<Vec<String>>, Error> {
    let mut all = None;
    for key in keys {
        if let Some(phrases) = read(&key.path)?.sessions.get(&key.name) {
            let all = all.get_or_insert_default();
            phrases.iter().for_each(|phrase| add_once(all, phrase));
        }
    }
    Ok(all)
}

pub fn of(log: &Log) -> Result<Vec<String>, Error> {
    // Finding a session's parent means listing its folder, which most users can be spared.
    let has_none = !system().shares_own_files() && read(&path())?.sessions.is_empty();
    let stored = match has_none {
        true => None,
        false => stored(&keys_of(log))?,
    };
    Ok(stored.unwrap_or_else(|| in_lesson_draft(log)))
}

/// Returns the added phrases that the session does not hold, which may be mistyped.
pub fn change(log: &Log, add: &[String], remove: &[String]) -> Result<Vec<String>, Error> {
    let keys = keys_of(log);
    let added: Vec<_> = add
        .iter()
        .flat_map(|text| between_stand_ins(text))
        .collect();
    let lock = lock(&path())?;
    let mut phrases = stored(&keys)?.unwrap_or_else(|| in_lesson_draft(log));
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
    for Key { name, path } in keys {
        let mut file = read(&path)?;
        file.ctxview_phrases = VERSION;
        file.sessions.insert(name, phrases.clone());
        write_json(&path, &file)?;
    }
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

fn read(path: &Path) -> Result<PhraseFile, Error> {
    Ok(read_versioned(path, "ctxview_phrases", VERSION)?.unwrap_or_default())
}

/// Two keys: the main agent's canonical path, and its first call, which a moved or copied log keeps.
fn keys_of(log: &Log) -> Vec<Key> {
    let root = relatives::root(log);
    let start = match root == log.key() {
        true => start_key(log.thread()).or_else(|| text_key(log)),
        false => log.other_thread(&root).ok().as_ref().and_then(start_key),
    };
    let file = root.path.canonicalize().unwrap_or(root.path);
    let place = ThreadRef::of(file).with_id(root.id.as_deref()).to_string();
    let key = |name: String, folder: &Path| Key {
        path: match system().shares_own_files() {
            true => folder.join(stable_hash(&name)),
            false => path(),
        },
        name,
    };
    // Anybody can guess a path, so it seals nothing.
    let by_place = key(place, UNSTORED_FOLDER.as_ref());
    let by_start = start.map(|start| key(start, &data_file("phrases")));
    [by_place].into_iter().chain(by_start).collect()
}

/// Release 0.1 kept phrases in the draft of a lesson, one to a line.
fn in_lesson_draft(log: &Log) -> Vec<String> {
    let name = format!("lesson {}", absolute_ref(log.reference()));
    let work = drafts::load(&name).map(|it| it.work).unwrap_or_default();
    let lines = work["phrases"].as_str().unwrap_or_default().lines();
    let phrases = lines.map(str::trim).filter(|line| !line.is_empty());
    phrases.map(str::to_owned).collect()
}
