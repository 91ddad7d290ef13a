//! An export's review, as the terminal shows it.

use std::io;

use ctxview_core::text::excerpt;
use ctxview_export::review::{ListedText, Review, ReviewSummary};
use serde_json::{Value, json};

use crate::output::{Output, warn};

const LONGEST_TEXT: usize = 70;

/// It quotes nothing, since a build's log may keep it.
pub fn summarise(summary: &ReviewSummary) {
    warn(&format!(
        "the file holds the session's words. Texts hidden: {}. Suspects left readable: {}. Add --review to read them all before you share it.",
        summary.hidden_count, summary.suspect_count
    ));
}

pub fn to_json(review: &Review) -> Value {
    let passages = review.passages.iter();
    let mut body = json!(review.summary);
    body["passages"] = passages
        .map(|it| json!({"heading": it.heading, "text": it.text}))
        .collect();
    body
}

/// The lists come last, where the terminal leaves them in view.
pub fn print(review: &Review, output: &mut Output) -> io::Result<()> {
    for passage in &review.passages {
        output.line(&format!("── {}\n{}\n", passage.heading, passage.text))?;
    }
    let summary = &review.summary;
    let hidden = summary.hidden.iter().map(row);
    output.line(&heading(
        "Hidden",
        summary.hidden.len(),
        summary.hidden_count,
    ))?;
    if summary.hidden_count > 0 {
        output.table(&["Text", "Shown as", ">Places"], hidden)?;
    }
    let suspects = summary.suspects.iter().map(row);
    output.line("")?;
    output.line(&heading(
        "Suspects left readable",
        summary.suspects.len(),
        summary.suspect_count,
    ))?;
    if summary.suspect_count > 0 {
        output.table(&["Text", "May be", ">Places"], suspects)?;
        output.line("\nTo hide one, add --mask 'TEXT'.")?;
    }
    Ok(())
}

fn heading(name: &str, listed: usize, count: usize) -> String {
    match listed < count {
        true => format!("══ {name}: {count}, of which the first {listed} follow"),
        false => format!("══ {name}: {count}"),
    }
}

fn row<Kind>(listed: &ListedText<Kind>) -> Vec<String> {
    vec![
        excerpt(&listed.text, LONGEST_TEXT),
        listed.label.to_owned(),
        listed.places.to_string(),
    ]
}
