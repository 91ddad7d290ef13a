//! Log lines beside the blocks that came from them.

use ctxview_core::mask::Privacy;
use ctxview_core::model::BlockId;
use ctxview_session::{LineReach, LogLines, Session, request};
use serde_json::json;

use crate::claude_log::Log;
use crate::files::{LogFile, dialogue, session_of};
use crate::samples::Sample;

fn masked(session: &mut Session, call: usize, privacy: Privacy) -> Option<LogLines> {
    session.set_privacy(privacy);
    session.ask(request::Log { call }).unwrap()
}

fn lines(session: &mut Session, call: usize) -> LogLines {
    masked(session, call, Privacy::Full).unwrap()
}

fn previews(log: &LogLines) -> Vec<&str> {
    log.lines.iter().map(|line| &*line.preview).collect()
}

#[test]
fn each_line_tells_when_it_reaches_the_model() {
    let mut log = Log::new();
    log.user("Hello")
        .record(json!({"type": "ai-title", "aiTitle": "Greeting"}));
    log.reply(100, "Hi")
        .user("More")
        .reply(200, "Sure")
        .user("Thanks");
    let file = LogFile::with(log.to_string());
    let mut session = session_of(file.open().unwrap());

    let first = lines(&mut session, 0);
    let rows = first
        .lines
        .iter()
        .map(|line| (line.number, &*line.record, line.reach, &line.blocks[..]));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [
            (1, "user", LineReach::ThisCall, &[BlockId(0)][..]),
            (2, "ai-title", LineReach::Never, &[]),
            (3, "assistant", LineReach::Reply, &[BlockId(1)]),
        ]
    );
    assert_eq!((first.before, first.after, first.note), (0, 3, None));
    assert_eq!(lines(&mut session, 1).lines[5].reach, LineReach::NotYet);
    assert_eq!(masked(&mut session, 2, Privacy::Full), None);
}

#[test]
fn the_lines_follow_a_file_that_grows_and_is_rewritten() {
    let file = LogFile::with(dialogue(&["again"; 100]));
    let mut session = session_of(file.open().unwrap());
    let last = lines(&mut session, 49);
    assert_eq!((last.before, last.lines.len(), last.after), (40, 60, 0));

    for (piece, preview) in [
        (
            r#"{"type": "user_msg", "con"#,
            r#"{"type": "user_msg", "con"#,
        ),
        ("tent\": \"new\"}\n", r#"content: "new""#),
    ] {
        file.append(piece);
        session.refresh();
        let line = lines(&mut session, 49).lines.pop().unwrap();
        assert_eq!((line.number, &*line.preview), (101, preview));
    }

    file.overwrite(&dialogue(&["one", "two"]));
    session.refresh();
    assert_eq!(
        previews(&lines(&mut session, 0)),
        [r#"content: "one""#, r#"content: "two""#]
    );
}

#[test]
fn logins_and_images_are_never_shown() {
    let pixel = "R0lGODlhAQABAAAAACw=";
    let image = json!({"type": "image", "source": {"type": "base64", "media_type": "image/gif", "data": pixel}});
    let words = json!({"type": "text", "text": format!("see data:image/gif;base64,{pixel} here")});
    let exchange = json!({
        "url": "https://example.com/v1/messages?key=opensesame",
        "request_headers": {"x-login": "opensesame"},
        "request": {"model": "m", "messages": [{"role": "user", "content": [image, words]}]},
        "response": {"content": "A dot"},
    });
    let file = LogFile::with(format!(
        "{exchange}\n{{\"headers\": {{\"x-login\": \"opensesame\"\n"
    ));
    let shown = previews(&lines(&mut session_of(file.open().unwrap()), 0)).join("\n");
    assert!(shown.contains("base64,[data] here"), "{shown}");
    assert!(
        !shown.contains("opensesame") && !shown.contains("R0lG"),
        "{shown}"
    );
}

#[test]
fn a_secret_is_masked_before_the_line_is_cut() {
    let secret = format!("{} kim.zebra@example.com", "word ".repeat(35));
    let odd = json!({"type": "zebra_note", "password": "zebra stripes 4"});
    let file = LogFile::with(format!("{}{odd}\n", dialogue(&[&secret, "Noted"])));
    let mut session = session_of(file.open().unwrap());
    assert!(previews(&lines(&mut session, 0))[0].contains("kim.zebra"));
    let shown = previews(&masked(&mut session, 0, Privacy::Masked).unwrap()).join("\n");
    assert!(
        shown.contains("Noted") && !shown.contains("zebra"),
        "{shown}"
    );

    let bare = masked(&mut session, 0, Privacy::Structure).unwrap();
    let rows = bare
        .lines
        .iter()
        .map(|line| (&*line.record, &*line.preview));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [("user_msg", ""), ("assistant_msg", ""), ("record", "")]
    );
}

#[test]
fn every_format_has_lines_or_says_why_not() {
    for sample in Sample::all() {
        let store = sample.store();
        for mut session in store.sessions().into_iter().map(session_of) {
            for call in 0..session.thread().calls().len() {
                let log = lines(&mut session, call);
                let is_sent = |reach| matches!(reach, LineReach::ThisCall | LineReach::Reply);
                let place = format!(
                    "{} {}, call {call}",
                    sample.format(),
                    session.log().reference()
                );
                assert!(log.lines.iter().any(|line| is_sent(line.reach)), "{place}");
                assert!(log.note.is_some() || sample.is_lines(), "{place}");
            }
        }
    }
}
