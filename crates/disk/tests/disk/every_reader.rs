//! The test that all readers share.

use std::io::Write;

use ctxview_core::Analysis;
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{Block, Call};
use ctxview_core::model_table::ModelTable;
use ctxview_disk::open_log;
use ctxview_lesson::{Plan, freeze};
use ctxview_session::{Log, ThreadRef};
use rayon::prelude::*;
use serde_json::Value;

use crate::invariants::{assert_sound, assert_well_formed};
use crate::samples::{Sample, Store};

#[test]
fn the_models_invariants_hold() {
    for sample in Sample::all() {
        println!("{}", sample.name);
        let sessions = sample.store().sessions();
        assert!(
            sessions
                .iter()
                .any(|session| !session.thread().calls().is_empty())
        );
        for session in sessions {
            assert_eq!(session.format(), sample.format());
            assert_sound(&session, &ModelTable::bundled());
            assert_well_formed(session.thread());
        }
    }
}

#[test]
fn a_frozen_lesson_has_the_accounts_of_its_source_whatever_becomes_of_the_text() {
    let models = ModelTable::bundled().into();
    for sample in Sample::all() {
        let logs = sample.store().sessions();
        let longest = logs.iter().max_by_key(|log| log.thread().calls().len());
        let source = [Analysis::of(longest.unwrap().thread(), &models)];
        for privacy in [Privacy::Structure, Privacy::Masked] {
            let frozen = freeze(&source, &Plan::whole(privacy), &Mask::new(privacy, &[])).unwrap();
            let copy = Analysis::of(frozen.reading.thread(None).unwrap(), &models);
            assert_eq!(copy.accounts(), source[0].accounts(), "{}", sample.name);
        }
    }
}

/// Follows each thread from when it can first be opened, while `steps` grow the store.
fn assert_follows(sample: &Sample, store: &Store, steps: impl Iterator<Item = bool>) {
    let ids: Vec<_> = sample
        .store()
        .refs()
        .into_iter()
        .map(|reference| reference.id)
        .collect();
    let open = |id: &Option<String>| {
        open_log(&ThreadRef {
            path: store.path.clone(),
            id: id.clone(),
        })
    };
    let mut followers: Vec<Option<Log>> = ids.iter().map(|_| None).collect();
    for is_at_a_seam in steps {
        for (id, follower) in ids.iter().zip(&mut followers) {
            let refreshed = follower.as_mut().map(Log::refresh);
            if let Some(Err(error)) = refreshed {
                panic!("{} cannot be followed: {error}", sample.name);
            }
            match (is_at_a_seam.then(|| open(id)), follower) {
                (Some(fresh), Some(follower)) => assert!(
                    follower.thread() == fresh.unwrap().thread(),
                    "{} differs on the way",
                    sample.name
                ),
                (Some(fresh), none) => *none = fresh.ok(),
                (None, _) => {}
            }
        }
    }
    for (follower, whole) in followers.iter().zip(sample.store().sessions()) {
        assert!(
            follower.as_ref().unwrap().thread() == whole.thread(),
            "{} differs at the end",
            sample.name
        );
    }
}

#[test]
fn following_a_store_as_it_grows_gives_what_reading_it_whole_gives() {
    Sample::all().par_iter().for_each(|sample| {
        let store = Store::empty();
        if sample.is_sql() {
            let writer = store.writer();
            let steps = sample
                .text
                .lines()
                .map(|statement| writer.execute_batch(statement).is_ok());
            return assert_follows(sample, &store, steps);
        }
        // A document is read again whole, so it needs fewer cuts than a log, which gets one at every byte.
        let pieces = sample
            .text
            .as_bytes()
            .chunks(if sample.is_lines() { 1 } else { 97 });
        let mut file = std::fs::File::create(&store.path).unwrap();
        let steps = pieces.map(|piece| {
            file.write_all(piece).unwrap();
            piece.len() > 1 || piece == b"\n"
        });
        assert_follows(sample, &store, steps);
    });
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(unit)
        .collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn as_they_arrive(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let records: Vec<Value> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let whole = match &records[..] {
        [only] => only.clone(),
        _ => Value::from(records.clone()),
    };
    let one_by_one: String = records
        .iter()
        .map(|record| format!("{record:#}\n"))
        .collect();
    vec![
        ("a byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        (
            "blank lines",
            format!("\n \n{}", text.replace('\n', "\n\n")).into(),
        ),
        ("no last line end", text.trim_end().into()),
        ("UTF-16 from PowerShell", utf16(text, u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(text, u16::to_be_bytes)),
        ("a pretty-printed array", format!("{whole:#}").into()),
        ("one long line", whole.to_string().into()),
        ("pretty-printed records", one_by_one.into()),
        ("gzip", gzip(text.as_bytes())),
        ("gzipped UTF-16", gzip(&utf16(text, u16::to_le_bytes))),
        ("Zstandard", zstd::encode_all(text.as_bytes(), 1).unwrap()),
    ]
}

/// Everything but the line numbers.
fn content(session: &Log) -> impl PartialEq + use<> {
    let thread = session.thread();
    let blocks: Vec<_> = thread
        .blocks()
        .iter()
        .map(|block| Block {
            line: None,
            ..block.clone()
        })
        .collect();
    let calls: Vec<_> = thread
        .calls()
        .iter()
        .map(|call| Call {
            line: None,
            ..call.clone()
        })
        .collect();
    (
        session.format(),
        thread.title.clone(),
        blocks,
        calls,
        thread.sequences().clone(),
        session.problems().len(),
    )
}

#[test]
fn a_file_that_was_saved_another_way_gives_the_clean_files_result() {
    for sample in Sample::all().iter().filter(|sample| !sample.is_sql()) {
        let clean: Vec<_> = sample.store().sessions().iter().map(content).collect();
        for (way, bytes) in as_they_arrive(&sample.text) {
            let store = Store::empty();
            store.write(bytes);
            assert!(
                store.sessions().iter().map(content).collect::<Vec<_>>() == clean,
                "{} with {way}",
                sample.name
            );
        }
    }
}

#[test]
fn a_compressed_file_that_breaks_off_gives_its_start_and_says_so() {
    let log = crate::files::dialogue(&["Hello", "Hi"]).repeat(2000);
    let packed = gzip(log.as_bytes());
    let store = Store::empty();
    store.write(&packed[..packed.len() / 2]);
    let session = store.sessions().remove(0);
    assert!((1..2000).contains(&session.thread().calls().len()));
    assert!(session.problems()[0].message.contains("breaks off"));
}
