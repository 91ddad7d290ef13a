//! The system's fonts, for the characters that the bundled one lacks.

use resvg::usvg::fontdb::{Database, Family, Query, Weight};
use resvg::usvg::{self, FontdbResolver, Options, Resolvers, Tree};
use skrifa::{FontRef, MetadataProvider};

use super::split_text::{Families, SplitFigure};

const BUNDLED: &str = "Inter";

/// Lays a figure out. One that needs only the bundled font looks the same everywhere.
pub fn tree_of(svg: &str, bundled: [&'static [u8]; 2]) -> Result<Tree, usvg::Error> {
    let mut fonts = Database::new();
    for font in bundled {
        fonts.load_font_data(font.into());
    }
    let mut lacking: Vec<_> = svg.chars().filter(|it| !it.is_ascii()).collect();
    lacking.sort_unstable();
    lacking.dedup();
    lacking.retain(|&character| !has(&fonts, BUNDLED, character));
    if !lacking.is_empty() {
        fonts.load_system_fonts();
    }
    let names = families_of(&fonts);
    let family_of = |character| {
        let family = names.iter().find(|it| has(&fonts, it, character))?;
        Some((character, family.as_str()))
    };
    let families: Families = lacking.into_iter().filter_map(family_of).collect();

    let font = FontdbResolver::new(move || fonts);
    let resolvers = Resolvers {
        font: &font,
        ..Resolvers::default()
    };
    let parse = |svg: &str| Tree::from_str(svg, &Options::default(), &resolvers);
    let figure = SplitFigure::of(svg, &families);
    let measured = parse(&figure.unplaced())?;
    parse(&figure.placed(|id| Some(measured.node_by_id(id)?.bounding_box()?.width().into())))
}

/// Those for emoji come first, since others have the same signs without colour.
fn families_of(fonts: &Database) -> Vec<String> {
    let names = fonts.faces().filter_map(|face| face.families.first());
    let mut families: Vec<_> = names.map(|(name, _)| name.clone()).collect();
    // macOS hides some fonts behind a dot, such as the one that has a box for every character.
    families.retain(|name| !name.starts_with('.') && !name.contains('\''));
    families.sort_by_key(|name| {
        (
            !name.contains("Emoji"),
            !name.contains("Sans"),
            name.clone(),
        )
    });
    families.dedup();
    families
}

/// Whether the family has the character in both weights that figures use.
fn has(fonts: &Database, family: &str, character: char) -> bool {
    let glyph = |data: &[u8], index| {
        FontRef::from_index(data, index)
            .ok()?
            .charmap()
            .map(character)
    };
    [Weight::NORMAL, Weight::BOLD].into_iter().all(|weight| {
        let query = Query {
            families: &[Family::Name(family)],
            weight,
            ..Query::default()
        };
        let face = fonts.query(&query);
        face.is_some_and(|id| fonts.with_face_data(id, glyph).flatten().is_some())
    })
}
