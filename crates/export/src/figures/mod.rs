//! Figures for slides, drawn as SVG.

mod bytes;
mod call;
mod eviction;
mod layers;
#[cfg(not(target_family = "wasm"))]
mod png;
mod profile;
mod slide;

use skrifa::FontRef;

#[cfg(not(target_family = "wasm"))]
pub use self::png::png;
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

/// A browser has the system's fonts, so there the UI draws it.
#[cfg(target_family = "wasm")]
pub fn png(_: &str, _: &Assets) -> Result<Vec<u8>, Error> {
    Err(Error::encoding("this build draws no PNG"))
}
