//! pi. It ignores the usual variables and has many providers, so an extension redirects the one in use.

use serde_json::json;

use crate::error::Error;
use crate::plan::Plan;
use crate::routes::ADDED_PREFIX;

const EXTENSION: &str = include_str!("pi-extension.mjs");

pub fn redirect(plan: &mut Plan) -> Result<(), Error> {
    plan.likely_cause = "pi may use a provider that cannot be redirected: Bedrock, Vertex, GitHub Copilot, or `openai` with a ChatGPT sign-in";
    plan.routes.refuses_sockets = true;
    let folder = plan.private_folder()?;
    let places = json!({
        "address": format!("{}/{ADDED_PREFIX}", plan.routes.base()),
        "file": folder.join(ADDED_PREFIX).to_string_lossy(),
    });
    plan.routes.added_in = Some(folder);
    let file = plan.private_file(
        "ctxview.js",
        &format!("const PLACES = {places};\n{EXTENSION}"),
    )?;
    plan.arguments.splice(..0, ["-e".into(), file.into()]);
    let note = "Behind a proxy, pi always sends the whole history, where some providers would get only what is new. The model receives the same.";
    plan.notes.push(note.into());
    Ok(())
}
