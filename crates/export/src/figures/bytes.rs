//! The byte inspector's capacity bar and rows.

use ctxview_core::model::{Category, FormClass, Tokens};
use ctxview_core::text::{estimate, share};

use super::paint::{self, INK};
use super::slide::{HUGE, LEFT, PLAIN, RIGHT, SMALL, Slide};
use crate::matter::Matter;

fn paint_of(class: FormClass) -> &'static str {
    paint::of(match class {
        FormClass::System => Category::System,
        FormClass::User => Category::User,
        FormClass::Assistant => Category::Assistant,
        FormClass::ToolDefinitions => Category::ToolDefinitions,
        FormClass::ToolCalls => Category::ToolCalls,
        FormClass::ToolResults => Category::ToolResults,
        FormClass::Other => Category::Other,
        FormClass::Framing => return INK,
    })
}

pub fn draw(matter: &Matter) -> Slide {
    let corner = format!(
        "Call {} of {}, in bytes",
        matter.call + 1,
        matter.accounts.len()
    );
    let mut slide = Slide::new(
        matter.title(),
        &corner,
        "UTF-8 bytes of the request as canonical JSON, by captured form alone.",
    );
    let Some(view) = matter.bytes() else {
        return slide;
    };
    let whole = Tokens(view.bytes);
    slide.text((LEFT, 195.0), HUGE, &format!("{whole} bytes"));
    slide.text(
        (RIGHT, 195.0),
        PLAIN.right(),
        &format!("{} tokens", estimate(view.estimated_tokens)),
    );
    let parts = view
        .categories
        .iter()
        .map(|it| (paint_of(it.category), it.bytes));
    slide.strip([LEFT, 222.0, RIGHT - LEFT, 72.0], view.bytes, parts);

    let mut y = 315.0;
    for category in &view.categories {
        y += 50.0;
        slide.swatch((LEFT, y), paint_of(category.category));
        slide.text((LEFT + 48.0, y), PLAIN, category.name);
        slide.text(
            (760.0, y),
            PLAIN.right(),
            &Tokens(category.bytes).to_string(),
        );
        slide.text(
            (920.0, y),
            SMALL.right(),
            &share(Tokens(category.bytes), whole),
        );
    }
    y += 20.0;
    for line in ["Not observed:"]
        .into_iter()
        .chain(view.unobserved.iter().map(|line| &**line))
    {
        y += 38.0;
        slide.clipped((LEFT, y), RIGHT - LEFT, SMALL, line);
    }
    slide
}
