//! The version that every file of ctxview's own carries.

use serde_json::Value;

/// Fails, with the cause and the remedy, if `field` holds a version above `known`.
/// To be called before the rest is parsed, since a newer file may be of any shape.
pub fn refuse_newer(file: &Value, field: &str, known: u64) -> Result<(), String> {
    match file[field].as_u64() {
        Some(version) if version > known => Err(format!(
            "a newer ctxview wrote it, as version {version}; update ctxview"
        )),
        _ => Ok(()),
    }
}
