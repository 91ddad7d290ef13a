//! Texts that change while they are open.

use ctxview_core::model::Tokens;
use ctxview_disk::{TextTokenizer, open_log_or_text, open_text};
use ctxview_session::{Session, ThreadRef};

use crate::files::session_of;

/// The size that the next update gives the call, and whether that is exact.
fn size_on_screen(session: &mut Session) -> (u64, bool) {
    let update = session.take_update().unwrap().session;
    (update.calls.items[0].tokens.0, update.exact)
}

#[test]
fn a_typed_text_is_counted_again_by_the_chosen_tokenizer() {
    let reference = ThreadRef::of("text:");
    let mut session = session_of(open_log_or_text(&reference).unwrap());
    assert_eq!(size_on_screen(&mut session), (0, false));

    session.replace_log(open_text(&reference, "One two three", TextTokenizer::Gpt).unwrap());
    assert_eq!(size_on_screen(&mut session), (3, true));
    assert_eq!(session.analysis().limits(), [None]);

    session.declare_window(Some(Tokens(2)));
    assert_eq!(session.analysis().limits()[0].unwrap().over, Tokens(1));
}

#[test]
fn a_file_is_followed_and_keeps_its_tokenizer() {
    let folder = tempfile::tempdir().unwrap();
    let reference = ThreadRef::of(folder.path().join("CLAUDE.md"));
    std::fs::write(&reference.path, "One two").unwrap();
    let mut session = session_of(open_text(&reference, "", TextTokenizer::Gpt).unwrap());
    session.count_all();
    assert_eq!(size_on_screen(&mut session), (2, true));

    std::fs::write(&reference.path, "One two three four").unwrap();
    session.refresh();
    session.count_all();
    assert_eq!(size_on_screen(&mut session), (4, true));
}
