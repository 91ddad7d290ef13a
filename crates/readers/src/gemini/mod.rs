use crate::Format;

pub const FORMAT: Format = Format {
    name: "gemini-cli",
    description: "",
    recognises: |_| false,
    reader: |_| unreachable!(),
    skimmer: None,
    tables: None,
    usual_places: |_| Vec::new(),
};
