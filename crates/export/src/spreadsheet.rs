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
                let text = text.replace(char::is_control, " ");
                let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
                if is_formula { format!("'{text}") } else { text }
            }
        }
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
}
