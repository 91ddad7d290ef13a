//! The built UI. The window embeds `ui/dist`, which building this crate fills.

/// The window's own script. It plays a page's data where it finds any.
pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/page.js"));
/// With its fonts inside.
pub const STYLE: &str = include_str!(concat!(env!("OUT_DIR"), "/page.css"));

/// Inter, regular and bold, in the form that resvg reads.
pub const FONTS: [&[u8]; 2] = [
    include_bytes!(concat!(env!("OUT_DIR"), "/regular.ttf")),
    include_bytes!(concat!(env!("OUT_DIR"), "/bold.ttf")),
];
