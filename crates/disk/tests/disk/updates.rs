//! What the UI is told when its file grows, shrinks, is replaced or goes.

use std::fs::OpenOptions;

use ctxview_core::mask::Privacy;
use ctxview_core::model::{BlockId, Tokens};
use ctxview_readers::decode::LONGEST_LINE;
use ctxview_session::{Session, Update, request};

use crate::claude_log::Log;
use crate::files::{LogFile, dialogue, padded_dialogue, session_of, texts};

/// A session that has sent everything there is.
fn followed(file: &LogFile) -> Session {
    let mut session = session_of(file.open().unwrap());
    next_update(&mut session).unwrap();
    session
}

fn next_update(session: &mut Session) -> Option<Update> {
    session.refresh();
    session.count_all();
    session.take_update()
}

#[test]
fn blocks_after_the_last_reply_are_unsent_until_a_call_carries_them() {
    let mut log = Log::new();
    let file = LogFile::with(log.user("Look").read(90, "t1", "a.py").to_string());
    let mut session = followed(&file);
    assert!(next_update(&mut session).is_none());

    file.overwrite(&log.result("t1", "x = 1").to_string());
    let waiting = next_update(&mut session).unwrap().session;
    assert_eq!((waiting.unsent.len(), waiting.calls.items.len()), (1, 0));
    assert_eq!(&*session.log().thread().unsent()[0].text, "x = 1");

    file.overwrite(&log.reply(99, "Done").to_string());
    let sent = next_update(&mut session).unwrap().session;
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
fn an_update_names_the_first_block_whose_text_may_have_changed() {
    let mut log = Log::new();
    let file = LogFile::with(log.user("Look").read(90, "t1", "a.py").to_string());
    let mut session = followed(&file);
    let texts_from = |session: &mut Session| next_update(session).unwrap().session.texts_from;

    file.overwrite(&log.result("t1", "x = 1").to_string());
    assert_eq!(texts_from(&mut session), 2);
    let blocks = vec![BlockId(2)];
    assert_eq!(session.ask(request::Texts { blocks }).unwrap(), ["x = 1"]);
    file.overwrite(&log.reply(99, "Done").to_string());
    assert_eq!(texts_from(&mut session), 2);

    // The block's label stays as it was.
    file.replace(&log.to_string().replace("x = 1", "x = 2"));
    assert_eq!(texts_from(&mut session), 2);
    session.declare_window(Some(Tokens(9000)));
    assert_eq!(texts_from(&mut session), 4);
    session.set_privacy(Privacy::Masked);
    assert_eq!(texts_from(&mut session), 0);
}

#[test]
fn a_truncated_file_loses_its_later_calls() {
    let file = LogFile::with(dialogue(&["One", "First", "Two", "Second"]));
    let mut session = followed(&file);

    file.overwrite(&dialogue(&["One", "First"]));
    let update = next_update(&mut session).unwrap();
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
        let mut session = followed(&file);

        file.replace(&(padded_dialogue("a b c d") + added.as_str()));
        let blocks = next_update(&mut session).unwrap().session.blocks;
        assert_eq!(texts(session.log())[1], "a b c d");
        assert_eq!(blocks.from, 1);

        let mut afresh = session_of(file.open().unwrap());
        assert_eq!(
            blocks.items,
            next_update(&mut afresh).unwrap().session.blocks.items[1..]
        );
    }
}

#[test]
fn a_file_that_is_rewritten_in_place_as_a_longer_one_is_read_again() {
    let file = LogFile::with(dialogue(&["One", "First"]));
    let mut session = followed(&file);

    file.overwrite(&Log::new().user("Other").reply(90, "Log").to_string());
    assert_eq!(next_update(&mut session).unwrap().format, "claude-code");
    assert_eq!(texts(session.log()), ["Other", "Log"]);
}

#[test]
fn a_deleted_or_emptied_file_keeps_its_last_state_until_it_is_back() {
    let file = LogFile::with(dialogue(&["One", "First"]));
    let mut session = followed(&file);

    std::fs::remove_file(&file.path).unwrap();
    assert!(
        next_update(&mut session)
            .unwrap()
            .trouble
            .unwrap()
            .contains("deleted")
    );
    assert!(next_update(&mut session).is_none());
    file.overwrite("");
    assert!(
        next_update(&mut session)
            .unwrap()
            .trouble
            .unwrap()
            .contains("empty")
    );
    assert_eq!(texts(session.log()), ["One", "First"]);

    file.overwrite(&dialogue(&["Another", "Start"]));
    assert_eq!(next_update(&mut session).unwrap().trouble, None);
    assert_eq!(texts(session.log()), ["Another", "Start"]);
}

#[test]
fn lines_before_an_overlong_one_are_shown_with_the_trouble_even_while_masked() {
    let file = LogFile::with(dialogue(&["One", "Two"]));
    let mut session = followed(&file);
    session.set_privacy(Privacy::Masked);
    next_update(&mut session).unwrap();

    file.append(dialogue(&["Three", "Four"]));
    let log = OpenOptions::new().append(true).open(&file.path).unwrap();
    log.set_len(2 * LONGEST_LINE).unwrap();
    let update = next_update(&mut session).unwrap();
    assert!(update.trouble.unwrap().contains("limit"));
    assert_eq!(update.session.calls.items.len(), 1);
}
