use crate::Format;

pub const FORMAT: Format = Format {
    name: "claude-code-bodies",
    description: "",
    recognises: |_| false,
    reader: |_| unreachable!(),
    skimmer: None,
    tables: None,
    usual_places: |_| Vec::new(),
};
