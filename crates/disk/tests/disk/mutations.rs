//! Seeded damage to every sample. `scripts/fuzz` runs the same for longer, and on other files.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::time::{Duration, Instant};

use ctxview_core::model_table::ModelTable;
use ctxview_disk::open_log;
use ctxview_session::ThreadRef;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::invariants::assert_sound;
use crate::samples::{Sample, Store};

const ROUNDS_IN_A_TEST: u64 = 25;
const LONGEST_READ: Duration = Duration::from_secs(20);

fn odd_value(rng: &mut Rng) -> Value {
    let values = [
        json!(null),
        json!(true),
        json!(0),
        json!(-1),
        json!(u64::MAX),
        json!(1e300),
        json!(""),
        json!("é🦀\n"),
        json!([]),
        json!([null]),
        json!({}),
        json!([{"type": 7}]),
    ];
    values[rng.usize(..values.len())].clone()
}

/// A value somewhere inside `value`.
fn somewhere<'a>(value: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let length = value
        .as_array()
        .map(Vec::len)
        .or(value.as_object().map(|fields| fields.len()));
    let Some(length) = length.filter(|length| *length > 0 && rng.u8(..8) > 0) else {
        return value;
    };
    let index = rng.usize(..length);
    match value {
        Value::Array(items) => somewhere(&mut items[index], rng),
        other => somewhere(
            other
                .as_object_mut()
                .unwrap()
                .values_mut()
                .nth(index)
                .unwrap(),
            rng,
        ),
    }
}

/// Borrowing a value from elsewhere in the file makes cycles, repeated ids and misplaced markers.
fn mutate(root: &mut Value, rng: &mut Rng) {
    let borrowed = somewhere(root, rng).clone();
    match (somewhere(root, rng), rng.u8(..6)) {
        (Value::Array(items), 0..=4) if !items.is_empty() => {
            let (a, b) = (rng.usize(..items.len()), rng.usize(..items.len()));
            match rng.u8(..3) {
                0 => items.swap(a, b),
                1 => items.insert(b, items[a].clone()),
                _ => _ = items.remove(a),
            }
        }
        (Value::String(text), 0) => {
            text.truncate(text.floor_char_boundary(rng.usize(..=text.len())))
        }
        (Value::String(text), 1) => {
            text.insert(text.floor_char_boundary(rng.usize(..=text.len())), '🦀')
        }
        (place, 2 | 3) => *place = borrowed,
        (place, _) => *place = odd_value(rng),
    }
}

fn damaged_text(sample: &Sample, rng: &mut Rng) -> Vec<u8> {
    let records = serde_json::Deserializer::from_str(&sample.text).into_iter::<Value>();
    let mut root: Value = records.map_while(Result::ok).collect();
    (0..rng.usize(1..12)).for_each(|_| mutate(&mut root, rng));
    let records = root
        .as_array()
        .map_or(std::slice::from_ref(&root), Vec::as_slice);
    let mut bytes = records
        .iter()
        .map(|record| format!("{record}\n"))
        .collect::<String>()
        .into_bytes();
    if let Some(at) = (!bytes.is_empty() && rng.u8(..4) == 0).then(|| rng.usize(..bytes.len())) {
        bytes[at] = rng.u8(..);
    }
    bytes
}

/// Loses, repeats and reorders statements, and damages the JSON that is quoted in them.
fn damaged_statements(sample: &Sample, rng: &mut Rng) -> Vec<String> {
    let mut statements: Vec<_> = sample.text.lines().map(str::to_owned).collect();
    for _ in 0..rng.usize(1..6) {
        let (a, b) = (rng.usize(..statements.len()), rng.usize(..statements.len()));
        let mut parts: Vec<_> = statements[a].split('\'').map(str::to_owned).collect();
        let part = rng.usize(..parts.len()) | 1;
        match (rng.u8(..5), parts.get_mut(part)) {
            (0, _) => statements.swap(a, b),
            (1, _) => statements[a] = statements[b].clone(),
            (_, Some(quoted)) => {
                let mut value = serde_json::from_str(quoted).unwrap_or_default();
                mutate(&mut value, rng);
                *quoted = value.to_string().replace('\'', "");
                statements[a] = parts.join("'");
            }
            _ => {}
        }
    }
    statements
}

/// How many threads opened. None if reading one panicked or hung.
fn read_damaged(sample: &Sample, seed: u64, table: &ModelTable) -> Option<usize> {
    let (mut rng, store) = (Rng::with_seed(seed), Store::empty());
    if sample.is_sql() {
        let writer = store.writer();
        // A statement that the damage made invalid is one more that is lost.
        damaged_statements(sample, &mut rng)
            .iter()
            .for_each(|statement| _ = writer.execute_batch(statement));
    } else {
        store.write(damaged_text(sample, &mut rng));
    }
    let started = Instant::now();
    let read = AssertUnwindSafe(|| {
        let refs = store.refs().into_iter().chain([ThreadRef {
            path: store.path.clone(),
            id: None,
        }]);
        refs.filter_map(|reference| open_log(&reference).ok())
            .inspect(|session| assert_sound(session, table))
            .count()
    });
    let opened = std::panic::catch_unwind(read).ok();
    opened.filter(|_| started.elapsed() < LONGEST_READ)
}

#[test]
fn damage_never_breaks_a_reader_or_the_accounting() {
    let variable = |name| std::env::var(name).ok();
    let number = |name| variable(name).map(|text| text.parse::<u64>().unwrap());
    let mut samples = Sample::all();
    samples.extend(
        variable("FUZZ_FILES")
            .iter()
            .flat_map(|files| files.lines())
            .map(|file| Sample::at(Path::new(file))),
    );
    let deadline =
        number("FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let first = number("FUZZ_SEED").unwrap_or(0);
    let goes_on = |seed: &u64| {
        deadline.map_or(*seed < first + ROUNDS_IN_A_TEST, |deadline| {
            Instant::now() < deadline
        })
    };

    let table = ModelTable::bundled();
    let (mut rounds, mut opened, mut broken) = (0, vec![0; samples.len()], Vec::new());
    for seed in (first..).take_while(goes_on) {
        rounds += 1;
        for (sample, opened) in samples.iter().zip(&mut opened) {
            match read_damaged(sample, seed, &table) {
                Some(threads) => *opened += threads.min(1),
                None => broken.push(format!("{} with FUZZ_SEED={seed}", sample.name)),
            }
        }
    }
    let (tried, all_opened) = (rounds * samples.len(), opened.iter().sum::<usize>());
    println!("{tried} damaged files were read, and {all_opened} of them opened");
    assert_eq!(broken, Vec::<String>::new());
    // A file that is refused tests neither a reader nor the accounting.
    assert!(2 * all_opened > tried);
    for (sample, opened) in samples.iter().zip(opened) {
        let has_had_its_chance = rounds as u64 >= ROUNDS_IN_A_TEST;
        assert!(
            opened > 0 || !has_had_its_chance,
            "{} never opened",
            sample.name
        );
    }
}
