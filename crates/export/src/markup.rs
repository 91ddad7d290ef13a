//! Text in HTML and SVG.

use ctxview_core::model::Tokens;

/// It stays text, between tags and in a quoted attribute.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            // XML has no way to write these.
            '\u{fffe}' | '\u{ffff}' => safe.push(' '),
            _ if character.is_control() => safe.push(' '),
            _ => safe.push(character),
        }
    }
    safe
}

/// One of our own counts.
pub fn estimate(tokens: Tokens) -> String {
    format!("≈{tokens}")
}

pub fn total(tokens: Tokens, reported: bool) -> String {
    if reported {
        tokens.to_string()
    } else {
        estimate(tokens)
    }
}

pub fn share(part: Tokens, whole: Tokens) -> String {
    match 100.0 * part.0 as f64 / whole.0.max(1) as f64 {
        percent if percent > 0.0 && percent < 0.05 => "<0.1%".into(),
        percent => format!("{percent:.1}%"),
    }
}
