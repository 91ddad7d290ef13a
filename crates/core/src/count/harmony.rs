//! Harmony, the public chat template of gpt-oss, by which an authored lesson is counted exactly.
//!
//! A message is `<|start|>`, a header, `<|message|>`, its blocks and an end token. The three boundaries and the
//! header's first token are the role label. The rest of the header is in the count of the block that causes it.

use std::sync::Arc;

use super::tokenizer::{Encoding, Token};
use super::tools::{has_plain_schema, text_as_seen};
use crate::model::{
    Block, BlockId, Call, Category, Content, Family, Fidelity, HarmonyPart, Role, Thread, Tokens,
};

const ENCODING: Encoding = Encoding::O200k;
const HEADER_SPECIALS: [(&str, u32); 2] = [("<|channel|>", 200_005), ("<|constrain|>", 200_003)];

/// Gives each block its part in the template, if the thread is authored for gpt-oss and all of it has a part.
pub fn apply(thread: &mut Thread) {
    let is_for_harmony = |call: &Call| {
        let model = call.model.as_deref().unwrap_or_default();
        call.fidelity == Fidelity::Authored && model.to_ascii_lowercase().contains("gpt-oss")
    };
    if !thread.calls().iter().all(is_for_harmony) {
        return;
    }
    let Some(parts) = parts(thread) else { return };
    for (block, part) in Arc::make_mut(&mut thread.blocks).iter_mut().zip(parts) {
        block.harmony = part;
        block.opens_message |= part.is_some() && matches!(block.role, Role::Assistant | Role::Tool);
    }
}

/// Whether our count of every call is the length of its rendered conversation.
pub fn is_exact(thread: &Thread) -> bool {
    let is_whole = |call: &Call| call.missing.is_empty() && call.usage.is_none();
    let mut rendered = thread.blocks().iter().filter(|it| it.harmony.is_some());
    thread.calls().iter().all(is_whole)
        && rendered.clone().next().is_some()
        && rendered.all(|block| block.stored_tokens.is_none())
}

/// What stands between `<|start|>` and `<|message|>` in the message of a block that has a part.
pub fn header(block: &Block) -> String {
    let tool = block.name.as_deref().unwrap_or_default();
    match (block.role, block.category, block.harmony) {
        (Role::Tool, ..) => format!("functions.{tool} to=assistant<|channel|>commentary"),
        (Role::Assistant, Category::ToolCalls, _) => {
            format!("assistant to=functions.{tool}<|channel|>commentary <|constrain|>json")
        }
        (Role::Assistant, Category::Thinking, _) => "assistant<|channel|>analysis".into(),
        (Role::Assistant, _, Some(HarmonyPart::Preamble)) => {
            "assistant<|channel|>commentary".into()
        }
        (Role::Assistant, ..) => "assistant<|channel|>final".into(),
        (role, ..) => role.key().into(),
    }
}

/// Splits a [`header`] into its special and its ordinary tokens.
pub fn header_tokens(header: &str) -> Vec<Token> {
    let found = HEADER_SPECIALS.into_iter().filter_map(|(special, id)| {
        let start = header.find(special)?;
        Some(Token {
            id: Some(id),
            bytes: start..start + special.len(),
        })
    });
    let mut specials: Vec<Token> = found.collect();
    specials.sort_by_key(|token| token.bytes.start);
    let ordinary = |start: usize, end: usize| {
        ENCODING
            .tokens(&header[start..end])
            .map(move |token| Token {
                id: token.id,
                bytes: start + token.bytes.start..start + token.bytes.end,
            })
    };
    let (mut tokens, mut at) = (Vec::new(), 0);
    for special in specials {
        tokens.extend(ordinary(at, special.bytes.start));
        at = special.bytes.end;
        tokens.push(special);
    }
    tokens.extend(ordinary(at, header.len()));
    tokens
}

/// The part of a block's count that is its message's header.
pub fn header_beyond_label(block: &Block) -> Tokens {
    Tokens(header_tokens(&header(block)).len() as u64 - 1)
}

pub(super) fn count(block: &Block) -> Tokens {
    header_beyond_label(block) + ENCODING.count(&text_as_seen(block, Family::Gpt))
}

/// The part of each block that a call uses. None if such a block has no part, or two calls give it different ones.
fn parts(thread: &Thread) -> Option<Vec<Option<HarmonyPart>>> {
    let is_definition = |id: &BlockId| thread.block(*id).category == Category::ToolDefinitions;
    let mut parts = vec![None; thread.blocks().len()];
    let mut sequence = Vec::new();
    for (call, changes) in thread.calls().iter().zip(thread.sequences().changes()) {
        let unchanged = changes.first().map_or(sequence.len(), |splice| splice.at);
        changes
            .iter()
            .for_each(|splice| splice.apply(&mut sequence));
        // A part depends on the neighbours, and a definition's on its whole list.
        let start = sequence[..unchanged]
            .iter()
            .rposition(|id| !is_definition(id));
        let blocks = [&sequence[start.unwrap_or(0)..], &call.reply].concat();
        let in_one_list = |a: &BlockId, b: &BlockId| {
            is_definition(a) && is_definition(b) && !thread.block(*b).opens_message
        };
        let mut runs = blocks.chunk_by(in_one_list).peekable();
        while let Some(run) = runs.next() {
            let next = runs.peek().map(|run| thread.block(run[0]));
            let found = if is_definition(&run[0]) {
                definition_parts(thread, run)?
            } else {
                vec![part_before(thread.block(run[0]), next)?]
            };
            for (id, part) in run.iter().zip(found) {
                if *parts[id.index()].get_or_insert(part) != part {
                    return None;
                }
            }
        }
    }
    Some(parts)
}

