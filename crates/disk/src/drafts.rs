//! Unsaved work, kept as it is typed so that it survives a crash, a rash click and a second copy of the app.

use std::path::{Path, PathBuf};

use ctxview_lesson::migrate;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::Error;
use crate::own_files::{data_file, lock, read_versioned, stable_hash, write_json};

const VERSION: u64 = 2;
const MOST_SET_ASIDE: usize = 20;

#[derive(Default, Serialize, Deserialize)]
struct DraftFile {
    ctxview_draft: u64,
    name: String,
    work: Value,
    /// Earlier versions that can be brought back, newest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    set_aside: Vec<Value>,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct StoredDraft {
    /// Null if there is none.
    #[ts(type = "unknown")]
    pub work: Value,
    /// How many earlier versions can be brought back.
    pub set_aside: usize,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum DraftChange {
    /// `base` is the stored version that `work` was made from. What another copy of the app has
    /// changed since is merged in; if some of that cannot be, its version is set aside.
    Edit {
        #[ts(type = "unknown")]
        base: Value,
        #[ts(type = "unknown")]
        work: Value,
    },
    /// Sets the stored work aside, and stores this in its place.
    Replace {
        #[ts(type = "unknown")]
        work: Value,
    },
    /// Brings back the newest version that was set aside.
    BringBack {
        /// Whether the stored work is worth setting aside in turn.
        keeps_current: bool,
    },
}

/// `name` is any text, such as a tool and a session's key.
pub fn load(name: &str) -> Result<StoredDraft, Error> {
    Ok(read(&path_of(name))?.into())
}

/// A draft that cannot be understood is left as it is.
pub fn change(name: &str, change: DraftChange) -> Result<StoredDraft, Error> {
    change_at(&path_of(name), name, change)
}

fn read(path: &Path) -> Result<DraftFile, Error> {
    let mut file: DraftFile = read_versioned(path, "ctxview_draft", VERSION)?.unwrap_or_default();
    if file.ctxview_draft < VERSION {
        for work in file.set_aside.iter_mut().chain([&mut file.work]) {
            match file.name.as_str() {
                "answers budget" => migrate_budget_answers(work),
                name if name.starts_with("lesson ") => migrate_lesson_work(work),
                _ => {}
            }
        }
    }
    Ok(file)
}

/// An answer is kept under its question, and one question has other words in version 1.
fn migrate_budget_answers(work: &mut Value) {
    let question = |word| format!("Which {word} was furthest from your guess, and why?");
    if let Some(Value::Object(answers)) = work.get_mut("answers")
        && let Some(answer) = answers.remove(&question("tenant"))
    {
        answers.insert(question("category"), answer);
    }
}

/// The work's `origin` is the lesson that it began from, as JSON. Were its steps left as they are, the
/// app would take the lesson's file for changed, and set the work aside.
fn migrate_lesson_work(work: &mut Value) {
    migrate::drafted_steps(work);
    if let Some(Value::String(origin)) = work.get_mut("origin")
        && let Ok(mut lesson) = serde_json::from_str(origin)
    {
        migrate::drafted_steps(&mut lesson);
        *origin = lesson.to_string();
    }
}

fn change_at(path: &Path, name: &str, change: DraftChange) -> Result<StoredDraft, Error> {
    let _lock = lock(path)?;
    let mut file = DraftFile {
        ctxview_draft: VERSION,
        name: name.to_owned(),
        ..read(path)?
    };
    file.apply(change);
    write_json(path, &file)?;
    Ok(file.into())
}

impl DraftFile {
    fn apply(&mut self, change: DraftChange) {
        match change {
            DraftChange::Edit { work, .. } if self.work.is_null() => self.work = work,
            DraftChange::Edit { base, work } => {
                let merged = merge(&base, &work, &self.work);
                let other = std::mem::replace(&mut self.work, merged.work);
                self.set_aside.extend(merged.has_conflict.then_some(other));
            }
            DraftChange::Replace { work } => {
                let earlier = std::mem::replace(&mut self.work, work);
                let is_worth_keeping = !earlier.is_null() && earlier != self.work;
                self.set_aside.extend(is_worth_keeping.then_some(earlier));
            }
            DraftChange::BringBack { keeps_current } => {
                if let Some(earlier) = self.set_aside.pop() {
                    // The current work goes to the far end, so that repeating this reaches every version.
                    let current = std::mem::replace(&mut self.work, earlier);
                    self.set_aside.splice(..0, keeps_current.then_some(current));
                }
            }
        }
        let excess = self.set_aside.len().saturating_sub(MOST_SET_ASIDE);
        self.set_aside.drain(..excess);
    }
}

impl From<DraftFile> for StoredDraft {
    fn from(file: DraftFile) -> Self {
        Self {
            work: file.work,
            set_aside: file.set_aside.len(),
        }
    }
}

struct Merged {
    work: Value,
    /// Both changed the same field, so `work` lacks one of the other copy's changes.
    has_conflict: bool,
}

/// Joins the changes that two running copies made to one draft. `base` is what `own` was made
/// from. Where both changed a field, `own` wins.
fn merge(base: &Value, own: &Value, other: &Value) -> Merged {
    let mut has_conflict = false;
    let work = merge_field(Some(base), Some(own), Some(other), &mut has_conflict);
    Merged {
        work: work.unwrap_or_default(),
        has_conflict,
    }
}

/// None stands for a field that is absent.
fn merge_field(
    base: Option<&Value>,
    own: Option<&Value>,
    other: Option<&Value>,
    has_conflict: &mut bool,
) -> Option<Value> {
    match (base, own, other) {
        _ if own == base => other.cloned(),
        _ if other == base || other == own => own.cloned(),
        (Some(Value::Object(base)), Some(Value::Object(own)), Some(Value::Object(other))) => {
            let only_in_other = other.keys().filter(|key| !own.contains_key(*key));
            let field = |key: &String| {
                let merged = merge_field(base.get(key), own.get(key), other.get(key), has_conflict);
                Some((key.clone(), merged?))
            };
            let fields: Map<_, _> = own.keys().chain(only_in_other).filter_map(field).collect();
            Some(fields.into())
        }
        // Both added steps or trials.
        (Some(Value::Array(base)), Some(Value::Array(own)), Some(Value::Array(other)))
            if own.starts_with(base) && other.starts_with(base) =>
        {
            Some([own, &other[base.len()..]].concat().into())
        }
        _ => {
            *has_conflict = true;
            own.cloned()
        }
    }
}

fn path_of(name: &str) -> PathBuf {
    data_file("drafts").join(format!("{}.json", stable_hash(name)))
}

#[cfg(test)]
mod tests {
    use ctxview_core::model::BlockId;
    use ctxview_lesson::{Filter, Step};
    use ctxview_views::Panel;
    use serde_json::json;

