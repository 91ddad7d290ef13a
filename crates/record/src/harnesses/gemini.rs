//! Gemini CLI, which has one variable for each way of signing in.

use super::GEMINI;
use crate::error::Error;
use crate::plan::Plan;
use crate::settings::{self, DotEnv, string};

const WITH_KEY: &str = "GOOGLE_GEMINI_BASE_URL";
const WITH_LOGIN: &str = "CODE_ASSIST_ENDPOINT";
const WITH_VERTEX: &str = "GOOGLE_VERTEX_BASE_URL";

pub fn redirect(plan: &mut Plan) -> Result<(), Error> {
    plan.likely_cause = "Gemini CLI may have no saved way to sign in (choose one with /auth), run in its sandbox, or use Vertex without GOOGLE_VERTEX_BASE_URL";
    let home = settings::folder("GEMINI_CLI_HOME", "").join(".gemini");
    let files = plan.read(DotEnv::nearest(".gemini", &home))?;
    plan.redirect(WITH_KEY, files.variable(WITH_KEY).as_deref(), GEMINI)?;
    let usual = "https://cloudcode-pa.googleapis.com";
    plan.redirect(WITH_LOGIN, files.variable(WITH_LOGIN).as_deref(), usual)?;
    if let Some(found) = files.variable(WITH_VERTEX) {
        plan.redirect(WITH_VERTEX, Some(&found), &found)?;
    }

    let own = [home.join("settings.json"), ".gemini/settings.json".into()];
    let saved = plan.read(settings::merged_json(own))?;
    let is_chosen = string(&saved["security"]["auth"]["selectedType"]).is_some();
    let other_ways = ["GOOGLE_GENAI_USE_GCA", "GOOGLE_GENAI_USE_VERTEXAI"];
    let has_other_way = other_ways
        .iter()
        .any(|it| files.variable(it).as_deref() == Some("true"));
    if !is_chosen && !has_other_way && files.variable("GEMINI_API_KEY").is_some() {
        // With an address set and no saved way to sign in, it would not use its key, and would stop.
        plan.set("GEMINI_CLI_AUTH_OVERRIDE", "gemini-api-key");
    }
    Ok(())
}
