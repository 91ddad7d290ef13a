//! Finds the blocks that `--without` names, among the profile's groups.

use ctxview_core::Analysis;
use ctxview_core::model::{BlockId, Category};
use ctxview_views::{GroupRow, Grouped, Grouping};

use crate::Failure;

const PREFIXES: [(&str, Grouping); 4] = [
    ("category", Grouping::Kind),
    ("file", Grouping::File),
    ("tool", Grouping::Tool),
    ("server", Grouping::Server),
];

/// A whole name goes before the end of a path. A prefix such as `tool:` says which kind is meant.
pub fn blocks_named(analysis: &Analysis, text: &str) -> Result<Vec<BlockId>, Failure> {
    let prefixed = text
        .split_once(':')
        .filter(|(prefix, _)| PREFIXES.iter().any(|(it, _)| it == prefix));
    let name = prefixed.map_or(text, |(_, name)| name).replace('\\', "/");
    let name = name.trim().trim_start_matches("./");
    let mut groups: Vec<(&str, String, GroupRow)> = Vec::new();
    for (prefix, by) in PREFIXES
        .into_iter()
        .filter(|(it, _)| prefixed.is_none_or(|(prefix, _)| prefix == *it))
    {
        let calls = 0..analysis.thread().calls().len();
        for row in Grouped::within(analysis, by, calls, usize::MAX).rows {
            let key = row
                .category
                .filter(|_| by == Grouping::Kind)
                .map(Category::key);
            groups.push((prefix, key.unwrap_or(&row.name).replace('\\', "/"), row));
        }
    }
    groups.retain(|(.., row)| !row.blocks.is_empty());
    let is_whole = groups.iter().any(|(_, own, _)| own == name);
    groups.retain(|(prefix, own, _)| match is_whole {
        true => own == name,
        false => *prefix == "file" && own.ends_with(&format!("/{name}")),
    });
    match groups.as_slice() {
        [(.., row)] => Ok(row.blocks.clone()),
        [] => Err(Failure::Usage(format!(
            "--without: this log holds no category, file, tool or MCP server named `{text}`. `ctxview profile --json` lists those that it has."
        ))),
        several => {
            let names: Vec<_> = several
                .iter()
                .map(|(prefix, own, _)| format!("{prefix}:{own}"))
                .collect();
            Err(Failure::Usage(format!(
                "--without: `{text}` names several things. Give one of {}.",
                names.join(", ")
            )))
        }
    }
}
