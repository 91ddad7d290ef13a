//! Measures how many words masking hides in the bundled lessons, and in the sessions under a folder.
//! It fails at 1%, although that counts the words that are rightly hidden too.
//!
//! usage: check_masking [FOLDER]

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use ctxview_core::mask::Privacy;
use ctxview_core::model_table::ModelTable;
use ctxview_disk::{Library, open_log, parse_ref};
use ctxview_lesson::bundled;
use ctxview_session::Session;

const MOST_PERCENT: f64 = 1.0;

fn main() -> Result<(), Box<dyn Error>> {
    let bundled = bundled::all().into_iter().map(|lesson| lesson.reference);
    check("The bundled lessons", bundled.collect())?;
    if let Some(folder) = std::env::args_os().nth(1) {
        let mut library = Library::default();
        library.scan(&[PathBuf::from(folder)]);
        let sessions = library.listing().sessions.into_iter();
        check("The folder", sessions.map(|it| it.reference).collect())?;
    }
    Ok(())
}

fn check(name: &str, references: Vec<String>) -> Result<(), Box<dyn Error>> {
    let models = Arc::new(ModelTable::bundled());
    let (mut all, mut hidden) = (0, 0);
    for reference in &references {
        let session = Session::new(open_log(&parse_ref(reference))?, models.clone(), None);
        let mask = session.mask(Privacy::Masked)?;
        for block in session.thread().blocks() {
            all += count_words(&block.text);
            let spans = mask.spans(&block.text).into_iter();
            hidden += spans
                .map(|span| count_words(&block.text[span.range]))
                .sum::<usize>();
        }
    }
    let percent = 100.0 * hidden as f64 / all as f64;
    println!("{name}: {hidden} of {all} words are hidden, or {percent:.2}%.");
    match percent < MOST_PERCENT {
        true => Ok(()),
        false => Err(format!("masking must hide under {MOST_PERCENT}% of the words").into()),
    }
}

fn count_words(text: &str) -> usize {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).count()
}
