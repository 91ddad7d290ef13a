//! A 1920×1080 drawing with a title and a footnote.

use ctxview_core::text::excerpt;

use super::paint::{self, INK, LINE, PAPER, QUIET};
use crate::markup::escaped;

pub const LEFT: f64 = 70.0;
pub const RIGHT: f64 = 1850.0;
/// The lowest that anything but the footnote reaches.
pub const BOTTOM: f64 = 985.0;

/// About the width of Inter's letters, in ems. It errs on the wide side.
const LETTER_WIDTH: f64 = 0.58;

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f64,
    pub colour: &'static str,
    pub bold: bool,
    pub anchor: &'static str,
}

pub const PLAIN: Type = Type {
    size: 32.0,
    colour: INK,
    bold: false,
    anchor: "start",
};
pub const BOLD: Type = Type {
    bold: true,
    ..PLAIN
};
pub const SMALL: Type = Type {
    size: 28.0,
    colour: QUIET,
    ..PLAIN
};
pub const HUGE: Type = Type { size: 64.0, ..BOLD };

impl Type {
    pub const fn right(self) -> Self {
        Self {
            anchor: "end",
            ..self
        }
    }

    pub const fn centred(self) -> Self {
        Self {
            anchor: "middle",
            ..self
        }
    }

    pub fn width_of(self, text: &str) -> f64 {
        text.chars().count() as f64 * self.size * LETTER_WIDTH
    }
}

pub struct Slide(String);

impl Slide {
    pub fn new(title: &str, corner: &str, footnote: &str) -> Self {
        let mut slide = Self(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1920" height="1080" viewBox="0 0 1920 1080" font-family="Inter, Helvetica, Arial, sans-serif" role="img"><title>{}</title><defs>{}</defs>"#,
            escaped(&format!("{title}: {corner}")),
            paint::patterns()
        ));
        slide.fill([0.0, 0.0, 1920.0, 1080.0], PAPER);
        let heading = Type { size: 46.0, ..BOLD };
        let room = RIGHT - LEFT - PLAIN.width_of(corner) - 120.0;
        slide.clipped((LEFT, 95.0), room, heading, title);
        slide.text((RIGHT, 95.0), PLAIN.right(), corner);
        slide.text(
            (LEFT, 1045.0),
            Type {
                size: 26.0,
                ..SMALL
            },
            footnote,
        );
        slide
    }

    /// `y` is the baseline.
    pub fn text(&mut self, (x, y): (f64, f64), style: Type, text: &str) {
        let Type {
            size,
            colour,
            bold,
            anchor,
        } = style;
        let weight = if bold { 700 } else { 400 };
        self.0 += &format!(
            "\n<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\" font-weight=\"{weight}\" text-anchor=\"{anchor}\" fill=\"{colour}\">{}</text>",
            escaped(text)
        );
    }

    pub fn clipped(&mut self, at: (f64, f64), width: f64, style: Type, text: &str) {
        let letters = (width / style.width_of("x")) as usize;
        self.text(at, style, &excerpt(text, letters));
    }

    pub fn fill(&mut self, area: [f64; 4], paint: &str) {
        self.rectangle(area, &format!(r#"fill="{paint}""#));
    }

    pub fn frame(&mut self, area: [f64; 4]) {
        self.rectangle(
            area,
            &format!(r#"fill="none" stroke="{QUIET}" stroke-width="1.5""#),
        );
    }

    /// It stands on the baseline of the text beside it.
    pub fn swatch(&mut self, (x, y): (f64, f64), paint: &str) {
        let area = [x, y - 27.0, 32.0, 32.0];
        self.fill(area, paint);
        self.frame(area);
    }

    pub fn rule(&mut self, from: f64, to: f64, y: f64) {
        self.fill([from, y, to - from, 1.5], LINE);
    }

    pub fn dashes(&mut self, from: f64, to: f64, y: f64) {
        self.0 += &format!(
            r#"<path d="M{from:.1} {y:.1}H{to:.1}" stroke="{INK}" stroke-width="3" stroke-dasharray="12 8"/>"#
        );
    }

    pub fn ring(&mut self, (x, y): (f64, f64), colour: &str) {
        self.0 += &format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="9" fill="{PAPER}" stroke="{colour}" stroke-width="5"/>"#
        );
    }

    /// Parts side by side from the left of `area`, whose width stands for `scale`.
    pub fn strip<'a>(
        &mut self,
        area: [f64; 4],
        scale: u64,
        parts: impl Iterator<Item = (&'a str, u64)>,
    ) {
        let [mut x, y, width, height] = area;
        for (paint, amount) in parts {
            let own = width * amount as f64 / scale.max(1) as f64;
            self.fill([x, y, own, height], paint);
            x += own;
        }
        self.frame(area);
    }

    fn rectangle(&mut self, [x, y, width, height]: [f64; 4], style: &str) {
        if width > 0.0 && height > 0.0 {
            self.0 += &format!(
                r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" shape-rendering="crispEdges" {style}/>"#
            );
        }
    }

    pub fn finish(self) -> String {
        self.0 + "\n</svg>\n"
    }
}
