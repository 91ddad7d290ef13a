//! One HTML file that plays a session with the app's own UI. It is made from a frozen lesson, so no
//! unmasked word can reach it.

mod content;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use ctxview_core::model::Tokens;
use ctxview_lesson::Frozen;
use ctxview_session::{Failure, Log, Session, request};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

pub use self::content::{PageAnswers, PageContent};
use crate::markup::escaped;
use crate::{Assets, Error};

/// `budget` is offered beside the usual ones.
pub fn render(
    frozen: Frozen,
    original: &Session,
    budget: Option<Tokens>,
    assets: &Assets,
) -> Result<String, Error> {
    let log = Log::in_memory("The lesson", frozen.reading).map_err(Failure::from)?;
    let title = escaped(log.thread().title.as_deref().unwrap_or_default());
    let threads = log.threads().into_iter();
    let ids: Vec<_> = threads.map(|(id, _)| id.map(str::to_owned)).collect();
    let mut session = Session::new(log, original.analysis().models().clone(), None);
    // Sizes in bytes hold no words, and masking would change them.
    let measured = original.thread().lesson.is_none().then_some(original);
    let (mut contents, mut views) = (Vec::new(), Vec::new());
    for thread in ids {
        let measured = measured.filter(|_| thread.is_none());
        session.ask(request::TurnTo { thread })?;
        let mut content = PageContent::of(&mut session, budget)?;
        // The list of sessions is the same in each, and stands in the first alone.
        if !contents.is_empty() {
            content.update.sessions.clear();
        }
        views.push(PageAnswers::of(&mut session, &content, measured)?);
        contents.push(content);
    }

    // The words stay legible, so that anyone can check what the file holds.
    let contents = serde_json::to_string(&contents)
        .map_err(Error::encoding)?
        .replace('<', "\\u003c");
    let views =
        packed(&serde_json::to_vec(&views).map_err(Error::encoding)?).map_err(Error::encoding)?;
    let (script, style) = (assets.script, assets.style);
    let hash = BASE64_STANDARD.encode(Sha256::digest(script));
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{hash}'; style-src 'unsafe-inline'; font-src data:; img-src data:; base-uri 'none'; form-action 'none'">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<noscript>This page plays a session with JavaScript. Allow it, and load the page again.</noscript>
<script id="page-content" type="application/json">{contents}</script>
<script id="page-views" type="application/gzip">{views}</script>
<script type="module">{script}</script>
</body>
</html>
"#
    ))
}

fn packed(bytes: &[u8]) -> std::io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
}