    use super::*;

    fn edit(base: Value, work: Value) -> DraftChange {
        DraftChange::Edit { base, work }
    }

    #[test]
    fn version_one_opens_and_a_newer_draft_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("draft.json");
        assert_eq!(read(&path).unwrap().work, Value::Null);
        std::fs::write(&path, r#"{"ctxview_draft": 1, "name": "a", "work": [1]}"#).unwrap();
        assert_eq!(read(&path).unwrap().work, json!([1]));
        change_at(&path, "a", edit(json!([1]), json!([2]))).unwrap();
        assert_eq!(read(&path).unwrap().work, json!([2]));

        std::fs::write(&path, r#"{"ctxview_draft": 3, "pages": []}"#).unwrap();
        let error = change_at(&path, "a", edit(json!([2]), json!([3]))).unwrap_err();
        assert!(error.to_string().contains("update ctxview"));
    }

    #[test]
    fn the_steps_of_version_one_are_migrated_once_wherever_they_stand() {
        let old = json!({
            "session": null, "call": 2, "view": "sequence", "lens": "layers", "layer": 2,
            "template": "harmony", "panel": "tenants", "loop": null, "find": [], "budget": null,
            "tab": "lanes", "against": null, "highlight": [3], "select": null,
            "caption": "Look", "detail": null, "question": null, "notes": null,
        });
        let mut new = Step {
            caption: "Look".into(),
            ..Step::default()
        };
        (new.state.call, new.state.highlight) = (2, vec![BlockId(3)]);
        (new.state.filter, new.state.panel) = (Filter::ToolUse, Some(Panel::Categories));
        let work_with = |step: Value| {
            let origin = json!({"title": "Tea", "steps": [step], "calls": 2});
            json!({"steps": [step], "origin": origin.to_string()})
        };
        let (old, new) = (work_with(old), work_with(json!(new)));
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("draft.json");
        let file = json!({"ctxview_draft": 1, "name": "lesson a", "work": old, "set_aside": [old]});
        std::fs::write(&path, file.to_string()).unwrap();

        assert_eq!(read(&path).unwrap().work, new);
        change_at(&path, "lesson a", edit(new.clone(), new.clone())).unwrap();
        let saved = read(&path).unwrap();
        assert_eq!((saved.work, saved.set_aside), (new.clone(), vec![new]));
    }

    #[test]
    fn what_is_replaced_or_loses_a_conflict_can_be_brought_back() {
        let mut file = DraftFile::default();
        file.apply(edit(json!(""), json!("first copy")));
        file.apply(edit(json!(""), json!("second copy")));
        file.apply(DraftChange::Replace { work: json!("") });
        let mut bring_back = |keeps_current| {
            file.apply(DraftChange::BringBack { keeps_current });
            file.work.clone()
        };
        assert_eq!(bring_back(false), "second copy");
        assert_eq!(bring_back(true), "first copy");
        assert_eq!(bring_back(true), "second copy");
    }

    #[test]
    fn changes_to_different_fields_and_additions_to_a_list_all_stay() {
        let base = json!({"name": "", "answers": {"gone": "x"}, "steps": [1]});
        let own = json!({"name": "Seat 4", "answers": {"a": "1"}, "steps": [1, 2]});
        let other = json!({"name": "", "answers": {"gone": "x", "b": "2"}, "steps": [1, 3]});
        let merged = merge(&base, &own, &other);
        let expected =
            json!({"name": "Seat 4", "answers": {"a": "1", "b": "2"}, "steps": [1, 2, 3]});
        assert_eq!((merged.work, merged.has_conflict), (expected, false));
    }

    #[test]
    fn two_changes_to_one_field_are_a_conflict() {
        let merged = merge(&json!({"a": ""}), &json!({"a": "1"}), &json!({"a": "2"}));
        assert_eq!(
            (merged.work, merged.has_conflict),
            (json!({"a": "1"}), true)
        );
    }
}
