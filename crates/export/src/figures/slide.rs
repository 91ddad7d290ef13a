//! A 1920×1080 drawing with a title and a footnote.

use ctxview_core::mask::MaskedText;
use ctxview_views::palette::{Paint, Texture};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use crate::markup::escaped;

pub const LEFT: f64 = 70.0;
pub const RIGHT: f64 = 1850.0;
/// The lowest that anything but the footnote reaches.
pub const BOTTOM: f64 = 985.0;

pub const INK: &str = Paint::ROLE_LABELS.colour;
pub const LINE: &str = "#c3c8d3";
pub const ALERT: &str = "#992300";
pub const PAPER: &str = "#ffffff";
const QUIET: &str = "#424859";

/// No line has room for more characters.
const LONGEST_LINE: usize = 400;

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f64,
    pub colour: &'static str,
    pub bold: bool,
    pub anchor: &'static str,
}

pub const PLAIN: TextStyle = TextStyle {
    size: 32.0,
    colour: INK,
    bold: false,
    anchor: "start",
};
pub const BOLD: TextStyle = TextStyle {
    bold: true,
    ..PLAIN
};
pub const SMALL: TextStyle = PLAIN.sized(28.0).coloured(QUIET);
pub const HUGE: TextStyle = BOLD.sized(64.0);

impl TextStyle {
    pub const fn sized(mut self, size: f64) -> Self {
        self.size = size;
        self
    }

    pub const fn coloured(mut self, colour: &'static str) -> Self {
        self.colour = colour;
        self
    }

    pub const fn right(mut self) -> Self {
        self.anchor = "end";
        self
    }

    pub const fn centred(mut self) -> Self {
        self.anchor = "middle";
        self
    }
}

#[derive(Clone, Copy)]
pub struct Stroke {
    colour: &'static str,
    width: f64,
    dashes: &'static str,
}

impl Stroke {
    pub const fn solid(colour: &'static str, width: f64) -> Self {
        Self {
            colour,
            width,
            dashes: "none",
        }
    }

    pub const fn dashed(colour: &'static str, width: f64) -> Self {
        Self {
            colour,
            width,
            dashes: "12 8",
        }
    }
}

