//! Skills and commands, which a harness lists at the start and loads when they are used.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use ctxview_core::model::Category;
use serde_json::Value;

use super::finder::{WILDCARDS, matcher, real_path};
use super::loader::{Loader, start_of};
use super::rules::{CHARS_PER_TOKEN, Manual};
use super::settings::Listing;
use crate::{markdown, yaml};

const SKILL_FILE: &str = "SKILL.md";

struct Skill {
    path: PathBuf,
    name: String,
    description: String,
    body: String,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Listed,
    /// Listed after the start, at the time that these words give.
    ListedLater(&'static str),
    /// Never listed, but the user can invoke it.
    Manual,
    /// Never loaded, for the reason that these words give.
    Unused(String),
}

impl Skill {
    fn entry(&self, most_chars: usize) -> String {
        format!(
            "- {}: {}\n",
            self.name,
            start_of(&self.description, most_chars)
        )
    }
}

pub fn load(loader: &mut Loader, subfolders: &[PathBuf]) {
    let rules = &loader.rules.skills;
    let mut skills = Vec::new();
    for (reach, pattern) in rules.places {
        for folder in loader.folders(*reach).iter().rev() {
            skills.extend(find(loader, folder, pattern));
        }
    }
    for path in loader.options.skill_paths.clone() {
        let path = loader.project.join(path);
        let top = loader.repository(loader.project).unwrap_or(loader.project);
        if loader.home.is_none() && !real_path(&path).starts_with(top) {
            continue;
        }
        match path.is_file() {
            true => skills.extend(read(loader, path, None)),
            false => skills.extend(find(loader, &path, "**/SKILL.md")),
        }
    }
    if !rules.lists_duplicates {
        drop_duplicates(loader, &mut skills);
    }
    for folder in subfolders {
        let nested = rules.nested.map(|pattern| find(loader, folder, pattern));
        for mut skill in nested.unwrap_or_default() {
            if skill.state == State::Listed {
                skill.state = State::ListedLater("when a file in its folder is read");
            }
            skills.push(skill);
        }
    }
    let most_chars = most_description_chars(loader, &skills);
    for skill in skills {
        add(loader, &skill, most_chars);
    }
}

fn find(loader: &mut Loader, folder: &Path, pattern: &str) -> Vec<Skill> {
    let fixed_parts = pattern
        .split('/')
        .take_while(|part| !part.contains(WILDCARDS));
    let base = folder.join(fixed_parts.collect::<PathBuf>());
    let mut skills = Vec::new();
    for path in loader.finder.find(folder, pattern) {
        let below = path.strip_prefix(&base).unwrap_or(&path).to_owned();
        let is_hidden = |part: Component| part.as_os_str().to_string_lossy().starts_with('.');
        if !below.components().any(is_hidden) {
            skills.extend(read(loader, path, Some(&below)));
        }
    }
    skills
}

/// `below` is the file's path in its folder of skills or commands.
fn read(loader: &mut Loader, path: PathBuf, below: Option<&Path>) -> Option<Skill> {
    let rules = &loader.rules.skills;
    if !loader.is_new(&path) {
        return None;
    }
    let text = loader.finder.read(&path, rules.needs_utf8)?;
    let text = loader.finder.past_byte_order_mark(&path, &text);
    let (front_matter, body) = markdown::split_front_matter(text).unwrap_or(("", text));
    let fields = markdown::fields(text);
    let field = |name: &str| Some(yaml::text(&fields[name])).filter(|text| !text.is_empty());

    let name = field("name").filter(|_| !rules.named_by_path);
    let name = name.unwrap_or_else(|| name_from_path(&path, below));
    let mut parts: Vec<_> = rules
        .described_by
        .iter()
        .filter_map(|name| field(name))
        .collect();
    if rules.describes_by_body && field("description").is_none() {
        parts.insert(0, markdown::first_paragraph(body).into());
    }
    let listing = listing(loader, &name, &path);
    let most_chars = match listing {
        Listing::NameOnly => Some(0),
        _ => loader.options.most_description_chars,
    };
    let most_chars = most_chars.unwrap_or(rules.most_description_chars);

    let fault = match rules.needs.iter().find(|name| field(name).is_none()) {
        Some(name) => Some(format!("it has no `{name}` in its front matter")),
        None if rules.needs_valid_yaml && yaml::parse(front_matter).is_none() => {
            Some("its front matter is not valid YAML".into())
        }
        None => None,
    };
    let state = if let Some(fault) = fault {
        // Another Markdown file among the skills, such as a README, was not meant as one.
        if !path.ends_with(SKILL_FILE) {
            return None;
        }
        let harness = loader.rules.harness;
        let words = format!("is skipped by {harness}, as {fault}. Correct the front matter.");
        loader.finder.notice(&path, &words);
        State::Unused(fault)
    } else if listing == Listing::Hidden {
        State::Unused("the settings hide it from the model".into())
    } else if is_manual(loader, &path, &fields) {
        State::Manual
    } else if rules.waits_for_paths && path.ends_with(SKILL_FILE) && field("paths").is_some() {
        State::ListedLater("when one of its paths is read")
    } else {
        State::Listed
    };
    Some(Skill {
        description: start_of(&parts.join(" - "), most_chars).into(),
        body: body.into(),
        path,
        name,
        state,
    })
}

/// A skill is named by its folder, and a command by its path, as in `git:commit`.
fn name_from_path(path: &Path, below: Option<&Path>) -> String {
    let name = match (path.ends_with(SKILL_FILE), below) {
        (true, _) => path.parent().and_then(Path::file_name).map(PathBuf::from),
        (false, Some(below)) => Some(below.with_extension("")),
        (false, None) => path.file_stem().map(PathBuf::from),
    };
    let name = name.unwrap_or_default();
    name.to_string_lossy().replace(['/', '\\'], ":")
}

fn listing(loader: &Loader, name: &str, path: &Path) -> Listing {
    let path = real_path(path);
    let mut hidden_paths = loader.options.hidden_skill_paths.iter();
    if hidden_paths.any(|hidden| path.starts_with(real_path(hidden))) {
        return Listing::Hidden;
    }
    let fits = |glob: &str| matcher(glob, true).is_some_and(|glob| glob.is_match(name));
    let last = loader.options.listings.iter().rfind(|(glob, _)| fits(glob));
    last.map_or(Listing::Whole, |(_, listing)| *listing)
}

fn is_manual(loader: &mut Loader, path: &Path, fields: &Value) -> bool {
    match loader.rules.skills.manual {
        Manual::Cannot => false,
        Manual::Field => yaml::flag(&fields["disable-model-invocation"]) == Some(true),
        Manual::PolicyFile => {
            let folder = path.parent().unwrap_or(path);
            let file = loader.finder.file(folder, Path::new("agents/openai.yaml"));
            file.is_some_and(|file| {
                loader.read_settings(&file)["policy"]["allow_implicit_invocation"] == false
            })
        }
    }
}

fn drop_duplicates(loader: &Loader, skills: &mut [Skill]) {
    let mut first_paths: HashMap<String, PathBuf> = HashMap::new();
    for skill in skills {
        if matches!(skill.state, State::Unused(_)) {
            continue;
        }
        let first = first_paths.entry(skill.name.clone());
        let first = first.or_insert_with(|| skill.path.clone());
        if *first != skill.path {
            let why = format!("{} has the same name", loader.short_name(first));
            skill.state = State::Unused(why);
        }
    }
}

/// The length to which descriptions are cut, so that the list fits its share of the window.
fn most_description_chars(loader: &Loader, skills: &[Skill]) -> usize {
    let Some(share) = loader.options.list_share.or(loader.rules.skills.list_share) else {
        return usize::MAX;
    };
    let listed = || skills.iter().filter(|skill| skill.state == State::Listed);
    let names: usize = listed().map(|skill| skill.entry(0).chars().count()).sum();
    let whole_list = (loader.window * CHARS_PER_TOKEN) as f64 * share;
    let mut room = (whole_list as usize).saturating_sub(names);
    let mut lengths: Vec<_> = listed()
        .map(|skill| skill.description.chars().count())
        .collect();
    lengths.sort_unstable();
    for (done, length) in lengths.iter().enumerate() {
        let even_share = room / (lengths.len() - done);
        if *length > even_share {
            return even_share;
        }
        room -= length;
    }
    usize::MAX
}

fn add(loader: &mut Loader, skill: &Skill, most_chars: usize) {
    let body = skill.body.clone();
    let (at_start, later, when) = match &skill.state {
        State::Listed => {
            let listed = match skill.description.chars().count() {
                0 => "its name",
                length if length > most_chars => "its share of a full skill list",
                _ => "its description",
            };
            let when = format!("{listed} at the start, its body when used");
            (skill.entry(most_chars), body, when)
        }
        State::ListedLater(when) => {
            let when = format!("its description {when}, its body when used");
            (String::new(), skill.entry(usize::MAX) + body.as_str(), when)
        }
        State::Manual => (String::new(), body, "when you invoke it".into()),
        State::Unused(why) => (String::new(), String::new(), format!("never: {why}")),
    };
    let name = loader.short_name(&skill.path);
    loader.add(name, Category::Skills, (&at_start, &later), &when);
}
