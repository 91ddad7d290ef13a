use std::fs;
use std::time::Duration;

use ctxview_disk::Library;
use ctxview_disk::watching::Watch;
use tokio::time::timeout;

use crate::files::{LogFile, dialogue, texts};
use crate::samples::{Sample, Store};

/// Generous, and yet shorter than the time after which watched folders are polled anyway.
const PATIENCE: Duration = Duration::from_secs(20);

fn titles(library: &Library) -> Vec<String> {
    let sessions = library.listing().sessions.into_iter();
    let mut titles: Vec<_> = sessions.map(|session| session.title).collect();
    titles.sort();
    titles
}

async fn wait_for_titles(watch: &mut Watch, library: &mut Library, expected: &[&str]) {
    let follow = async {
        while titles(library) != expected {
            library.rescan(&watch.changed().await.unwrap_or_default());
        }
    };
    let _ = timeout(PATIENCE, follow).await;
    assert_eq!(titles(library), expected);
}

#[tokio::test]
async fn sessions_come_and_go_with_their_files_and_folders() {
    let root = tempfile::tempdir().unwrap();
    let roots = [root.path().to_owned()];
    let old = root.path().join("old.jsonl");
    fs::write(&old, dialogue(&["Old"])).unwrap();
    let mut watch = Watch::folders(&roots);
    let mut library = Library::default();
    library.scan(&roots);

    let folder = root.path().join("project/deeper");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("new.jsonl"), dialogue(&["New"])).unwrap();
    wait_for_titles(&mut watch, &mut library, &["New", "Old"]).await;

    fs::remove_file(old).unwrap();
    wait_for_titles(&mut watch, &mut library, &["New"]).await;
    fs::remove_dir_all(root.path().join("project")).unwrap();
    wait_for_titles(&mut watch, &mut library, &[]).await;
}

#[test]
fn a_log_that_was_empty_is_listed_once_it_is_written() {
    let file = LogFile::with("");
    let mut library = Library::default();
    library.scan(&[file.path.parent().unwrap().to_owned()]);
    assert_eq!(library.listing(), Default::default());

    file.append(dialogue(&["Hello"]));
    library.rescan(std::slice::from_ref(&file.path));
    assert_eq!(titles(&library), ["Hello"]);
}

#[tokio::test]
async fn a_watched_file_is_still_followed_after_it_is_replaced() {
    let file = LogFile::with(dialogue(&["One", "First"]));
    let mut session = file.open().unwrap();
    let mut watch = Watch::files(std::slice::from_ref(&file.path));
    let mut wait_for_blocks = async |count: usize| {
        while texts(&session).len() != count {
            watch.changed().await;
            session.refresh().unwrap();
        }
    };

    file.replace(&dialogue(&["A", "B", "C", "D"]));
    timeout(PATIENCE, wait_for_blocks(4)).await.unwrap();
    file.append(dialogue(&["E", "F"]));
    timeout(PATIENCE, wait_for_blocks(6)).await.unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn watching_a_long_history_holds_few_descriptors() {
    let root = tempfile::tempdir().unwrap();
    for number in 0..1000 {
        fs::write(
            root.path().join(format!("{number}.jsonl")),
            dialogue(&["Old"]),
        )
        .unwrap();
    }
    let roots = [root.path().to_owned()];
    let _watch = Watch::folders(&roots);
    let mut library = Library::default();
    library.scan(&roots);
    assert_eq!(titles(&library).len(), 1000);
    assert!(fs::read_dir("/proc/self/fd").unwrap().count() < 200);
}

#[tokio::test]
async fn a_folder_that_cannot_be_watched_is_polled() {
    let root = tempfile::tempdir().unwrap();
    let roots = [root.path().join("not-there-yet")];
    let mut watch = Watch::folders(&roots);
    fs::create_dir(&roots[0]).unwrap();
    assert_eq!(timeout(PATIENCE, watch.changed()).await, Ok(None));
}

#[tokio::test]
async fn a_database_is_followed_through_its_write_ahead_log() {
    let sample = Sample::all().into_iter().find(Sample::is_sql).unwrap();
    let store = Store::empty();
    let (tables, rows): (Vec<_>, Vec<_>) = sample
        .text
        .lines()
        .partition(|line| line.to_lowercase().starts_with("create"));
    let writer = store.writer();
    writer.execute_batch(&tables.join("\n")).unwrap();
    let roots = [store.path.clone()];
    let mut watch = Watch::folders(&roots);
    let mut library = Library::default();
    library.scan(&roots);
    assert_eq!(library.listing(), Default::default());

    writer.execute_batch(&rows.join("\n")).unwrap();
    let changed = timeout(PATIENCE, watch.changed()).await.unwrap();
    library.rescan(&changed.unwrap());
    assert_eq!(titles(&library).len(), sample.store().refs().len());
}

#[test]
fn a_scan_in_batches_lists_the_newest_files_first_and_ends_as_a_whole_scan_does() {
    let root = tempfile::tempdir().unwrap();
    for age in 0..300 {
        let path = root.path().join(format!("{}.jsonl", age * 7 % 300));
        std::fs::write(&path, dialogue(&[&format!("Age {age}"), "Yes"])).unwrap();
        let written = std::time::SystemTime::now() - Duration::from_secs(60 * age);
        let file = std::fs::File::options().write(true).open(path).unwrap();
        file.set_modified(written).unwrap();
    }
    let roots = [root.path().to_owned()];
    let (mut whole, mut batched) = (Library::default(), Library::default());
    whole.scan(&roots);

    batched.begin_scan(&roots);
    batched.scan_on();
    let first = batched.listing().sessions;
    assert!(batched.unread() > 0);
    assert_eq!(first.len() + batched.unread(), 300);
    assert_eq!(first, whole.listing().sessions[..first.len()]);

    while batched.unread() > 0 {
        batched.scan_on();
    }
    assert_eq!(batched.listing(), whole.listing());
}