pub struct Slide {
    svg: String,
    /// Regular and bold.
    fonts: [FontRef<'static>; 2],
}

impl Slide {
    pub fn new(fonts: [FontRef<'static>; 2]) -> Self {
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="1920" height="1080" viewBox="0 0 1920 1080" font-family="Inter, Helvetica, Arial, sans-serif" role="img">"#;
        Self {
            svg: svg.into(),
            fonts,
        }
    }

    /// Draws the background too, so it comes before anything else.
    pub fn headings(&mut self, title: MaskedText, corner: MaskedText, footnote: MaskedText) {
        let name = escaped(&format!("{title}: {corner}"));
        let patterns: String = Paint::all().filter_map(pattern).collect();
        self.svg += &format!("<title>{name}</title><defs>{patterns}</defs>");
        self.fill([0.0, 0.0, 1920.0, 1080.0], PAPER);
        let room = RIGHT - LEFT - self.width(PLAIN, &corner) - 120.0;
        self.clipped((LEFT, 95.0), room, BOLD.sized(46.0), title);
        self.text((RIGHT, 95.0), PLAIN.right(), corner);
        self.clipped((LEFT, 1045.0), RIGHT - LEFT, SMALL.sized(26.0), footnote);
    }

    /// `y` is the baseline.
    pub fn text(&mut self, (x, y): (f64, f64), style: TextStyle, text: impl Into<MaskedText>) {
        let (text, weight) = (text.into(), if style.bold { 700 } else { 400 });
        let glyphs = self.fonts[usize::from(style.bold)].charmap();
        // A viewer that lacks the font would draw the text wider, and over its neighbour.
        let length = match text.chars().all(|it| glyphs.map(it).is_some()) {
            true => format!(
                r#" textLength="{:.1}" lengthAdjust="spacingAndGlyphs""#,
                self.width(style, text.trim())
            ),
            false => String::new(),
        };
        self.svg += &format!(
            "\n<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{}\" font-weight=\"{weight}\" text-anchor=\"{}\" fill=\"{}\"{length}>{}</text>",
            style.size,
            style.anchor,
            style.colour,
            escaped(&text)
        );
    }

    /// A text that is wider than `width` is cut, and ends in `…`.
    pub fn clipped(&mut self, at: (f64, f64), width: f64, style: TextStyle, text: MaskedText) {
        let text = text.excerpt(LONGEST_LINE);
        let widths: Vec<_> = self.widths(style, &text).collect();
        let kept = characters_that_fit(&widths, width, self.width(style, "…"));
        self.text(at, style, text.excerpt(kept));
    }

    /// A text that is narrowed or widened to `width`, so that it keeps its place in any font.
    pub fn stretched(
        &mut self,
        (x, y): (f64, f64),
        width: f64,
        style: TextStyle,
        text: MaskedText,
    ) {
        if !text.trim().is_empty() {
            self.svg += &format!(
                "\n<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{:.1}\" fill=\"{}\" textLength=\"{width:.1}\" lengthAdjust=\"spacingAndGlyphs\" xml:space=\"preserve\">{}</text>",
                style.size,
                style.colour,
                escaped(&text)
            );
        }
    }

    pub fn width(&self, style: TextStyle, text: &str) -> f64 {
        self.widths(style, text).sum()
    }

    /// The width of each character. One that the font lacks, such as a Chinese one, takes a whole em.
    pub fn widths(&self, style: TextStyle, text: &str) -> impl Iterator<Item = f64> {
        let font = &self.fonts[usize::from(style.bold)];
        let metrics = font.glyph_metrics(Size::new(style.size as f32), LocationRef::default());
        let glyphs = font.charmap();
        text.chars().map(move |character| {
            let width = glyphs
                .map(character)
                .and_then(|glyph| metrics.advance_width(glyph));
            width.map_or(style.size, f64::from)
        })
    }

    pub fn fill(&mut self, area: [f64; 4], colour: &'static str) {
        self.rectangle(area, &format!(r#"fill="{colour}""#));
    }

    pub fn paint(&mut self, area: [f64; 4], paint: Paint) {
        self.rectangle(area, &fill_of(paint));
    }

    /// Boxes as one shape. `name` lets someone who edits the figure find it.
    pub fn painted_boxes(&mut self, name: &'static str, boxes: &[[f64; 4]], paint: Paint) {
        self.boxes(name, boxes, &fill_of(paint));
    }

    /// Like [`painted_boxes`](Self::painted_boxes), in a share of a colour.
    pub fn tinted_boxes(
        &mut self,
        name: &'static str,
        boxes: &[[f64; 4]],
        colour: &'static str,
        strength: f64,
    ) {
        self.boxes(
            name,
            boxes,
            &format!(r#"fill="{colour}" fill-opacity="{strength:.2}""#),
        );
    }

    fn boxes(&mut self, name: &'static str, boxes: &[[f64; 4]], fill: &str) {
        let shape = |[x, y, width, height]: &[f64; 4]| {
            format!("M{x:.2} {y}h{width:.2}v{height}h-{width:.2}z")
        };
        self.path(name, &String::from_iter(boxes.iter().map(shape)), fill);
    }

    pub fn stroke(&mut self, name: &'static str, path: &str, stroke: Stroke) {
        let Stroke {
            colour,
            width,
            dashes,
        } = stroke;
        let style = format!(
            r#"fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}""#
        );
        self.path(name, path, &style);
    }

    /// A small triangle that points right, at its `tip`.
    pub fn wedge(&mut self, (x, y): (f64, f64), colour: &'static str) {
        self.path(
            "wedge",
            &format!("M{x} {y}l-14 -9v18z"),
            &format!(r#"fill="{colour}""#),
        );
    }

    fn path(&mut self, name: &'static str, path: &str, style: &str) {
        if !path.is_empty() {
            self.svg += &format!("\n<path class=\"{name}\" d=\"{path}\" {style}/>");
        }
    }

    /// A small square that stands on the baseline of the text beside it.
    pub fn swatch(&mut self, (x, y): (f64, f64), paint: Paint) {
        self.strip([x, y - 27.0, 32.0, 32.0], 1, [(paint, 1)]);
    }

    pub fn rule(&mut self, from: f64, to: f64, y: f64) {
        self.fill([from, y, to - from, 1.5], LINE);
    }

    pub fn dashes(&mut self, from: f64, to: f64, y: f64) {
        let path = format!("M{from:.1} {y:.1}H{to:.1}");
        self.stroke("dashes", &path, Stroke::dashed(INK, 3.0));
    }

    pub fn ring(&mut self, (x, y): (f64, f64)) {
        self.svg += &format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="9" fill="{PAPER}" stroke="{ALERT}" stroke-width="5"/>"#
        );
    }

    /// Parts side by side in a frame, whose width stands for `scale`.
    pub fn strip(
        &mut self,
        area: [f64; 4],
        scale: u64,
        parts: impl IntoIterator<Item = (Paint, u64)>,
    ) {
        let [mut x, y, width, height] = area;
        for (paint, amount) in parts {
            let own = width * amount as f64 / scale.max(1) as f64;
            self.paint([x, y, own, height], paint);
            x += own;
        }
        let frame = format!(r#"fill="none" stroke="{QUIET}" stroke-width="1.5""#);
        self.rectangle(area, &frame);
    }

    fn rectangle(&mut self, [x, y, width, height]: [f64; 4], style: &str) {
        if width > 0.0 && height > 0.0 {
            self.svg += &format!(
                r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" shape-rendering="crispEdges" {style}/>"#
            );
        }
    }

    pub fn finish(self) -> String {
        self.svg + "\n</svg>\n"
    }
}

/// All of them if they fit, or else as many as leave room for the ellipsis.
fn characters_that_fit(widths: &[f64], room: f64, ellipsis: f64) -> usize {
    if widths.iter().sum::<f64>() <= room {
        return widths.len();
    }
    let mut filled = ellipsis;
    let fitting = widths.iter().take_while(|width| {
        filled += *width;
        filled <= room
    });
    fitting.count()
}

fn fill_of(paint: Paint) -> String {
    match paint.texture {
        Some(_) => format!(r#"fill="url(#{})""#, paint.key),
        None => format!(r#"fill="{}""#, paint.colour),
    }
}

fn pattern(
    Paint {
        key,
        colour,
        texture,
    }: Paint,
) -> Option<String> {
    let (texture, marks) = texture?;
    let shape = match texture {
        Texture::Rows => "M0 4h12v4H0z",
        Texture::Columns => "M4 0h4v12H4z",
        Texture::Dots => "M6 3.6a2.4 2.4 0 1 0 .01 0z",
        Texture::Hatch => "M0 11 11 0h1v1L1 12H0zM0 0h1L0 1zM12 12h-1l1-1z",
    };
    Some(format!(
        r#"<pattern id="{key}" width="12" height="12" patternUnits="userSpaceOnUse"><path d="M0 0h12v12H0z" fill="{colour}"/><path d="{shape}" fill="{marks}"/></pattern>"#
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_text_leaves_room_for_its_ellipsis() {
        let fit = |room| characters_that_fit(&[10.0, 30.0, 10.0, 10.0], room, 15.0);
        assert_eq!([60.0, 59.0, 54.0, 5.0].map(fit), [4, 2, 1, 0]);
    }
}
