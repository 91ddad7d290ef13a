//! The phrases that the user masks in each session. A session shares them with its sub-agents.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::own_files::{data_file, lock, read_versioned, write_json};
use crate::{Error, Session, ThreadRef, drafts, family};

const VERSION: u64 = 1;
const MOST_PHRASES: usize = 1000;
const LONGEST_PHRASE: usize = 5000;

#[derive(Default, Serialize, Deserialize)]
struct PhraseFile {
    ctxview_phrases: u64,
    sessions: BTreeMap<String, Vec<String>>,
}

pub fn of(session: &Session) -> Result<Vec<String>, Error> {
    let mut file = read()?;
    // Finding a session's parent means listing its folder, which most users can be spared.
    let stored = match file.sessions.is_empty() {
        true => None,
        false => file.sessions.remove(&key_of(session)),
    };
    Ok(stored.unwrap_or_else(|| in_lesson_draft(session)))
}

/// Returns the session's phrases as they are afterwards.
pub fn change(session: &Session, add: &[String], remove: &[String]) -> Result<Vec<String>, Error> {
    let path = path();
    let _lock = lock(&path)?;
    let mut file = read()?;
    let stored = file.sessions.entry(key_of(session));
    let phrases = stored.or_insert_with(|| in_lesson_draft(session));
    let is_same = |a: &str, b: &str| a.trim().to_lowercase() == b.trim().to_lowercase();
    phrases.retain(|phrase| !remove.iter().any(|other| is_same(phrase, other)));
    for phrase in add.iter().map(|phrase| phrase.trim()) {
        if phrases.len() == MOST_PHRASES || phrase.chars().count() > LONGEST_PHRASE {
            return Err(Error::TooManyPhrases {
                most: MOST_PHRASES,
                longest: LONGEST_PHRASE,
            });
        }
        if !phrase.is_empty() && !phrases.iter().any(|known| is_same(known, phrase)) {
            phrases.push(phrase.to_owned());
        }
    }
    let phrases = phrases.clone();
    file.ctxview_phrases = VERSION;
    write_json(&path, &file)?;
    Ok(phrases)
}

fn path() -> PathBuf {
    data_file("phrases.json")
}

fn read() -> Result<PhraseFile, Error> {
    Ok(read_versioned(&path(), "ctxview_phrases", VERSION)?.unwrap_or_default())
}

/// The same for every spelling of the session's path, and for all of its agents.
fn key_of(session: &Session) -> String {
    let ThreadRef { path, id } = family::root_of(session);
    let path = path.canonicalize().unwrap_or(path);
    ThreadRef { path, id }.to_string()
}

/// Release 0.1 kept phrases in the draft of a lesson, one to a line.
fn in_lesson_draft(session: &Session) -> Vec<String> {
    let name = format!("lesson {}", session.reference().absolute());
    let work = drafts::load(&name).map(|it| it.work).unwrap_or_default();
    let lines = work["phrases"].as_str().unwrap_or_default().lines();
    let phrases = lines.map(str::trim).filter(|line| !line.is_empty());
    phrases.map(str::to_owned).collect()
}
