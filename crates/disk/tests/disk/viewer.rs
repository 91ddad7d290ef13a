//! What the window is told when its file grows, shrinks, is replaced or goes.

use std::fs::OpenOptions;
use std::sync::Arc;

use ctxview_core::mask::Privacy;
use ctxview_core::model_table::ModelTable;
use ctxview_disk::{Viewer, ViewerUpdate};
use ctxview_readers::decode::LONGEST_LINE;

use crate::claude_log::Log;
use crate::files::{LogFile, dialogue, padded_dialogue, texts};

/// A viewer that has sent everything there is.
fn view(file: &LogFile) -> Viewer {
    let mut viewer = Viewer::new(file.open().unwrap(), Arc::new(ModelTable::bundled()), None);
    next_update(&mut viewer).unwrap();
    viewer
}

fn next_update(viewer: &mut Viewer) -> Option<ViewerUpdate> {
    viewer.refresh();
    while viewer.is_counting() {
        viewer.count_some();
    }
    viewer.take_update()
}

#[test]
fn blocks_after_the_last_reply_are_unsent_until_a_call_carries_them() {
    let mut log = Log::new();
    let file = LogFile::with(log.user("Look").read(90, "t1", "a.py").to_string());
    let mut viewer = view(&file);
    assert!(next_update(&mut viewer).is_none());

    file.overwrite(&log.result("t1", "x = 1").to_string());
    let waiting = next_update(&mut viewer).unwrap().session;
    assert_eq!((waiting.unsent.len(), waiting.calls.items.len()), (1, 0));
    assert_eq!(&*viewer.session().thread().unsent()[0].text, "x = 1");

    file.overwrite(&log.reply(99, "Done").to_string());
    let sent = next_update(&mut viewer).unwrap().session;
    assert_eq!(
        (sent.unsent.len(), sent.calls.from, sent.calls.items.len()),
        (0, 1, 1)
    );
    assert_eq!(
        (sent.blocks.from, &sent.blocks.items[0]),
        (2, &waiting.unsent[0])
    );
}

#[test]
fn a_truncated_file_loses_its_later_calls() {
    let file = LogFile::with(dialogue(&["One", "First", "Two", "Second"]));
    let mut viewer = view(&file);

    file.overwrite(&dialogue(&["One", "First"]));
    let update = next_update(&mut viewer).unwrap();
    assert_eq!(
        (update.session.calls.from, update.session.calls.items.len()),
        (1, 0)
    );
    assert_eq!(update.trouble, None);
}

#[test]
fn a_replaced_file_is_read_again_even_if_it_starts_and_ends_alike() {
    for added in [String::new(), dialogue(&["More", "Yes"])] {
        let file = LogFile::with(padded_dialogue("aaaaaaa"));
        let mut viewer = view(&file);

        file.replace(&(padded_dialogue("a b c d") + &added));
        let blocks = next_update(&mut viewer).unwrap().session.blocks;
        assert_eq!(texts(viewer.session())[1], "a b c d");
        assert_eq!(blocks.from, 1);

        let mut afresh = Viewer::new(file.open().unwrap(), Arc::new(ModelTable::bundled()), None);
        assert_eq!(
            blocks.items,
            next_update(&mut afresh).unwrap().session.blocks.items[1..]
        );
    }
}

#[test]
fn a_file_that_is_rewritten_in_place_as_a_longer_one_is_read_again() {
    let file = LogFile::with(dialogue(&["One", "First"]));
    let mut viewer = view(&file);

    file.overwrite(&Log::new().user("Other").reply(90, "Session").to_string());
    assert_eq!(next_update(&mut viewer).unwrap().format, "claude-code");
    assert_eq!(texts(viewer.session()), ["Other", "Session"]);
}

#[test]
fn a_deleted_or_emptied_file_keeps_its_last_state_until_it_is_back() {
    let file = LogFile::with(dialogue(&["One", "First"]));
    let mut viewer = view(&file);

    std::fs::remove_file(&file.path).unwrap();
    assert!(
        next_update(&mut viewer)
            .unwrap()
            .trouble
            .unwrap()
            .contains("deleted")
    );
    assert!(next_update(&mut viewer).is_none());
    file.overwrite("");
    assert!(
        next_update(&mut viewer)
            .unwrap()
            .trouble
            .unwrap()
            .contains("empty")
    );
    assert_eq!(texts(viewer.session()), ["One", "First"]);

    file.overwrite(&dialogue(&["Another", "Start"]));
    assert_eq!(next_update(&mut viewer).unwrap().trouble, None);
    assert_eq!(texts(viewer.session()), ["Another", "Start"]);
}

#[test]
fn lines_before_an_overlong_one_are_shown_with_the_trouble_even_while_masked() {
    let file = LogFile::with(dialogue(&["One", "Two"]));
    let mut viewer = view(&file);
    viewer.set_privacy(Privacy::Masked);
    next_update(&mut viewer).unwrap();

    file.append(dialogue(&["Three", "Four"]));
    let log = OpenOptions::new().append(true).open(&file.path).unwrap();
    log.set_len(2 * LONGEST_LINE).unwrap();
    let update = next_update(&mut viewer).unwrap();
    assert!(update.trouble.unwrap().contains("limit"));
    assert_eq!(update.session.calls.items.len(), 1);
}
