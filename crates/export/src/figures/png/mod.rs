//! A figure as pixels.

mod fonts;
mod split_text;

use resvg::tiny_skia::{Pixmap, Transform};

use crate::{Assets, Error};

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
