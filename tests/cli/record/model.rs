//! A made-up model on loopback.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

use serde_json::json;

use super::agent::read_until;

pub const STREAM_HEAD: &str = "HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n";

pub struct Model {
    pub url: String,
    /// Each request's head and body.
    pub requests: Receiver<(String, Vec<u8>)>,
}

pub fn event(text: &str, input: Option<u32>) -> String {
    let event =
        json!({"choices": [{"delta": {"content": text}}], "usage": {"prompt_tokens": input}});
    format!("data: {event}\n\n")
}

impl Model {
    pub fn usual() -> Self {
        Self::that(|stream| write!(stream, "{STREAM_HEAD}{}", event("Plum.", Some(42))).unwrap())
    }

    /// `answer` writes each reply.
    pub fn that(mut answer: impl FnMut(&mut TcpStream) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/gateway/v1", listener.local_addr().unwrap());
        let (sender, requests) = channel();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let head = read_until(&mut stream, "\r\n\r\n");
                let length = head
                    .lines()
                    .find_map(|line| line.strip_prefix("Content-Length: "));
                let mut body = vec![0; length.map_or(0, |it| it.parse().unwrap())];
                stream.read_exact(&mut body).unwrap();
                sender.send((head, body)).unwrap();
                answer(&mut stream);
            }
        });
        Self { url, requests }
    }

    /// The paths that were asked for since the last look.
    pub fn paths(&self) -> Vec<String> {
        let path = |(head, _): (String, _)| head.split(' ').nth(1).unwrap().to_owned();
        self.requests.try_iter().map(path).collect()
    }
}
