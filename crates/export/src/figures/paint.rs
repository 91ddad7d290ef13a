//! The window's light palette. Kinds that share a hue differ by pattern.

use ctxview_core::model::Category;
use ctxview_views::Tenant;

pub const INK: &str = "#14171f";
pub const QUIET: &str = "#424859";
pub const LINE: &str = "#c3c8d3";
pub const ALERT: &str = "#992300";
pub const PAPER: &str = "#ffffff";
/// What is not in the log.
pub const HATCH: &str = "url(#remainder)";

const ROWS: &str = "M0 4h12v4H0z";
const COLUMNS: &str = "M4 0h4v12H4z";
const DOTS: &str = "M6 3.6a2.4 2.4 0 1 0 .01 0z";
const STRIPES: &str = "M0 11 11 0h1v1L1 12H0zM0 0h1L0 1zM12 12h-1l1-1z";

/// A name, the ground, and the shape and colour of the marks.
const PATTERNS: [[&str; 4]; 7] = [
    ["tool_definitions", "#827897", ROWS, "#bdb7c9"],
    ["thinking", "#65b0ff", COLUMNS, "#d3e8ff"],
    ["tool_calls", "#65b0ff", DOTS, "#173a66"],
    ["retrieval", "#058e63", COLUMNS, "#8fd0bb"],
    ["reminders", "#c2cfd5", DOTS, "#5c6b73"],
    ["other", "#c2cfd5", COLUMNS, "#7d8c94"],
    ["remainder", PAPER, STRIPES, "#565d70"],
];

pub fn patterns() -> String {
    let pattern = |[name, ground, shape, marks]: [&str; 4]| {
        format!(
            r#"<pattern id="{name}" width="12" height="12" patternUnits="userSpaceOnUse"><path d="M0 0h12v12H0z" fill="{ground}"/><path d="{shape}" fill="{marks}"/></pattern>"#
        )
    };
    PATTERNS.map(pattern).concat()
}

pub fn of(category: Category) -> &'static str {
    match category {
        Category::System => "#827897",
        Category::ToolDefinitions => "url(#tool_definitions)",
        Category::Instructions => "#f08e17",
        Category::Memory => "#8c0262",
        Category::Skills => "#ffe832",
        Category::Environment => "#c2cfd5",
        Category::Reminders => "url(#reminders)",
        Category::Retrieval => "url(#retrieval)",
        Category::User => "#2238d2",
        Category::Assistant => "#65b0ff",
        Category::Thinking => "url(#thinking)",
        Category::ToolCalls => "url(#tool_calls)",
        Category::ToolResults => "#058e63",
        Category::Summary => "#cd3205",
        Category::Other => "url(#other)",
    }
}

pub fn of_tenant(tenant: &Tenant) -> &'static str {
    tenant
        .categories
        .first()
        .map_or(INK, |category| of(*category))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colours_are_the_windows() {
        let window = include_str!("../../../../ui/src/draw/paints.ts");
        for category in Category::ALL {
            let patterned = PATTERNS.iter().find(|pattern| pattern[0] == category.key());
            let colour = patterned.map_or(of(category), |pattern| pattern[1]);
            assert!(
                window.contains(&format!("{}: ['{colour}'", category.key())),
                "{category:?}"
            );
        }
    }
}
