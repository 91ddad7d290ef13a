use serde::Serialize;
use ts_rs::TS;

const PAGE_LINES: usize = 1000;

/// A page of the text of a file that is about to leave the machine.
#[derive(Debug, PartialEq, Serialize, TS)]
pub struct Preview {
    /// Of the whole file.
    pub bytes: usize,
    /// How many lines hold the phrase, or how many there are.
    pub lines: usize,
    pub pages: usize,
    pub text: String,
}

impl Preview {
    /// Unless `phrase` is blank, only the lines that hold it. `page` counts from 0.
    pub fn of(text: &str, phrase: &str, page: usize) -> Self {
        let phrase = phrase.trim().to_lowercase();
        let holds_it = |line: &&str| phrase.is_empty() || line.to_lowercase().contains(&phrase);
        let lines: Vec<_> = text.lines().filter(holds_it).collect();
        Self {
            bytes: text.len(),
            lines: lines.len(),
            pages: lines.len().div_ceil(PAGE_LINES),
            text: lines
                .chunks(PAGE_LINES)
                .nth(page)
                .unwrap_or_default()
                .join("\n"),
        }
    }
}
