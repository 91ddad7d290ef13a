use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use ctxview_core::count::Encoding;
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::claude_log::Log;
use crate::home::{Home, assert_says, column, items};

/// Each secret holds it, so that any remnant of one is found.
const MARK: &str = "Zq7Xw9";
const PROSE: &str = "quince";
const HOSTILE: &str = "=1+1 </script><!--<script><img src=x onerror=alert(1)>\u{1b}[2J";

const TEXT_EXPORTS: [&str; 13] = [
    "html",
    "lesson",
    "worksheet",
    "answers",
    "svg",
    "svg --view timeline",
    "svg --view eviction",
    "svg --view bytes",
    "csv",
    "csv --view call",
    "json",
    "json --view call",
    "json --view eviction",
];

fn planted() -> Home {
    let key = ["sk", "ant", "api03", &MARK.repeat(8)].join("-");
    let file = format!("/home/{MARK}/{PROSE}/{PROSE}.env");
    let mut log = Log::new();
    log.user(format!("{HOSTILE} {key} for the {PROSE}"));
    log.read(1000, PROSE, &file);
    log.result(
        PROSE,
        &format!(
            "password = \"{MARK}!\"\nwrite to {MARK}@example.org\n{}",
            "a line\n".repeat(300)
        ),
    );
    log.read(3000, "second", &format!("/home/{MARK}/{HOSTILE}"));
    log.result("second", &format!("drwxr-xr-x 2 {MARK} staff {PROSE}"));
    log.reply(3200, &format!("The {PROSE} uses {key}."));
    log.set_on_all(json!({"cwd": format!("/home/{MARK}/{PROSE}")}));
    Home::with(log)
}

/// A page's packed part is added in the clear.
fn export(home: &Home, arguments: &str) -> String {
    home.json(&format!("export {arguments} -o out"));
    let mut text = std::fs::read_to_string(home.path("out")).unwrap();
    std::fs::remove_file(home.path("out")).unwrap();
    if let Some((_, rest)) = text.split_once("type=\"application/gzip\">") {
        let packed = BASE64_STANDARD
            .decode(rest.split_once('<').unwrap().0)
            .unwrap();
        let mut views = String::new();
        GzDecoder::new(&packed[..])
            .read_to_string(&mut views)
            .unwrap();
        text += &views.replace('<', "");
    }
    text
}

#[test]
fn no_format_holds_a_secret_and_hostile_text_is_inert() {
    let home = planted();
    for format in TEXT_EXPORTS {
        let text = export(&home, &format!("log.jsonl --format {format} --text masked"));
        assert!(!text.contains(MARK) && !text.contains('\u{1b}'), "{format}");
        if format.starts_with("csv") {
            assert!(!text.contains(",=") && !text.contains(",\"="), "{text}");
        } else if !format.starts_with("json") && format != "lesson" {
            assert!(
                !text.contains("<img src=x") && !text.contains("<!--<script"),
                "{format}"
            );
        }
    }
    assert_says(&export(&home, "log.jsonl --format html --text full"), MARK);
}

#[test]
fn unasked_no_word_of_the_log_is_left() {
    let home = planted();
    for format in TEXT_EXPORTS {
        let text = export(&home, &format!("log.jsonl --format {format}"));
        for word in [MARK, PROSE, "onerror=alert", "log.jsonl"] {
            assert!(!text.contains(word), "{word} in {format}");
        }
    }
}

#[test]
fn a_masked_phrase_holds_in_every_later_export_of_that_session() {
    let home = planted();
    std::fs::copy(home.path("log.jsonl"), home.path("other/copy.jsonl")).unwrap();
    home.write(
        "other/log.jsonl",
        Log::new().user("Prune the quince").reply(900, "Done."),
    );
    export(&home, "log.jsonl --format csv --mask QUINCE");
    for format in TEXT_EXPORTS {
        for text in ["masked", "full"] {
            let arguments = format!("other/../log.jsonl --format {format} --text {text}");
            assert!(!export(&home, &arguments).contains(PROSE), "{arguments}");
        }
    }
    assert!(!export(&home, "other/copy.jsonl --format lesson --text masked").contains(PROSE));
    assert_says(
        &export(&home, "other/log.jsonl --format lesson --text masked"),
        PROSE,
    );
    assert_says(
        &export(
            &home,
            "log.jsonl --format lesson --text masked --unmask quince",
        ),
        PROSE,
    );

    let stored = walk(&home.path("."))
        .into_iter()
        .find(|path| path.ends_with("phrases.json"));
    std::fs::write(stored.unwrap(), "{").unwrap();
    let run = home.run("export log.jsonl --format html --text masked -o out");
    assert_eq!(run.status, 1);
    assert_says(&run.stderr, "phrases.json");
}

