//! Tables as an xlsx file. Its cells have types, so no language's separators or formulas apply to a text.

use ctxview_disk::WORKBOOK_AUTHOR;
use ctxview_export::spreadsheet::Cell;
use rust_xlsxwriter::{DocProperties, Format, Workbook, XlsxError};

/// A cell holds 32,767 UTF-16 units, and a character takes up to two.
const LONGEST_TEXT: usize = 16_000;
const MOST_COLUMNS: u16 = 16_384;
const WIDEST_COLUMN_PIXELS: u32 = 300;

/// Each sheet has its name and its rows, of which the first holds the headings.
pub fn of(sheets: [(&str, Vec<Vec<Cell>>); 2]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    workbook.set_properties(&DocProperties::new().set_author(WORKBOOK_AUTHOR));
    // A cell that is formatted as text stays text when someone edits it.
    let text_format = Format::new().set_num_format("@");
    let heading_format = text_format.clone().set_bold().set_text_wrap();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(name)?;
        for (row, cells) in (0..).zip(rows) {
            let format = if row == 0 {
                &heading_format
            } else {
                &text_format
            };
            for (column, cell) in (0..MOST_COLUMNS).zip(cells) {
                match cell {
                    Cell::Number(number) => _ = sheet.write_number(row, column, number)?,
                    Cell::Text(text) if text.is_empty() => {}
                    Cell::Text(text) => {
                        let text: String = text.chars().take(LONGEST_TEXT).collect();
                        sheet.write_string_with_format(row, column, text, format)?;
                    }
                }
            }
        }
        sheet
            .set_freeze_panes(1, 1)?
            .set_autofit_max_width(WIDEST_COLUMN_PIXELS)
            .autofit();
    }
    workbook.save_to_buffer()
}
