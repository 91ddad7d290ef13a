//! A limit for each tenant. `docs/file-formats.md` describes the file.

use std::collections::BTreeMap;
use std::path::Path;

use ctxview_core::mask::MaskedText;
use ctxview_core::model::Tokens;
use ctxview_core::version::refuse_newer;
use ctxview_views::Tenant;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::read_text;

const VERSION: u64 = 1;
/// The key of the limit on all tenants together.
pub const TOTAL: &str = "total";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Policy {
    /// By a tenant's key, or `total`.
    pub limits: BTreeMap<String, Tokens>,
}

impl Policy {
    /// What `ctxview budget` looks for in the folder.
    pub const FILE_NAME: &str = "ctxview-policy.json";

    pub fn read(path: &Path) -> Result<Self, String> {
        Self::parse(&read_text(path)?).map_err(|fault| format!("{}: {fault}.", path.display()))
    }

    pub fn to_json(&self) -> String {
        format!(
            "{:#}\n",
            json!({"ctxview_policy": VERSION, "limits": self.limits})
        )
    }

    pub fn check_key(key: &str) -> Result<(), String> {
        let keys: Vec<_> = Tenant::ALL
            .iter()
            .map(Tenant::key)
            .chain([TOTAL.into()])
            .collect();
        match keys.iter().any(|known| known == key) {
            true => Ok(()),
            false => Err(format!(
                "`{key}` is no category; use one of {}",
                MaskedText::join(keys, ", ")
            )),
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let damaged = |cause: String| {
            format!(
                r#"it is no policy ({cause}); write one such as {{"ctxview_policy": 1, "limits": {{"instructions": 2000}}}}"#
            )
        };
        let value: Value =
            serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        refuse_newer(&value, "ctxview_policy", VERSION)?;
        let policy: Self =
            serde_path_to_error::deserialize(value).map_err(|error| damaged(error.to_string()))?;
        policy
            .limits
            .keys()
            .try_for_each(|key| Self::check_key(key))?;
        Ok(policy)
    }
}
