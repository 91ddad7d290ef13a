//! What a task measured: numbers, tables and the method.

use ctxview_core::count::Tokenizer;
use ctxview_core::model::{Family, Tokens};
use ctxview_core::text::SavedText;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// It holds no text of a log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct LabResult {
    /// The columns of the class table.
    pub numbers: Vec<LabNumber>,
    pub tables: Vec<LabTable>,
    /// How the numbers were got, a sentence each.
    pub method: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LabNumber {
    /// The same in every hand-in of the lab, in snake case.
    pub key: SavedText,
    pub label: SavedText,
    pub value: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LabTable {
    pub title: SavedText,
    pub headings: Vec<SavedText>,
    pub rows: Vec<Vec<LabCell>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum LabCell {
    Number(f64),
    Text(String),
}

impl LabResult {
    pub fn append(&mut self, other: Self) {
        self.numbers.extend(other.numbers);
        self.tables.extend(other.tables);
        self.method.extend(other.method);
    }

    /// All that the student may have written or pasted.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        // No `..` here, so that a new text cannot escape masking.
        let Self {
            numbers: _,
            tables,
            method,
        } = self;
        let rows = tables.iter_mut().flat_map(|table| &mut table.rows);
        let cells = rows.flatten().filter_map(|cell| match cell {
            LabCell::Text(text) => Some(text),
            LabCell::Number(_) => None,
        });
        cells.chain(method)
    }
}

impl LabNumber {
    pub fn new(key: impl Into<SavedText>, label: impl Into<SavedText>, value: f64) -> Self {
        Self {
            key: key.into(),
            label: label.into(),
            value,
        }
    }

    pub fn tokens(key: impl Into<SavedText>, label: impl Into<SavedText>, tokens: Tokens) -> Self {
        Self::new(key, label, tokens.0 as f64)
    }
}

impl LabTable {
    pub fn new(
        title: impl Into<SavedText>,
        headings: &[impl Into<SavedText> + Clone],
        rows: impl Iterator<Item = Vec<LabCell>>,
    ) -> Self {
        Self {
            title: title.into(),
            headings: headings.iter().cloned().map(Into::into).collect(),
            rows: rows.collect(),
        }
    }

    /// A line for each row.
    pub fn to_text(&self) -> String {
        let cell = |cell: &LabCell| match cell {
            LabCell::Number(number) => number.to_string(),
            LabCell::Text(text) => text.clone(),
        };
        let headings: Vec<_> = self.headings.iter().map(|it| it.to_string()).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        let lines = [headings].into_iter().chain(rows);
        Vec::from_iter(lines.map(|row| row.join(" · "))).join("\n")
    }
}

impl From<&str> for LabCell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Tokens> for LabCell {
    fn from(tokens: Tokens) -> Self {
        Self::Number(tokens.0 as f64)
    }
}

impl From<usize> for LabCell {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

/// An empty cell for none.
impl<T: Into<LabCell>> From<Option<T>> for LabCell {
    fn from(value: Option<T>) -> Self {
        value.map_or("".into(), Into::into)
    }
}

/// A sentence for a hand-in's method.
pub fn how_counted(family: Family) -> String {
    let calibration = family.calibration();
    let encoding = calibration.encoding.name();
    match calibration.tokenizer {
        Tokenizer::Own => {
            format!("Tokens are estimates, by the model's own tokenizer ({encoding}).")
        }
        Tokenizer::Reconstruction => {
            format!(
                "Tokens are estimates, by a reconstruction of the model's tokenizer ({encoding})."
            )
        }
        Tokenizer::StandIn(factor) => format!("Tokens are estimates: {encoding} × {factor}."),
    }
}
