//! The byte inspector: a second way to count, by captured form only. It holds no text and no names.

use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::{Call, Form, FormClass, FormPart, Tokens};
use ctxview_core::text::join_with_and;
use serde::Serialize;
use ts_rs::TS;

use crate::helpers::missing_parts;

const BYTES_PER_TOKEN: u64 = 4;

const CLASSES: [(FormClass, &str); 8] = [
    (FormClass::System, "System"),
    (FormClass::User, "User role"),
    (FormClass::Assistant, "Assistant"),
    (FormClass::ToolDefinitions, "Tool definitions"),
    (FormClass::ToolCalls, "Tool calls"),
    (FormClass::ToolResults, "Tool results"),
    (FormClass::Other, "Other"),
    (FormClass::Framing, "Framing"),
];

const NEVER_OBSERVED: [&str; 3] = [
    "The model's own tokens: these are bytes ÷ 4",
    "What the provider adds or removes after it gets the request",
    "Who wrote a part: an instruction file sent as user text is user text here",
];

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ByteView {
    /// Whether the request body itself was measured, and not one rebuilt from the log.
    pub captured: bool,
    pub bytes: u64,
    pub estimated_tokens: Tokens,
    /// Their bytes add up to `bytes`.
    pub categories: Vec<ByteCategory>,
    pub unobserved: Vec<MaskedText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ByteCategory {
    pub category: FormClass,
    pub name: &'static str,
    pub bytes: u64,
    pub estimated_tokens: Tokens,
    /// Their bytes add up to `bytes`. Framing has none.
    pub messages: Vec<ByteMessage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ByteMessage {
    /// From 1. Null outside the messages.
    pub message: Option<u32>,
    pub bytes: u64,
    pub parts: Vec<BytePart>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct BytePart {
    pub part: u32,
    pub bytes: u64,
}

impl ByteView {
    pub fn of(call: &Call, form: &Form) -> Self {
        let category = |(class, name)| {
            let parts: Vec<_> = form
                .parts
                .iter()
                .copied()
                .filter(|part| part.class == class)
                .collect();
            let bytes = match class {
                FormClass::Framing => form.bytes - sum(&form.parts),
                _ => sum(&parts),
            };
            let messages = parts
                .chunk_by(|a, b| a.message == b.message)
                .map(message)
                .collect();
            ByteCategory {
                category: class,
                name,
                bytes,
                estimated_tokens: estimate(bytes),
                messages,
            }
        };
        Self {
            captured: call.form.is_some(),
            bytes: form.bytes,
            estimated_tokens: estimate(form.bytes),
            categories: CLASSES.map(category).into(),
            unobserved: unobserved(call),
        }
    }
}

fn sum(parts: &[FormPart]) -> u64 {
    parts.iter().map(|part| part.bytes).sum()
}

fn estimate(bytes: u64) -> Tokens {
    Tokens(bytes.div_ceil(BYTES_PER_TOKEN))
}

fn message(parts: &[FormPart]) -> ByteMessage {
    let part = |&FormPart { part, bytes, .. }| BytePart { part, bytes };
    ByteMessage {
        message: parts[0].message,
        bytes: sum(parts),
        parts: parts.iter().map(part).collect(),
    }
}

fn unobserved(call: &Call) -> Vec<MaskedText> {
    let mut lines = Vec::new();
    if !call.missing.is_empty() {
        let parts = join_with_and(&missing_parts(call));
        lines.push(masked_format!("What this log leaves out: {}", parts));
    }
    if call.form.is_none() {
        lines.push("The real body: this one is rebuilt from the blocks, without options, image data or signatures".into());
    }
    lines.extend(NEVER_OBSERVED.map(MaskedText::from));
    lines
}
