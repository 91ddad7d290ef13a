//! Unsaved work, kept as it is typed so that it survives a crash.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;
use crate::own_files::read_versioned;
use crate::saving::write_atomically;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct DraftFile {
    ctxview_draft: u64,
    name: String,
    work: Value,
}

/// Null if there is none. `name` is any text, such as a tool and a ref.
pub fn load(name: &str) -> Result<Value, Error> {
    load_from(&path_of(name))
}

/// Null discards it. A draft that cannot be understood is left as it is.
pub fn keep(name: &str, work: Value) -> Result<(), Error> {
    keep_at(&path_of(name), name, work)
}

fn load_from(path: &Path) -> Result<Value, Error> {
    let file: Option<DraftFile> = read_versioned(path, "ctxview_draft", VERSION)?;
    Ok(file.map_or(Value::Null, |file| file.work))
}

fn keep_at(path: &Path, name: &str, work: Value) -> Result<(), Error> {
    load_from(path)?;
    let file = DraftFile {
        ctxview_draft: VERSION,
        name: name.to_owned(),
        work,
    };
    write_atomically(path, serde_json::json!(file).to_string().as_bytes())
}

/// The hash is FNV-1a, which no new version of Rust can change.
fn path_of(name: &str) -> PathBuf {
    let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let folder = crate::user_folders::data()
        .unwrap_or_default()
        .join("ctxview/drafts");
    folder.join(format!("{hash:016x}.json"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn version_one_opens_and_a_newer_draft_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("draft.json");
        assert_eq!(load_from(&path).unwrap(), Value::Null);
        std::fs::write(&path, r#"{"ctxview_draft": 1, "name": "a", "work": [1]}"#).unwrap();
        assert_eq!(load_from(&path).unwrap(), json!([1]));
        keep_at(&path, "a", json!([2])).unwrap();
        assert_eq!(load_from(&path).unwrap(), json!([2]));

        std::fs::write(&path, r#"{"ctxview_draft": 2, "pages": []}"#).unwrap();
        let error = keep_at(&path, "a", json!([3])).unwrap_err();
        assert!(error.to_string().contains("update ctxview"));
    }
}
