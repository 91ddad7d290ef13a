//! The byte inspector's bar and rows.

use ctxview_core::masked_format;
use ctxview_core::model::{Category, FormClass, Tokens};
use ctxview_core::text::{estimate, share};
use ctxview_views::palette::Paint;

use super::slide::{HUGE, LEFT, PLAIN, RIGHT, SMALL, Slide};
use crate::input::ExportInput;

fn paint_of(class: FormClass) -> Paint {
    Paint::of(match class {
        FormClass::System => Category::System,
        FormClass::User => Category::User,
        FormClass::Assistant => Category::Assistant,
        FormClass::ToolDefinitions => Category::ToolDefinitions,
        FormClass::ToolCalls => Category::ToolCalls,
        FormClass::ToolResults => Category::ToolResults,
        FormClass::Other => Category::Other,
        FormClass::Framing => return Paint::ROLE_LABELS,
    })
}

pub fn draw(slide: &mut Slide, input: &ExportInput) {
    let corner = masked_format!(
        "Call {} of {}, in bytes",
        input.call + 1,
        input.calls().len()
    );
    let footnote = "UTF-8 bytes of the request as canonical JSON, by captured form alone.";
    slide.headings(input.title(), corner, footnote.into());
    let Some(view) = &input.bytes else {
        return;
    };
    let whole = Tokens(view.bytes);
    slide.text((LEFT, 195.0), HUGE, masked_format!("{} bytes", whole));
    let tokens = masked_format!("{} tokens", estimate(view.estimated_tokens));
    slide.text((RIGHT, 195.0), PLAIN.right(), tokens);
    let parts = view.categories.iter();
    let parts = parts.map(|part| (paint_of(part.category), part.bytes));
    slide.strip([LEFT, 222.0, RIGHT - LEFT, 72.0], view.bytes, parts);

    let mut y = 315.0;
    for category in &view.categories {
        y += 50.0;
        let bytes = Tokens(category.bytes);
        slide.swatch((LEFT, y), paint_of(category.category));
        slide.text((LEFT + 48.0, y), PLAIN, category.name);
        slide.text((760.0, y), PLAIN.right(), masked_format!("{}", bytes));
        slide.text((920.0, y), SMALL.right(), share(bytes, whole));
    }
    y += 58.0;
    slide.text((LEFT, y), SMALL, "Not observed:");
    for line in &view.unobserved {
        y += 38.0;
        slide.clipped((LEFT, y), RIGHT - LEFT, SMALL, line.clone());
    }
}
