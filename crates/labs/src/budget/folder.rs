//! A project folder's instruction, memory and skill files, as they are today.

use std::path::PathBuf;

use ctxview_core::model::{Category, Family, Tokens};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::loader::Loader;
use super::policy::{Policy, TOTAL};
use super::rules::{self, Rules};
use crate::hand_in::how_counted;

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
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct MeasuredFile {
    pub path: String,
    pub category: Category,
    /// What every call carries of the file.
    pub at_start: Tokens,
    /// What the harness may load later.
    pub later: Tokens,
    pub when: String,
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
    rules::ALL.iter().map(|rules| rules.harness).collect()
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
        let is_meant = |rules: &&Rules| match &self.harness {
            Some(name) => rules.harness == name,
            None => rules.signs.iter().any(|name| project.join(name).exists()),
        };
        let rules = rules::ALL.iter().find(is_meant).unwrap_or(&rules::ALL[0]);
        let home = ctxview_disk::user_folders::home()
            .filter(|_| self.personal)
            .map(|home| home.canonicalize().unwrap_or(home));
        let mut loader = Loader {
            rules,
            family: self
                .model
                .as_deref()
                .map_or(rules.family, |model| Family::of(Some(model))),
            project: &project,
            home: home.as_deref(),
            files: Vec::new(),
            problems: Vec::new(),
            seen: Default::default(),
        };
        loader.load_all();
        Ok(MeasuredFolder {
            harness: rules.harness.into(),
            label: format!(
                "Today's files, by the loading rules of {}; a past session may have had others. {}",
                rules.harness,
                how_counted(loader.family)
            ),
            files: loader.files,
            problems: loader.problems,
        })
    }
}

impl MeasuredFolder {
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
