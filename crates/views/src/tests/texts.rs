//! A block's text, its tokens and a phrase's ranges all refer to one text.

use ctxview_core::Analysis;
use ctxview_core::count::Encoding;
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{Block, BlockId, Call, Category, Content, Family, Role, Thread};
use ctxview_core::model_table::ModelTable;
use serde_json::json;

use crate::texts::MOST_BYTES;
use crate::{BlockDetail, BlockTokens, Finding, texts};

const FIRST: BlockId = BlockId(0);
const MIXED: &str = "Hi 🦀👩‍🔬! 数学の鬱𠮷 Cafe\u{301} İẞ\r\n\tEND";
const FAMILIES: [Family; 6] = [
    Family::Gpt,
    Family::EarlyGpt,
    Family::ClaudeTo46,
    Family::ClaudeFrom47,
    Family::Gemini,
    Family::Unknown,
];

/// One call, which carries only `block`.
fn analysis_of(block: Block, family: Family) -> Analysis {
    let mut thread = Thread::default();
    let id = thread.add_block(block, family);
    thread.add_call(Call::default(), &[id]);
    Analysis::of(&thread, &ModelTable::bundled().into())
}

fn prompt(text: &str) -> Block {
    Block::new(Role::User, Category::User, text)
}

fn definition(description: &str) -> Block {
    let parameters = json!({"type": "object", "properties": {"path": {"type": "string"}}});
    let tool = json!({"name": "read", "description": description, "parameters": parameters});
    Block::new(Role::System, Category::ToolDefinitions, tool.to_string())
}

fn tool_call(arguments: &str) -> Block {
    Block::new(Role::Assistant, Category::ToolCalls, arguments).named("Run")
}

fn text(analysis: &Analysis) -> String {
    texts(analysis, &[FIRST]).remove(0).into()
}

fn tokens(analysis: &Analysis) -> BlockTokens {
    BlockTokens::of_each(analysis, &[FIRST]).remove(0)
}

/// What the UI would light up for the phrase.
fn lit(analysis: &Analysis, phrase: &str) -> Vec<String> {
    let units: Vec<_> = text(analysis).encode_utf16().collect();
    let finding = Finding::of(analysis, phrase, 0).unwrap();
    let ranges = finding.matches[0].ranges.iter();
    let words = ranges.map(|(start, end)| String::from_utf16(&units[*start..*end]));
    words.map(Result::unwrap).collect()
}

#[test]
fn lengths_add_up_and_never_split_a_surrogate_pair() {
    for family in FAMILIES {
        let analysis = analysis_of(prompt(MIXED), family);
        let tokens = tokens(&analysis);
        let mut units = MIXED.encode_utf16();
        let piece = |length: &u32| {
            let own: Vec<_> = units.by_ref().take(*length as usize).collect();
            assert_eq!(own.len(), *length as usize);
            String::from_utf16(&own).unwrap()
        };
        assert_eq!(tokens.lengths.iter().map(piece).collect::<String>(), MIXED);
        if family != Family::Gemini {
            assert_eq!(tokens.lengths.len() as u64, analysis.tokens(FIRST).0);
        }
    }
}

#[test]
fn a_split_character_counts_for_its_last_token_and_is_spelled_in_bytes() {
    let tokens = tokens(&analysis_of(prompt("a🦀"), Family::Gpt));
    assert_eq!(tokens.lengths, [1, 0, 0, 2]);
    let expected = json!([[1, r"\xf0\x9f"], [2, r"\xa6"], [3, r"\x80"]]);
    assert_eq!(json!(tokens.escaped), expected);
}

#[test]
fn only_a_models_own_tokens_have_ids_and_the_others_are_an_illustration() {
    for family in FAMILIES {
        let tokens = tokens(&analysis_of(prompt("user"), family));
        let ids = match family {
            Family::Gpt => Some(vec![1428]),
            Family::EarlyGpt => Some(vec![882]),
            _ => None,
        };
        assert_eq!(tokens.note.contains("illustration"), ids.is_none());
        assert_eq!(tokens.ids, ids);
        assert!(tokens.note.chars().count() <= 90, "{}", tokens.note);
    }
}

#[test]
fn a_definition_is_shown_as_it_is_counted() {
    let block = definition("Reads a 🦀 file.");
    for family in [Family::Gpt, Family::ClaudeTo46] {
        let analysis = analysis_of(block.clone(), family);
        let expected = match family {
            Family::Gpt => "// Reads a 🦀 file.\ntype read = (_: {\npath?: string,\n}) => any;\n\n",
            _ => &block.text,
        };
        assert_eq!(text(&analysis), expected);
        assert_eq!(BlockDetail::whole(&analysis, FIRST).unwrap().text, expected);
        let count = tokens(&analysis).lengths.len();
        assert_eq!(count as u64, analysis.tokens(FIRST).0);
        assert_eq!(lit(&analysis, "FILE"), ["file"]);
    }
}