fn walk(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries
        .flat_map(|entry| [walk(&entry.path()), vec![entry.path()]].concat())
        .collect()
}

#[test]
fn a_session_and_its_sub_agents_share_their_secrets_and_phrases() {
    let (mut parent, mut agent) = (Log::new(), Log::new());
    parent
        .user("Find the login")
        .reply(1000, "It is swordfish, for the quince.");
    agent.user("Find the login").read(900, "a", ".env");
    agent
        .result("a", "DB_PASS=swordfish")
        .reply(1000, "For the quince.");
    agent.set_on_all(json!({"isSidechain": true, "agentId": "a"}));
    let home = Home::empty();
    home.write("main.jsonl", parent);
    home.write("main/subagents/agent-a.jsonl", agent);

    let text = export(
        &home,
        "main.jsonl --format lesson --text masked --mask quince",
    );
    assert_says(&text, "It is [secret], for the [hidden].");
    let text = export(
        &home,
        "main/subagents/agent-a.jsonl --format lesson --text masked",
    );
    assert_says(&text, "For the [hidden].");
}

#[test]
fn a_review_has_the_text_what_was_hidden_and_the_suspects() {
    let mut log = Log::new();
    log.user("Ask Mary Jones whether DB_PW=swordfish")
        .reply(1000, "I cannot.");
    let home = Home::with(log);
    let review = &home.json("export log.jsonl --format html --text masked --review")["review"];
    assert_eq!(column(&review["hidden"], "text"), json!(["swordfish"]));
    assert_eq!(column(&review["suspects"], "text"), json!(["Mary Jones"]));
    assert_says(
        &review["passages"].to_string(),
        "Ask Mary Jones whether DB_PW=[secret]",
    );

    let review = &home.json("export log.jsonl --format html --text full --review")["review"];
    assert_eq!(
        column(&review["suspects"], "text"),
        json!(["swordfish", "Mary Jones"])
    );
    let run = home.run("export log.jsonl --format html --text masked -o out");
    assert_says(&run.stderr, "Texts hidden: 1. Suspects left readable: 1.");
    assert!(!run.stderr.contains("swordfish"));
}

#[test]
fn a_page_has_no_notes_and_a_lesson_keeps_them() {
    let lesson = json!({
        "ctxview_lesson": 1, "title": "Tea",
        "blocks": [{"id": "ask", "role": "user", "category": "user", "text": "Green tea?"}],
        "calls": [{"add": ["ask"]}],
        "steps": [{"call": 1, "caption": "It sends {tokens}.", "notes": "Mind the quince."}],
    });
    let home = Home::with(lesson);
    for text in ["", "--text full"] {
        let page = export(&home, &format!("log.jsonl --format html {text}"));
        assert!(page.contains("Green tea?") && !page.contains(PROSE));
    }
    let copy = export(&home, "log.jsonl --format lesson");
    assert!(copy.contains(PROSE) && copy.contains("It sends {tokens}."));
}

#[test]
fn a_page_holds_the_tokens_of_the_texts_that_it_holds() {
    let text = "Green 🍵 for quince?";
    let home = Home::with(json!({
        "ctxview_lesson": 2, "title": "Tea", "model": "gpt-4o",
        "blocks": [{"id": "ask", "role": "user", "category": "user", "text": text}],
        "calls": [{"add": ["ask"]}],
    }));
    for (arguments, shown) in [
        ("--text full", text),
        ("--text full --mask quince", "Green 🍵 for [hidden]?"),
        ("--text none", ""),
    ] {
        let page = export(&home, &format!("log.jsonl --format html {arguments}"));
        let first_session = |before: &str| {
            let json = page.split_once(before).unwrap().1;
            let mut values = serde_json::Deserializer::from_str(json).into_iter::<Value>();
            values.next().unwrap().unwrap()[0].take()
        };
        let content = first_session("id=\"page-content\" type=\"application/json\">");
        assert_eq!(content["details"][0]["text"], shown);
        let tokens = &first_session("</html>\n")["tokens"][0];
        let ids: Vec<_> = Encoding::O200k.tokens(shown).map(|it| it.id).collect();
        assert_eq!(tokens["ids"], json!(ids));
        assert_eq!(tokens["remainder"] == "masked text", shown != text);
    }
}

