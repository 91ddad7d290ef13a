//! The built UI. The app embeds `ui/dist/app`, which building this crate fills.

use ctxview_export::Assets;

macro_rules! built {
    ($name:literal) => {
        concat!(env!("OUT_DIR"), "/", $name)
    };
}

pub static ASSETS: Assets = Assets {
    script: include_str!(built!("page.js")),
    style: include_str!(built!("page.css")),
    fonts: [
        include_bytes!(built!("regular.ttf")),
        include_bytes!(built!("bold.ttf")),
    ],
};

#[cfg(test)]
mod tests {
    use super::ASSETS;

    #[test]
    fn the_script_and_the_style_cannot_end_their_elements() {
        let script = ASSETS.script.to_lowercase();
        assert!(!script.contains("<script") && !script.contains("</script"));
        assert!(!ASSETS.style.contains("</"));
    }

    #[test]
    fn a_page_has_its_fonts_inside_and_no_code_of_the_app() {
        assert!(ASSETS.style.contains("url(data:font/woff2"));
        assert!(!ASSETS.style.contains("url(/"));
        assert!(!ASSETS.script.contains("__TAURI"));
    }
}
