//! Holds what each sample is read as against a snapshot. `INSTA_UPDATE=always` writes them anew.
//!
//! A sample's name starts with its format's. A `.sql` sample makes a database, and a folder holds a
//! log called `index.jsonl` with its side files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ctxview_core::model::{
    Block, BlockId, Call, CallKind, Content, Evidence, Fidelity, Origin, Thread, Usage,
};
use ctxview_core::text::excerpt;
use ctxview_readers::database::Database;
use ctxview_readers::{FORMATS, LogLocation, Reading, Sink, database_outlines};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/samples");
const LONGEST_TEXT: usize = 60;

#[test]
fn every_format_has_a_sample_that_matches_its_snapshot() {
    let mut sampled = BTreeSet::new();
    for path in paths_in(Path::new(SAMPLES)) {
        let name = path.file_name().unwrap().to_str().unwrap();
        // A lesson is no log: the `lesson` crate reads it.
        if name.starts_with("lesson.") {
            continue;
        }
        let mut lines = Vec::new();
        for reading in read(&path) {
            assert_eq!(name.split('.').next(), Some(reading.format.name));
            sampled.insert(reading.format.name);
            for (id, thread) in reading.threads() {
                lines.extend(thread_lines(id, thread));
                lines.extend(thread.warnings.iter().map(|it| format!("problem: {it}")));
            }
            for problem in reading.problems() {
                lines.push(format!("problem: {}", problem.message));
            }
        }
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, lines.join("\n"));
        });
    }
    let formats = FORMATS.iter().map(|format| format.name);
    assert_eq!(sampled, formats.collect(), "a format lacks a sample");
}

#[test]
fn advice_leads_up_to_a_command_only_where_there_is_one() {
    for format in FORMATS {
        let leads_up = format.how_to_see_the_rest.ends_with(':');
        assert_eq!(
            leads_up,
            format.command_to_record.is_some(),
            "{}",
            format.name
        );
    }
}

fn paths_in(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// A database gives one reading for each of its threads.
fn read(sample: &Path) -> Vec<Reading> {
    let (path, side_files) = match sample.is_dir() {
        true => (sample.join("index.jsonl"), paths_in(sample)),
        false => (sample.to_owned(), BTreeSet::new()),
    };
    let text = fs::read_to_string(&path).unwrap();
    let with_bytes = |file: PathBuf| (file.clone(), fs::read(file).unwrap());
    let log = LogLocation::in_memory(path, side_files.into_iter().map(with_bytes));
    if sample.extension().is_none_or(|it| it != "sql") {
        return vec![Reading::of_bytes(FORMATS, &log, text.as_bytes()).unwrap()];
    }
    let connection = rusqlite::Connection::open_in_memory().unwrap();
    connection.execute_batch(&text).unwrap();
    let database = Database::new(connection, log).unwrap();
    let outlines = database_outlines(FORMATS, &database).unwrap().into_iter();
    outlines
        .map(|outline| Reading::of_database(FORMATS, &database, outline.id.as_deref()).unwrap())
        .collect()
}

/// One line of a snapshot. Facts that have their usual value are left out.
struct Facts(Vec<String>);

impl Facts {
    fn add(&mut self, name: &str, value: Option<impl ToString>) {
        let fact = value.map(|value| format!("{name} {}", value.to_string()));
        self.0.extend(fact);
    }

    fn add_if(&mut self, is_so: bool, fact: impl ToString) {
        self.0.extend(is_so.then(|| fact.to_string()));
    }

    fn add_unless<T: PartialEq + std::fmt::Debug>(&mut self, value: T, usual: T) {
        self.add_if(value != usual, format!("{value:?}"));
    }

    fn line(self) -> String {
        self.0.join(", ")
    }
}

fn thread_lines(id: Option<&str>, thread: &Thread) -> Vec<String> {
    let mut facts = Facts(vec![format!("== thread {}", id.unwrap_or("main"))]);
    facts.add("title", thread.title.as_ref());
    facts.add("project", thread.project.as_ref());
    facts.add_if(thread.is_sub_agent, "sub-agent");
    for (model, limit) in &thread.recorded_windows {
        facts.add(&format!("limit of {model}"), Some(limit.0));
    }
    let mut lines = vec![facts.line()];
    for (index, block) in thread.blocks().iter().enumerate() {
        lines.push(format!("{} {}", BlockId::at(index), block_line(block)));
    }
    for block in thread.unsent() {
        lines.push(format!("unsent {}", block_line(block)));
    }
    for (index, call) in thread.calls().iter().enumerate() {
        lines.push(call_line(index, call));
        let sent = names(&thread.sequences().at(index));
        lines.push(format!("    [{sent}] -> [{}]", names(&call.reply)));
        if let Some(compaction) = &call.compaction {
            let (automatic, swept) = (compaction.automatic, names(&compaction.swept));
            lines.push(format!(
                "    compacted, automatic {automatic}, swept [{swept}]"
            ));
        }
        lines.extend(call.usage.map(usage_line));
    }
    lines
}

fn block_line(block: &Block) -> String {
    let mut facts = Facts(vec![format!(
        "{} {}",
        block.role.key(),
        block.category.key()
    )]);
    facts.add("named", block.name.as_ref());
    facts.add("id", block.tool_call_id.as_ref());
    facts.add("cause", block.cause.as_ref());
    facts.add("marked", block.mark.map(|mark| mark.key()));
    facts.add("replaces", block.replaces);
    facts.add("line", block.line);
    facts.add_if(block.is_skill_list, "lists skills");
    facts.add_unless(block.origin, Origin::usual_for(block.category));
    facts.add_unless(block.evidence, Evidence::Recorded);
    facts.add_unless(block.content, Content::Text);
    let text = block.text.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("{}: `{}`", facts.line(), excerpt(&text, LONGEST_TEXT))
}

fn call_line(index: usize, call: &Call) -> String {
    let time = call
        .time
        .map(|time| jiff::Timestamp::from_second(time).unwrap());
    let mut facts = Facts(vec![format!("call {}", index + 1)]);
    facts.add("prompt", Some(call.prompt));
    facts.add("follows", call.follows.map(|index| index + 1));
    facts.add("model", call.model.as_ref());
    facts.add("time", time);
    facts.add("line", call.line);
    facts.add("reserve", call.reply_reserve.map(|tokens| tokens.0));
    facts.add_if(call.inherited, "inherited");
    facts.add_unless(call.kind, CallKind::Main);
    facts.add_unless(call.fidelity, Fidelity::Rebuilt);
    facts.add_if(
        !call.missing.is_empty(),
        format!("lacks {:?}", call.missing),
    );
    facts.line()
}

fn usage_line(usage: Usage) -> String {
    let mut facts = Facts(vec![format!("    input {}", usage.input.0)]);
    for (name, tokens) in [
        ("cache read", usage.cache_read),
        ("cache write", usage.cache_write),
        ("for an hour", usage.cache_write_1h),
        ("output", usage.output),
        ("reasoning", usage.reasoning),
    ] {
        facts.add(name, tokens.map(|tokens| tokens.0));
    }
    facts.add("cost", usage.cost);
    facts.add_if(usage.is_sum, "a sum of requests");
    facts.line()
}

fn names(ids: &[BlockId]) -> String {
    let names: Vec<_> = ids.iter().map(BlockId::to_string).collect();
    names.join(" ")
}