#[test]
fn the_tables_have_the_figures_of_report_and_simulate() {
    let home = planted();
    let table = |arguments| {
        serde_json::from_str::<Value>(&export(
            &home,
            &format!("log.jsonl --format json {arguments}"),
        ))
        .unwrap()
    };
    assert_eq!(table("--text masked")["calls"], home.report()["calls"]);
    assert_eq!(
        column(&table("--call 2")["blocks"], "tokens"),
        column(&home.blocks(2), "tokens")
    );
    let simulated = column(&home.simulate("keep-recent", 1500), "tokens");
    assert_eq!(
        table("--view eviction --budget 1500")["strategies"][2]["sizes"],
        simulated
    );

    let csv = export(&home, "log.jsonl --format csv");
    let tokens: Vec<_> = csv
        .lines()
        .map(|line| line.split(',').nth(5).unwrap())
        .collect();
    assert_eq!(tokens, ["tokens", "1000", "3000", "3200"]);
}

#[test]
fn the_answers_are_computed_and_only_in_the_key() {
    let home = planted();
    let (sheet, key) = (
        export(&home, "log.jsonl --format worksheet"),
        export(&home, "log.jsonl --format answers"),
    );
    assert_eq!(sheet.matches("<li>").count(), key.matches("<li>").count());
    assert_says(&sheet, "overflow a window of 2,000 tokens");
    for answer in [
        "7,200.",
        "Call 2, with 3,000.",
        "200 are new; 93.8% is sent again.",
    ] {
        assert_says(&key, answer);
        assert!(!sheet.contains(answer));
    }
}

#[test]
fn a_png_is_a_slide() {
    let home = planted();
    home.json("export log.jsonl --format png -o out.png");
    let png = std::fs::read(home.path("out.png")).unwrap();
    assert_eq!(png[..4], *b"\x89PNG");
    assert_eq!(
        png[16..24],
        [1920u32.to_be_bytes(), 1080u32.to_be_bytes()].concat()
    );
}

#[test]
fn every_bundled_lesson_makes_a_page_under_two_megabytes() {
    let home = Home::empty();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../captures")).unwrap() {
        let path = file.unwrap().path();
        let written = home.json(&format!(
            "export lesson:{} --format html -o out",
            path.file_stem().unwrap().display()
        ));
        assert!(written["bytes"].as_u64().unwrap() < 2_000_000, "{path:?}");
    }
}

#[test]
fn a_wrong_call_is_refused_and_the_log_is_never_replaced() {
    let home = planted();
    for (arguments, status, words) in [
        ("--format svg --call 9 -o out", 2, "from 1 to 3"),
        ("--format pdf -o out", 2, "html, svg, png"),
        ("--format svg -o new/", 1, "is a folder"),
        ("--format svg --call 1.5 -o out", 2, "whole number"),
        ("--format lesson -o log.jsonl --force", 1, "never replaces"),
    ] {
        let run = home.run(&format!("export log.jsonl {arguments}"));
        assert_eq!(run.status, status);
        assert_says(&run.stderr, words);
    }
    assert_eq!(items(&home.report()["calls"]).len(), 3);
}

#[test]
fn a_real_sessions_worksheet_asks_only_what_its_tables_answer() {
    let mut log = Log::new();
    log.user("Hello").read(9000, "t1", "a.txt");
    let home = Home::with(log.result("t1", "pears").reply(9100, "Hi"));
    let sheet = export(&home, "log.jsonl --format worksheet");
    assert_says(&sheet, "<td>Role labels<td>the vendor<td>");
    assert_says(&sheet, "Not in this log: system prompt");
    assert!(!sheet.contains("role label do you expect"));
    let unlogged = home.calls("unlogged")[1].as_f64().unwrap();
    let share = format!("or {:.1}% of the total", 100.0 * unlogged / 9100.0);
    assert_says(&export(&home, "log.jsonl --format answers"), &share);

    // Without the provider's totals, our sums leave out most of each call.
    let home = Home::with(
        json!({"type": "user_msg", "content": "Hello"}).to_string()
            + "\n"
            + json!({"type": "assistant_msg", "content": "Hi"})
                .to_string()
                .as_str()
            + "\n",
    );
    let key = export(&home, "log.jsonl --format answers");
    assert_eq!(key.matches("<li>").count(), 1);
    assert_says(&key, "No: that takes a total from the provider");
}
