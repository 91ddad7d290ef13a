//! A project folder's instruction, memory and skill files, as they are today.

use std::path::{Path, PathBuf};

use ctxview_core::model::{Category, Family, Tokens};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::finder::Finder;
use super::harnesses::ALL;
use super::loader::{Loader, MeasuredFile};
use super::policy::{Policy, TOTAL};
use super::rules::Rules;
use super::{instructions, memory, skills};
use crate::result::how_counted;

const TENANTS: [Category; 3] = [Category::Instructions, Category::Memory, Category::Skills];

#[derive(Clone, Debug, Deserialize, TS)]
pub struct FolderQuery {
    pub folder: PathBuf,
    /// Null for the harness whose files the folder has.
    pub harness: Option<String>,
    /// Null for the harness's usual models.
    pub model: Option<String>,
    /// Whether the user's own files count, and those above the repository.
    pub personal: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct MeasuredFolder {
    pub harness: String,
    /// A note that these are today's files, and on how they were counted.
    pub label: String,
    /// In the order in which they are loaded.
    pub files: Vec<MeasuredFile>,
    pub problems: Vec<String>,
    /// Whether every file could be read, so that the totals hold in spite of any problems.
    #[serde(default)]
    pub all_read: bool,
}

/// What a tenant's files put into every call, against its limit.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FolderCheck {
    pub tenant: &'static str,
    pub tokens: Tokens,
    pub limit: Option<Tokens>,
    pub exceeded: bool,
}

pub fn harnesses() -> Vec<&'static str> {
    ALL.iter().map(|rules| rules.harness).collect()
}

impl FolderQuery {
    pub fn measure(&self) -> Result<MeasuredFolder, String> {
        let project = ctxview_disk::user_folders::expand(&self.folder)
            .canonicalize()
            .ok()
            .filter(|folder| folder.is_dir());
        let project = project.ok_or_else(|| {
            format!(
                "{} is not a folder. Name the project's folder.",
                self.folder.display()
            )
        })?;
        let rules = self.rules(&project);
        let model = self.model.as_deref();
        let family = model.map_or(rules.family, |model| Family::of(Some(model)));
        let window = model.and_then(window_of).unwrap_or(rules.usual_window);
        let mut loader = Loader::new(rules, &project, self.personal, family, window);
        let subfolders = loader.finder.subfolders(&project);
        instructions::load(&mut loader, &subfolders);
        memory::load(&mut loader);
        skills::load(&mut loader, &subfolders);
        Ok(MeasuredFolder {
            harness: rules.harness.into(),
            label: format!(
                "Today's files, by the loading rules of {}; a past session may have had others. {}",
                rules.harness,
                how_counted(family)
            ),
            files: loader.files,
            all_read: loader.finder.all_read(),
            problems: loader.finder.into_problems(),
        })
    }

    /// A sign in the wrong letter case counts last, so that the harness's rules name the mistake.
    fn rules(&self, project: &Path) -> &'static Rules {
        let with_sign = |is_there: &mut dyn FnMut(&str) -> bool| {
            ALL.iter()
                .find(|rules| rules.signs.iter().any(|sign| is_there(sign)))
        };
        let mut finder = Finder::default();
        let rules = match &self.harness {
            Some(name) => ALL.iter().find(|rules| rules.harness == name),
            None => with_sign(&mut |sign| project.join(sign).exists()).or_else(|| {
                with_sign(&mut |sign| !finder.spellings(project, Path::new(sign)).is_empty())
            }),
        };
        rules.unwrap_or(&ALL[0])
    }
}

fn window_of(model: &str) -> Option<usize> {
    let (table, _) = ctxview_disk::model_table();
    table.find(model)?.window.0.try_into().ok()
}

impl MeasuredFolder {
    /// Totals that leave out an unread file would be wrong. A draft of version 1 lacks `all_read`.
    pub fn has_totals(&self) -> bool {
        self.all_read || self.problems.is_empty()
    }

    /// For the three tenants that files fill, and then their total.
    pub fn checks(&self, policy: &Policy) -> Vec<FolderCheck> {
        let check = |tenant: &'static str, categories: &[Category]| {
            let files = self
                .files
                .iter()
                .filter(|file| categories.contains(&file.category));
            let (tokens, limit) = (
                files.map(|file| file.at_start).sum(),
                policy.limits.get(tenant).copied(),
            );
            FolderCheck {
                tenant,
                tokens,
                limit,
                exceeded: limit.is_some_and(|limit| tokens > limit),
            }
        };
        let each = TENANTS.map(|category| check(category.key(), &[category]));
        each.into_iter().chain([check(TOTAL, &TENANTS)]).collect()
    }
}
