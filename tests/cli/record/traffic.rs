//! What passes the proxy, and what of it is kept.

use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::sync::mpsc::channel;

use serde_json::json;

use super::agent::{Agent, KEY, chat, post, read_until, recorder, send, whole};
use super::model::{Model, STREAM_HEAD, event};
use crate::home::{Home, assert_says, column};

fn recording(home: &Home) -> String {
    std::fs::read_to_string(home.path(Home::LOG)).unwrap()
}

#[test]
fn a_request_passes_unchanged_and_no_login_is_kept() {
    let home = Home::empty();
    let model = Model::that(|stream| {
        let head = STREAM_HEAD.replace("\r\n\r\n", "\r\nSet-Cookie: secret-reply\r\n\r\n");
        write!(stream, "{head}{}", event("Plum.", Some(42))).unwrap();
    });
    let agent = Agent::with_model(&home, &model.url);
    let mut request = chat(&["Fruit?"]);
    request["tools"] =
        json!([{"type": "mcp", "authorization": "secret-tool", "server_url": "secret-url"}]);
    request["mcp_servers"] = json!([{"authorization_token": "secret-server"}]);
    let body = format!("{request:#}");
    let url = format!("{}?key=secret-query", agent.chat_url());
    let reply = whole(post(&url, "cooKie: secret-cookie\r\n", body.as_bytes()));
    assert_says(&reply, "Set-Cookie: secret-reply");

    let (head, received) = model.requests.recv().unwrap();
    let mut lines: Vec<_> = head.trim().lines().map(str::to_owned).collect();
    lines.sort();
    let host = model.url.split('/').nth(2).unwrap();
    let right = [
        format!("Authorization: Bearer {KEY}"),
        format!("Content-Length: {}", body.len()),
        format!("Host: {host}"),
        "POST /gateway/v1/chat/completions?key=secret-query HTTP/1.1".into(),
        "cooKie: secret-cookie".into(),
    ];
    assert_eq!((lines, received), (right.into(), body.into_bytes()));

    let run = agent.finish();
    assert_eq!((run.status, run.stdout.as_str()), (7, ""));
    assert_eq!(home.calls("reported_tokens"), json!([42]));
    for private in [KEY, "secret", "gateway"] {
        assert!(!recording(&home).contains(private), "{private}");
    }
    let mode = home
        .path(Home::LOG)
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn a_slow_reply_streams_and_holds_up_no_other_request() {
    let (home, (go_on, wait)) = (Home::empty(), channel());
    let slow = Model::that(move |stream| {
        write!(stream, "{STREAM_HEAD}{}", event("Pl", None)).unwrap();
        wait.recv().unwrap();
        write!(stream, "{}", event("um.", Some(42))).unwrap();
    });
    let quick = Model::usual();
    let mut command = recorder(&home, "-o log.jsonl", "agent");
    let agent = Agent::start(
        command
            .env("OPENAI_BASE_URL", &slow.url)
            .env("OPENAI_API_BASE", &quick.url),
    );
    let mut reply = post(
        &agent.chat_url(),
        "",
        chat(&["Fruit?"]).to_string().as_bytes(),
    );
    read_until(&mut reply, "\"Pl\"");
    let other = format!("{}/models", agent.variables["OPENAI_API_BASE"]);
    assert_says(
        &whole(send("GET", &other, "Connection: close\r\n", b"")),
        "200 OK",
    );
    go_on.send(()).unwrap();
    assert_says(&whole(reply), "um.");

    assert_says(&agent.finish().stderr, "Recorded 1 request");
    assert_says(&recording(&home), "\"Plum.\"");
}

#[test]
fn an_upstream_that_is_down_is_named_to_the_agent_and_the_user() {
    let home = Home::empty();
    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let agent = Agent::with_model(&home, &format!("http://{closed}/v1"));
    let reply = agent.ask(&["Fruit?"]);
    assert_says(&reply, "502 Bad Gateway");
    assert_says(&reply, &format!("did not reach {closed}"));
    let run = agent.finish();
    assert_eq!(run.status, 7);
    assert_says(&run.stderr, &format!("1 request did not reach {closed}"));
    assert!(!home.path(Home::LOG).exists());
}

#[test]
fn a_reply_that_breaks_off_does_so_for_the_agent_too_and_its_start_is_kept() {
    let (home, (go_on, wait)) = (Home::empty(), channel());
    let model = Model::that(move |stream| {
        let start = event("Pl", Some(42));
        let head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
        write!(stream, "{head}{:x}\r\n{start}\r\n", start.len()).unwrap();
        wait.recv().unwrap();
    });
    let agent = Agent::with_model(&home, &model.url);
    let mut reply = post(
        &agent.chat_url(),
        "",
        chat(&["Fruit?"]).to_string().as_bytes(),
    );
    read_until(&mut reply, "\"Pl\"");
    go_on.send(()).unwrap();
    assert!(!whole(reply).ends_with("0\r\n\r\n"));
    assert_says(&agent.finish().stderr, "broke off a reply 1 time");
    assert_eq!(home.calls("reported_tokens"), json!([42]));
    assert_says(&recording(&home), "\"Pl\"");
}

#[test]
fn a_refusal_and_a_redirect_pass_on_and_are_no_calls() {
    let (home, elsewhere) = (Home::empty(), Model::usual());
    let redirect = format!("307 Moved\r\nLocation: {}", elsewhere.url);
    let mut statuses = vec!["429 Slow down".to_owned(), redirect];
    let model = Model::that(move |stream| {
        write!(stream, "HTTP/1.0 {}\r\n\r\nreason", statuses.pop().unwrap()).unwrap();
    });
    let agent = Agent::with_model(&home, &model.url);
    assert_says(&agent.ask(&["Fruit?"]), "307 Moved");
    assert_says(&agent.ask(&["Fruit?"]), "429 Slow down");
    assert_says(
        &agent.finish().stderr,
        "refused 2 requests, the last with status 429",
    );
    assert!(elsewhere.paths().is_empty() && !home.path(Home::LOG).exists());
}

#[test]
fn compressed_bodies_pass_as_they_are_and_are_recorded_plain() {
    let home = Home::empty();
    let model = Model::that(|stream| {
        write!(
            stream,
            "HTTP/1.0 200 OK\r\nContent-Encoding: deflate\r\n\r\n"
        )
        .unwrap();
        let mut body = flate2::write::ZlibEncoder::new(stream, Default::default());
        write!(body, "{}", event("Plum.", Some(42))).unwrap();
    });
    let agent = Agent::with_model(&home, &model.url);
    let body = zstd::encode_all(chat(&["Fruit?"]).to_string().as_bytes(), 1).unwrap();
    whole(post(&agent.chat_url(), "Content-Encoding: zstd\r\n", &body));
    agent.finish();
    assert_eq!(model.requests.recv().unwrap().1, body);
    assert_eq!(
        (home.texts(1), home.calls("reported_tokens")),
        (vec!["Fruit?".into()], json!([42]))
    );
}

#[test]
fn a_page_or_a_program_without_the_address_reaches_nothing() {
    let (home, model) = (Home::empty(), Model::usual());
    let agent = Agent::with_model(&home, &model.url);
    let url = agent.chat_url();
    assert!(url.starts_with("http://127.0.0.1:"));
    let secret = url.split('/').nth(3).unwrap();
    for (url, lines) in [
        (url.replace(secret, "1"), ""),
        (url.replace("/chat", "/../../chat"), ""),
        (url.clone(), "Origin: https://page.test\r\n"),
        (url.clone(), "Sec-Fetch-Site: cross-site\r\n"),
        (url.clone(), "Host: page.test\r\n"),
    ] {
        assert_says(&whole(post(&url, lines, b"")), "403 Forbidden");
    }
    assert_says(&agent.finish().stderr, "No request for a model arrived.");
    assert!(model.paths().is_empty());
}

#[test]
fn a_websocket_passes_and_is_said_to_be_unrecorded() {
    let home = Home::empty();
    let model = Model::that(|stream| {
        write!(
            stream,
            "HTTP/1.1 101 Go\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n"
        )
        .unwrap();
        let word = read_until(stream, "!");
        write!(stream, "{word}").unwrap();
    });
    let agent = Agent::with_model(&home, &model.url);
    let mut socket = send(
        "GET",
        &agent.chat_url(),
        "Upgrade: websocket\r\nConnection: Upgrade\r\n",
        b"",
    );
    assert_says(&read_until(&mut socket, "\r\n\r\n"), "101");
    write!(socket, "Pear!").unwrap();
    assert_eq!(read_until(&mut socket, "!"), "Pear!");
    assert_says(&agent.finish().stderr, "WebSocket is not recorded");
}

#[test]
fn https_goes_through_the_users_own_proxy_and_loopback_does_not() {
    let home = Home::empty();
    let proxy = Model::that(|stream| write!(stream, "HTTP/1.0 403 No\r\n\r\n").unwrap());
    let mut command = recorder(&home, "--upstream https://model.test", "agent");
    command
        .env("HTTPS_PROXY", proxy.url.replace("/gateway/v1", ""))
        .env("NO_PROXY", "lab.test");
    let agent = Agent::start(&mut command);
    assert_eq!(agent.variables["no_proxy"], "lab.test,127.0.0.1");
    assert_says(&agent.ask(&["Fruit?"]), "502");
    assert_eq!(proxy.paths(), ["model.test:443"]);
    agent.finish();
}

#[test]
fn interleaved_conversations_are_each_written_once() {
    let (home, model) = (Home::empty(), Model::usual());
    let agent = Agent::with_model(&home, &model.url);
    let prompts =
        |topic: &str| Vec::from_iter((0..40).map(|turn| format!("{turn} {}", topic.repeat(200))));
    let conversations = [prompts("pear "), prompts("plum ")];
    for turns in 1..=40 {
        for prompts in &conversations {
            agent.ask(&Vec::from_iter(prompts[..turns].iter().map(String::as_str)));
        }
    }
    agent.finish();
    let said = conversations.concat().concat().len();
    assert!(
        recording(&home).len() < 2 * said,
        "{}",
        recording(&home).len()
    );
    let prompts = Vec::from_iter(home.texts(40).into_iter().step_by(2));
    assert_eq!(prompts, conversations[0]);
    assert_eq!(
        column(&home.json("list .")["sessions"], "format"),
        json!(["recording", "recording"])
    );
}

#[test]
fn a_damaged_or_newer_recording_says_so() {
    let sample = include_str!("../../fixtures/samples/recording.jsonl");
    let lines: Vec<_> = sample.lines().collect();
    let without_base = Home::with(format!("{}\n{}\n", lines[0], lines[2]));
    assert_says(
        &without_base.run("report log.jsonl").stderr,
        "an earlier one that is damaged or missing",
    );
    let newer = Home::with(sample.replace("recording\":1", "recording\":2"));
    assert_says(&newer.run("report log.jsonl").stderr, "update ctxview");
}
