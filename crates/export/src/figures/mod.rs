//! Figures for slides, drawn as SVG.

mod bytes;
mod call;
mod eviction;
mod fonts;
mod layers;
mod profile;
mod slide;
mod split_text;

use resvg::tiny_skia::{Pixmap, Transform};
use skrifa::FontRef;

use self::slide::Slide;
use crate::input::ExportInput;
use crate::{Assets, Error, ExportFormat, ExportView};

pub fn svg(input: &ExportInput, assets: &Assets) -> Result<String, Error> {
    let [regular, bold] = assets
        .fonts
        .map(|font| FontRef::new(font).map_err(Error::encoding));
    let mut slide = Slide::new([regular?, bold?]);
    let draw = match input.request.view {
        ExportView::Call => call::draw,
        ExportView::Timeline => profile::draw_timeline,
        ExportView::Profile => profile::draw,
        ExportView::Eviction => eviction::draw,
        ExportView::Bytes => bytes::draw,
    };
    draw(&mut slide, input);
    Ok(slide.finish())
}

/// Whether a figure holds the text of the call's blocks.
pub fn has_text(input: &ExportInput) -> bool {
    let is_figure = matches!(input.request.format, ExportFormat::Svg | ExportFormat::Png);
    is_figure && input.request.view == ExportView::Call && call::has_text(input)
}

pub fn png(svg: &str, assets: &Assets) -> Result<Vec<u8>, Error> {
    let tree = fonts::tree_of(svg, assets.fonts).map_err(Error::encoding)?;
    let size = tree.size().to_int_size();
    let mut pixels = Pixmap::new(size.width(), size.height())
        .ok_or_else(|| Error::encoding("it has no size"))?;
    resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
    encoded(&pixels).map_err(Error::encoding)
}

/// The slide is opaque, so its premultiplied pixels are also its plain ones.
fn encoded(pixels: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    // This mark tells a later export that it may replace the file.
    encoder.add_text_chunk("Software".into(), "ctxview".into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data())?;
    writer.finish()?;
    Ok(bytes)
}
