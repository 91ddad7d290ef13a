//! Sorts a class's files by who sent them, and keeps each student's last hand-in for each assignment.

use std::collections::{BTreeMap, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::intake::{Content, GradedHandIn, Received};
use super::platform::{Sender, without_copy_number};

/// All files of one student, or one file of nobody's.
#[derive(Default)]
pub struct Person {
    pub sender: Option<Sender>,
    /// In the order of their names, without the hand-ins that a later one replaces.
    pub files: Vec<Received>,
    /// Those earlier versions, each with its assignment. Mere copies are not among them.
    pub replaced: Vec<(String, String)>,
}

impl Received {
    pub fn hand_in(&self) -> Option<&GradedHandIn> {
        match &self.content {
            Ok(Content::HandIn(graded)) => Some(graded),
            _ => None,
        }
    }

    pub fn typed_name(&self) -> Option<&str> {
        let name = self.hand_in()?.hand_in.student.trim();
        Some(name).filter(|name| !name.is_empty())
    }

    /// What the file's marks are kept under. It is the same in every download.
    pub fn owner(&self) -> String {
        match (Sender::of(&self.file), self.typed_name()) {
            (Some(sender), _) => format!("id {} {}", sender.id, plain(&sender.name)),
            (None, Some(name)) => by_name(name),
            (None, None) => format!("file {}", without_copy_number(&self.file).0),
        }
    }
}

/// Letter case, spacing and the spelling of accents do not tell two students apart.
pub fn plain(name: &str) -> String {
    let words: Vec<_> = name.split_whitespace().collect();
    words.join(" ").to_lowercase().nfc().collect()
}

fn by_name(name: &str) -> String {
    format!("name {}", plain(name))
}

/// The platform's word goes before a typed name, so nobody can hand in as another.
pub fn sort(files: Vec<Received>) -> Vec<Person> {
    let senders: Vec<_> = files.iter().map(|it| Sender::of(&it.file)).collect();
    // Moodle gives a student a new id for each assignment, so an id counts only between namesakes.
    let mut ids = HashMap::<_, HashSet<_>>::new();
    for Sender {
        name, id, download, ..
    } in senders.iter().flatten()
    {
        ids.entry((plain(name), download)).or_default().insert(id);
    }
    let namesakes = ids.into_iter().filter(|(_, ids)| ids.len() > 1);
    let namesakes: HashSet<_> = namesakes.map(|((name, _), _)| name).collect();
    let key_of = |file: &Received, sender: &Option<Sender>| match sender {
        Some(sender) if !namesakes.contains(&plain(&sender.name)) => by_name(&sender.name),
        _ => file.owner(),
    };
    // A file that came by another way joins the one student who typed the same name.
    let mut by_typed_name = HashMap::<_, HashSet<_>>::new();
    for (file, sender) in files.iter().zip(&senders).filter(|(_, it)| it.is_some()) {
        if let Some(name) = file.typed_name() {
            by_typed_name
                .entry(by_name(name))
                .or_default()
                .insert(key_of(file, sender));
        }
    }
    let mut people = BTreeMap::<String, Person>::new();
    for (file, sender) in files.into_iter().zip(&senders) {
        let key = key_of(&file, sender);
        let known = by_typed_name
            .get(&key)
            .filter(|keys| sender.is_none() && keys.len() == 1);
        let key = known
            .and_then(|keys| keys.iter().next().cloned())
            .unwrap_or(key);
        let person = people.entry(key).or_default();
        person.sender = person.sender.take().or(sender.clone());
        person.files.push(file);
    }
    people
        .into_values()
        .map(Person::with_last_versions)
        .collect()
}

impl Person {
    fn with_last_versions(mut self) -> Self {
        let age = |file: &Received| {
            let saved = file.hand_in().map(|it| it.hand_in.saved);
            (saved, file.modified, without_copy_number(&file.file).1)
        };
        // Of versions of one age, the first by name comes last and stands.
        self.files.reverse();
        self.files.sort_by_key(age);
        let hand_ins = self.files.iter().filter_map(Received::hand_in);
        let last: HashMap<_, _> = hand_ins
            .map(|it| (it.hand_in.lab.clone(), it.hash.clone()))
            .collect();
        // Of equal copies the first by name stands, whenever each was downloaded.
        self.files.sort_by(|a, b| a.file.cmp(&b.file));
        let mut kept = HashSet::new();
        self.files.retain(|file| {
            let Some(GradedHandIn { hand_in, hash, .. }) = file.hand_in() else {
                return true;
            };
            if last[&hand_in.lab] != *hash {
                self.replaced.push((hand_in.lab.clone(), file.file.clone()));
                return false;
            }
            kept.insert(hand_in.lab.clone())
        });
        self
    }

    /// As typed or, where a hand-in has none, as the platform has it.
    pub fn name(&self) -> &str {
        let typed = self.files.iter().find_map(Received::typed_name);
        typed
            .or(self.sender.as_ref().map(|it| &*it.name))
            .unwrap_or_default()
    }
}
