//! Splits each line of a figure that needs several fonts into one `<text>` for each.
//!
//! resvg mixes fonts within a line wrongly once one of them has a ligature, such as `->` or a flag.

use std::collections::HashMap;

use crate::markup::escaped;

/// The zero-width joiner and the variation selectors belong to the emoji before them.
const JOINERS: [char; 3] = ['\u{200d}', '\u{fe0e}', '\u{fe0f}'];
/// A space by itself has no shape to measure. This is its width, in ems.
const SPACE_WIDTH: f64 = 0.28;

/// The font family for each character that the bundled font lacks.
pub type Families<'a> = HashMap<char, &'a str>;

#[derive(Debug, PartialEq)]
struct Run<'a> {
    /// None for the bundled font.
    family: Option<&'a str>,
    text: String,
}

/// A `<text>` as `Slide` writes it, and the markup up to the next.
struct Line<'a> {
    attributes: &'a str,
    runs: Vec<Run<'a>>,
    rest: &'a str,
}

pub struct SplitFigure<'a> {
    opening: &'a str,
    lines: Vec<Line<'a>>,
}

impl<'a> SplitFigure<'a> {
    pub fn of(svg: &'a str, families: &Families<'a>) -> Self {
        let mut parts = svg.split("<text");
        let opening = parts.next().unwrap_or_default();
        let line = |part: &'a str| {
            let (attributes, inside) = part.split_once('>')?;
            let (text, rest) = inside.split_once("</text>")?;
            let runs = runs_of(text, families);
            Some(Line {
                attributes,
                runs,
                rest,
            })
        };
        let lines = parts.filter_map(line).collect();
        Self { opening, lines }
    }

    /// A figure of the runs alone, each with an id, for measuring them.
    pub fn unplaced(&self) -> String {
        let root = self.opening.split_inclusive('>').next().unwrap_or_default();
        let mut svg = root.to_owned();
        for (number, line) in self.lines.iter().enumerate() {
            for (at, run) in line.runs.iter().enumerate().filter(|_| line.is_split()) {
                svg += &line.element(run, &format!("id=\"{}\"", id_of(number, at)));
            }
        }
        svg + "</svg>"
    }

    /// `width_of` takes an id in [`unplaced`](Self::unplaced).
    pub fn placed(&self, width_of: impl Fn(&str) -> Option<f64>) -> String {
        let mut svg = self.opening.to_owned();
        for (number, line) in self.lines.iter().enumerate() {
            svg += &line.placed(|at| width_of(&id_of(number, at)));
            svg += line.rest;
        }
        svg
    }
}

fn id_of(line: usize, run: usize) -> String {
    format!("run-{line}-{run}")
}

impl Line<'_> {
    fn is_split(&self) -> bool {
        self.runs.iter().any(|run| run.family.is_some())
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        let (_, after) = self.attributes.split_once(&format!(" {name}=\""))?;
        after.split('"').next()
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.attribute(name)?.parse().ok()
    }

    /// A run at its natural width, from x = 0.
    fn element(&self, run: &Run, more: &str) -> String {
        let kept = ["y", "font-size", "font-weight", "fill"].map(|name| {
            let value = self.attribute(name);
            value.map_or(String::new(), |value| format!(" {name}=\"{value}\""))
        });
        let family = run.family.map_or(String::new(), |family| {
            format!(" font-family=\"'{}'\"", escaped(family))
        });
        let (kept, text) = (kept.concat(), &run.text);
        format!("<text{kept}{family} xml:space=\"preserve\" {more}>{text}</text>")
    }

    fn placed(&self, width_of: impl Fn(usize) -> Option<f64>) -> String {
        if !self.is_split() {
            let text: String = self.runs.iter().map(|run| run.text.as_str()).collect();
            return format!("<text{}>{text}</text>", self.attributes);
        }
        let space = SPACE_WIDTH * self.number("font-size").unwrap_or_default();
        let widths = (0..self.runs.len()).map(|at| width_of(at).unwrap_or(space));
        let widths: Vec<_> = widths.collect();
        let natural: f64 = widths.iter().sum();
        let length = self.number("textLength").unwrap_or(natural);
        let stretch = if natural > 0.0 { length / natural } else { 1.0 };
        let mut left = self.number("x").unwrap_or_default()
            - match self.attribute("text-anchor") {
                Some("end") => length,
                Some("middle") => length / 2.0,
                _ => 0.0,
            };
        let mut svg = String::new();
        for (run, width) in self.runs.iter().zip(widths) {
            let transform = format!("transform=\"translate({left:.2}) scale({stretch:.4} 1)\"");
            svg += &self.element(run, &transform);
            left += stretch * width;
        }
        svg
    }
}

fn runs_of<'a>(text: &str, families: &Families<'a>) -> Vec<Run<'a>> {
    let mut runs: Vec<Run> = Vec::new();
    for character in text.chars() {
        let family = families.get(&character).copied();
        // Words that are written from right to left keep their order only within one run.
        if let [.., before, gap] = runs.as_mut_slice()
            && gap.text == " "
            && before.family == family
            && family.is_some_and(|name| !name.contains("Emoji"))
        {
            before.text.push(' ');
            runs.pop();
        }
        match runs.last_mut() {
            Some(run) if run.family == family || JOINERS.contains(&character) => {
                run.text.push(character);
            }
            _ => runs.push(Run {
                family,
                text: character.into(),
            }),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn families() -> Families<'static> {
        [
            ('日', "Han"),
            ('本', "Han"),
            ('👩', "Emoji"),
            ('💻', "Emoji"),
        ]
        .into()
    }

    #[test]
    fn a_run_holds_its_inner_spaces_and_a_whole_emoji() {
        let runs = runs_of("é 日 本👩\u{200d}💻", &families());
        let texts: Vec<_> = runs.iter().map(|run| run.text.as_str()).collect();
        assert_eq!(texts, ["é ", "日 本", "👩\u{200d}💻"]);
    }

    #[test]
    fn runs_keep_their_lines_anchor_and_length_and_other_lines_stay() {
        let plain = r#"<svg><text x="1">a</text><g/>"#;
        let svg = format!(r#"{plain}<text x="100" text-anchor="end" textLength="40">a日</text>"#);
        let placed = SplitFigure::of(&svg, &families()).placed(|_| Some(10.0));
        assert!(placed.starts_with(plain));
        assert!(placed.contains(r#""translate(60.00) scale(2.0000 1)">a<"#));
        assert!(placed.contains(r#""translate(80.00) scale(2.0000 1)">日<"#));
    }
}