#[test]
fn a_tool_calls_tokens_leave_room_for_its_framing() {
    let arguments = json!({"command": "echo \"a\"\n".repeat(200), "timeout": 5}).to_string();
    for family in FAMILIES {
        let analysis = analysis_of(tool_call(&arguments), family);
        let count = tokens(&analysis).lengths.len();
        assert!((count as u64) < analysis.tokens(FIRST).0, "{family:?}");
    }
    let shown = |family| text(&analysis_of(tool_call(r#"{"a":"b\nc","d":5}"#), family));
    assert_eq!(shown(Family::Gpt), r#"{"a":"b\nc","d":5}"#);
    assert_eq!(shown(Family::ClaudeTo46), "a: b\nc\nd: 5");
}

#[test]
fn the_remainder_is_named_by_its_cause() {
    let remainder = |block, family| tokens(&analysis_of(block, family)).remainder;
    assert_eq!(remainder(tool_call("{}"), Family::Gpt), "framing");
    assert_eq!(remainder(prompt("Hi"), Family::Gemini), "another tokenizer");
    for (content, name) in [
        (Content::Image(None), "image"),
        (Content::Pages(2), "PDF"),
        (Content::Sealed(900), "encrypted"),
        (Content::Opaque(None), "not readable"),
    ] {
        let mut block = prompt("");
        block.content = content;
        assert_eq!(remainder(block, Family::Gpt), name);
    }
}

#[test]
fn a_deferred_tool_and_an_unknown_id_have_no_text() {
    let mut block = definition("Reads.");
    block.content = Content::Deferred;
    let analysis = analysis_of(block, Family::Gpt);
    let ids = [FIRST, BlockId(9)];
    assert_eq!(texts(&analysis, &ids), ["", ""]);
    let tokens = BlockTokens::of_each(&analysis, &ids);
    assert_eq!([tokens[0].lengths.len(), tokens[1].lengths.len()], [0, 0]);
}

#[test]
fn neither_a_masked_word_nor_its_ids_are_given() {
    let secret = " zebra";
    let secret_ids: Vec<_> = Encoding::O200k.tokens(secret).map(|it| it.id).collect();
    let mask = Mask::new(Privacy::Full, &["zebra".into()]);
    let escaped = tool_call(r#"{"a":"Feed the z\u0065bra now"}"#);
    let words = "Feed the zebra now";
    for block in [prompt(words), definition(words), escaped] {
        for family in [Family::Gpt, Family::ClaudeTo46] {
            let analysis = analysis_of(block.clone(), family).masked(&mask);
            let (text, tokens) = (text(&analysis), tokens(&analysis));
            assert!(text.contains("Feed the [hidden] now"), "{text}");
            assert_eq!(tokens.lengths.iter().sum::<u32>() as usize, text.len());
            let mut ids = tokens.ids.into_iter().flatten();
            assert!(!ids.any(|id| secret_ids.contains(&Some(id))));
            assert_eq!(tokens.remainder, "masked text");
            assert_eq!(lit(&analysis, "zebra"), [""; 0]);
            assert_eq!(lit(&analysis, "now"), ["now"]);
        }
    }
}

#[test]
fn structure_alone_has_no_text_and_no_tokens() {
    for block in [prompt(MIXED), definition("Reads"), tool_call(r#"{"a":1}"#)] {
        for family in FAMILIES {
            let mask = Mask::new(Privacy::Structure, &[]);
            let analysis = analysis_of(block.clone(), family).masked(&mask);
            let tokens = tokens(&analysis);
            assert_eq!(text(&analysis), "");
            assert!(tokens.lengths.is_empty() && tokens.escaped.is_empty());
            assert!(tokens.ids.is_none_or(|ids| ids.is_empty()));
            assert_eq!(tokens.remainder, "masked text");
        }
    }
}

#[test]
fn ranges_are_in_utf16_units_and_at_most_twenty() {
    let analysis = analysis_of(prompt(&"🦀数 Two\n  words ".repeat(30)), Family::Gpt);
    assert_eq!(lit(&analysis, "two words"), ["Two\n  words"; 20]);
}

#[test]
fn a_range_covers_the_escapes_that_spell_the_phrase() {
    let arguments =
        r#"{"a":"\ud83e\udd80 gr\u00fcn\nund","b":"grün und","c":"{\"d\":\"grün\\nund\"}"}"#;
    let analysis = analysis_of(tool_call(arguments), Family::Gpt);
    let expected = [r"gr\u00fcn\nund", "grün und", r"grün\\nund"];
    assert_eq!(lit(&analysis, "grün und"), expected);
}

#[test]
fn a_huge_text_is_cut_between_characters_and_says_so() {
    let mut block = prompt(&"数".repeat(MOST_BYTES / 3 + 100));
    block.stored_tokens = Some(Default::default());
    let text = text(&analysis_of(block, Family::Gpt));
    let (shown, mark) = text.split_once('\n').unwrap();
    assert_eq!(shown.len(), MOST_BYTES / 3 * 3);
    assert_eq!(mark, "[ctxview shows only the first 16 MB of this block]");
}
