//! CSV that a spreadsheet cannot mistake for formulas.

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    Text(String),
}

impl Cell {
    fn field(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => {
                // Where a spreadsheet splits on semicolons, each part starts a cell of its own.
                let text = text.replace(char::is_control, " ");
                let parts: Vec<_> = text.split(';').map(without_formula).collect();
                parts.join(";")
            }
        }
    }
}

/// A spreadsheet may drop the spaces and quotes before a formula.
fn without_formula(text: &str) -> String {
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    match start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        true => format!("'{text}"),
        false => text.to_owned(),
    }
}

/// All rows have the length of the first.
pub fn csv(rows: impl IntoIterator<Item = Vec<Cell>>) -> Result<Vec<u8>, csv::Error> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(Cell::field))?;
    }
    writer
        .into_inner()
        .map_err(|error| error.into_error().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_starts_a_formula_and_numbers_stay_numbers() {
        let text = |text: &str| Cell::Text(text.into());
        let row = vec![
            text("=1+1"),
            text("\t@x,y"),
            Cell::Number(-3.0),
            text("a\u{1b}b"),
        ];
        assert_eq!(csv([row]).unwrap(), b"'=1+1,\"' @x,y\",-3,a b\n");
    }

    #[test]
    fn no_part_after_a_semicolon_starts_a_formula() {
        let row = vec![Cell::Text("ok;=1+1; \"@x;y".into())];
        assert_eq!(csv([row]).unwrap(), b"\"ok;'=1+1;' \"\"@x;y\"\n");
    }
}