fn part_before(block: &Block, next: Option<&Block>) -> Option<HarmonyPart> {
    let is_call = block.category == Category::ToolCalls;
    let needs_name = is_call || block.role == Role::Tool;
    let has_part = block.content == Content::Text
        && (!is_call || block.role == Role::Assistant)
        && (!needs_name || block.name.as_deref().is_some_and(is_tool_name));
    let is_preamble = block.role == Role::Assistant
        && block.category == Category::Assistant
        && next.is_some_and(|next| next.category == Category::ToolCalls);
    has_part.then_some(if is_preamble {
        HarmonyPart::Preamble
    } else {
        HarmonyPart::Content
    })
}

/// The parts of one list of tools. Its namespace starts and ends in definitions that are not deferred.
fn definition_parts(thread: &Thread, list: &[BlockId]) -> Option<Vec<HarmonyPart>> {
    let is_shown = |id: &&BlockId| thread.block(**id).content == Content::Text;
    let (first, last) = (list.iter().find(is_shown)?, list.iter().rfind(is_shown)?);
    let part = |id: &BlockId| {
        let block = thread.block(*id);
        let has_part = block.role == Role::Developer
            && matches!(block.content, Content::Text | Content::Deferred)
            && has_plain_schema(&block.text);
        has_part.then_some(HarmonyPart::Definition {
            is_first: id == first,
            is_last: id == last,
        })
    };
    list.iter().map(part).collect()
}

fn is_tool_name(name: &str) -> bool {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '-' | '.');
    !name.is_empty() && name.chars().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::{Missing, Usage};

    fn definition(property: Value) -> Block {
        let parameters = json!({"type": "object", "properties": {"path": property}});
        let tool = json!({"name": "read", "description": "Reads.", "parameters": parameters});
        Block::new(Role::Developer, Category::ToolDefinitions, tool.to_string())
    }

    fn prompt() -> Block {
        Block::new(Role::User, Category::User, "Hello")
    }

    fn authored() -> Call {
        Call {
            model: Some("gpt-oss-20b".into()),
            fidelity: Fidelity::Authored,
            ..Call::default()
        }
    }

    /// Each of `sequences` holds indexes into `blocks`.
    fn is_exact_with(blocks: &[Block], call: &Call, sequences: &[&[usize]]) -> bool {
        let mut thread = Thread::default();
        for block in blocks {
            thread.add_block(block.clone(), Family::Gpt);
        }
        for sequence in sequences {
            let ids: Vec<_> = sequence.iter().copied().map(BlockId::at).collect();
            thread.add_call(call.clone(), &ids);
        }
        apply(&mut thread);
        is_exact(&thread)
    }

    #[test]
    fn only_a_whole_authored_call_to_gpt_oss_is_exact() {
        let is_exact_after = |edit: fn(&mut Call)| {
            let mut call = authored();
            edit(&mut call);
            is_exact_with(&[prompt()], &call, &[&[0]])
        };
        assert!(is_exact_after(|_| ()));
        assert!(!is_exact_after(|it| it.model = Some("gpt-4o".into())));
        assert!(!is_exact_after(|it| it.fidelity = Fidelity::Exact));
        assert!(!is_exact_after(|it| it.missing = vec![Missing::Memory]));
        assert!(!is_exact_after(|it| it.usage = Some(Usage::default())));
    }

    #[test]
    fn a_block_that_is_not_rendered_and_counted_leaves_an_estimate() {
        let plain = definition(json!({"type": "string"}));
        let edited = |block: &Block, edit: fn(&mut Block)| {
            let mut block = block.clone();
            edit(&mut block);
            block
        };
        let is_exact_alone = |block| is_exact_with(&[block], &authored(), &[&[0]]);
        assert!(is_exact_alone(plain.clone()));
        for block in [
            edited(&prompt(), |it| it.stored_tokens = Some(Tokens(9))),
            edited(&prompt(), |it| it.content = Content::Image(None)),
            edited(&prompt(), |it| it.role = Role::Tool),
            edited(&plain, |it| it.role = Role::System),
            edited(&plain, |it| it.content = Content::Deferred),
            definition(json!({"type": "string", "default": "."})),
            definition(json!({"type": "object", "properties": {}})),
        ] {
            assert!(!is_exact_alone(block.clone()), "{block:?}");
        }
    }

    #[test]
    fn a_definition_that_changes_its_place_in_the_list_has_no_one_count() {
        let tools = [(); 3].map(|()| definition(json!({"type": "string"})));
        assert!(is_exact_with(&tools, &authored(), &[&[0, 2], &[0, 1, 2]]));
        assert!(!is_exact_with(&tools, &authored(), &[&[0, 1], &[0, 1, 2]]));
    }

    #[test]
    fn a_header_has_the_ids_of_o200k_harmony() {
        let call = Block::new(Role::Assistant, Category::ToolCalls, "{}").named("get_time");
        let header = header(&call);
        let ids: Vec<_> = header_tokens(&header).iter().flat_map(|it| it.id).collect();
        let reference = tiktoken_rs::o200k_harmony_singleton();
        assert_eq!(ids, reference.encode_with_special_tokens(&header));
    }
}
