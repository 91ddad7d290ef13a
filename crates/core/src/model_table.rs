//! The dated table of models' windows and prices, and the user's additions to it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::Tokens;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelFacts {
    pub window: Tokens,
    pub max_input: Option<Tokens>,
    pub max_output: Option<Tokens>,
    pub price: Option<Price>,
    #[serde(skip)]
    pub(crate) declared: bool,
}

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: Option<f64>,
    pub output: Option<f64>,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ModelTable {
    #[serde(default)]
    pub date: String,
    models: BTreeMap<String, ModelFacts>,
}

impl ModelTable {
    pub fn bundled() -> Self {
        serde_json::from_str(include_str!("../data/models.json"))
            .expect("the bundled table is tested")
    }

    /// Lays the user's own table, which has the same form, over this one.
    pub fn override_with(&mut self, json: &str) -> serde_json::Result<()> {
        for (model, facts) in serde_json::from_str::<Self>(json)?.models {
            let facts = ModelFacts {
                declared: true,
                ..facts
            };
            self.models.insert(model.to_ascii_lowercase(), facts);
        }
        Ok(())
    }

    /// Finds a model whatever its provider prefix or date.
    pub fn find(&self, model: &str) -> Option<&ModelFacts> {
        let full = model.to_ascii_lowercase();
        let name = full.rsplit('/').next().unwrap_or_default();
        let name = name.find("claude").map_or(name, |start| &name[start..]);
        let name = name.split(['@', '[', ':']).next().unwrap_or_default();
        let undated = without_date(name.trim_end_matches("-v1").trim_end_matches("-latest"));
        let spellings = [
            &full,
            name,
            undated,
            &undated.replace('.', "-"),
            &format!("{undated}-0"),
        ];
        let matches = spellings
            .into_iter()
            .filter_map(|spelling| self.models.get(spelling));
        matches.min_by_key(|facts| !facts.declared)
    }

    /// A name that gets the same facts as `model` and has only words of the bundled table.
    pub fn public_name(&self, model: &str) -> Option<String> {
        let Some(facts) = self.find(model) else {
            let name = model.rsplit('/').next()?.to_ascii_lowercase();
            return self
                .predecessor(model)
                .map(|_| without_date(&name).to_owned());
        };
        let mut entries = self.models.iter();
        let (name, _) = entries.find(|(_, other)| std::ptr::eq(*other, facts))?;
        (!facts.declared).then(|| name.clone())
    }

    /// For a model that is newer than the table: the latest earlier version of the same line.
    pub fn predecessor(&self, model: &str) -> Option<&ModelFacts> {
        let name = model.to_ascii_lowercase();
        let (line, version) = line_and_version(without_date(name.rsplit('/').next()?));
        let relatives = self.models.iter().filter(|(_, facts)| !facts.declared);
        let relatives = relatives.map(|(name, facts)| (line_and_version(name), facts));
        let earlier =
            relatives.filter(|((other, earlier), _)| *other == line && *earlier < version);
        earlier.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, facts)| facts)
    }
}

/// `claude-opus-5-5` as its words and its numbers.
fn line_and_version(name: &str) -> (Vec<&str>, Vec<u32>) {
    let parts = || name.split(['-', '.']);
    let words = parts().filter(|part| part.parse::<u32>().is_err());
    (
        words.collect(),
        parts().filter_map(|part| part.parse().ok()).collect(),
    )
}

fn without_date(name: &str) -> &str {
    let is_date = |suffix: &str| suffix.chars().all(|c| c == '-' || c.is_ascii_digit());
    let dated = name.rsplit_once("-202").filter(|(_, rest)| is_date(rest));
    dated.map_or(name, |(undated, _)| undated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_found_under_its_many_spellings() {
        let table = ModelTable::bundled();
        for model in [
            "claude-haiku-4-5-20251001",
            "anthropic/claude-haiku-4.5",
            "us.anthropic.claude-haiku-4-5-20251001-v1:0",
            "claude-sonnet-4-20250514",
        ] {
            assert_eq!(
                table.find(model).unwrap().window,
                Tokens(200_000),
                "{model}"
            );
        }
        assert_eq!(table.find("claude-haiku-4-9"), None);
    }

    #[test]
    fn a_model_newer_than_the_table_has_a_predecessor() {
        let table = ModelTable::bundled();
        assert_eq!(
            table.predecessor("claude-haiku-4-9"),
            table.find("claude-haiku-4-5")
        );
        assert_eq!(table.predecessor("home-made-2"), None);
    }
}
