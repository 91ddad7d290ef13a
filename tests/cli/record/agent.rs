//! A recording under way, and the client that uses its proxy.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::home::{Home, Run};

pub const KEY: &str = "made-up-key";
const SCRIPT: &str =
    "#!/bin/sh\nenv\nfor word; do echo \"argument=$word\"; done\necho\nread line\nexit 7\n";

pub struct Agent {
    pub recorder: Child,
    pub variables: HashMap<String, String>,
    pub arguments: Vec<String>,
}

pub fn write_program(home: &Home, name: &str, script: &str) {
    home.write(name, script);
    std::fs::set_permissions(home.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

/// `words` start with the agent's name, and come after `options`.
pub fn recorder(home: &Home, options: &str, words: &str) -> Command {
    write_program(home, words.split(' ').next().unwrap(), SCRIPT);
    home.command(&format!("record {options} -- ./{words}"))
}

impl Agent {
    /// Any program, with the model at `url` as its OpenAI.
    pub fn with_model(home: &Home, url: &str) -> Self {
        Self::start(recorder(home, "-o log.jsonl", "agent").env("OPENAI_BASE_URL", url))
    }

    pub fn start(command: &mut Command) -> Self {
        command.env("PATH", "/usr/bin:/bin").stdin(Stdio::piped());
        let mut recorder = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(recorder.stdout.as_mut().unwrap()).lines();
        let (mut variables, mut arguments) = (HashMap::new(), Vec::new());
        for line in lines
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
        {
            match line.split_once('=').unwrap() {
                ("argument", word) => arguments.push(word.to_owned()),
                (name, value) => _ = variables.insert(name.to_owned(), value.to_owned()),
            }
        }
        Self {
            recorder,
            variables,
            arguments,
        }
    }

    pub fn chat_url(&self) -> String {
        format!("{}/chat/completions", self.variables["OPENAI_BASE_URL"])
    }

    pub fn ask(&self, prompts: &[&str]) -> String {
        whole(post(
            &self.chat_url(),
            "",
            chat(prompts).to_string().as_bytes(),
        ))
    }

    pub fn finish(self) -> Run {
        let output = self.recorder.wait_with_output().unwrap();
        Run {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// A request with these prompts, of which the model has answered all but the last.
pub fn chat(prompts: &[&str]) -> Value {
    let turn = |prompt| {
        [
            json!({"role": "user", "content": prompt}),
            json!({"role": "assistant", "content": "Plum."}),
        ]
    };
    let mut messages: Vec<_> = prompts.iter().flat_map(turn).collect();
    messages.pop();
    json!({"model": "gpt-5", "stream": true, "messages": messages})
}

/// Sends `lines` after the request's own, and gives the connection.
pub fn send(method: &str, url: &str, lines: &str, body: &[u8]) -> TcpStream {
    let rest = url.strip_prefix("http://").unwrap();
    let (host, path) = rest.split_at(rest.find('/').unwrap());
    let mut stream = TcpStream::connect(host).unwrap();
    let own_host = if lines.contains("Host:") {
        String::new()
    } else {
        format!("Host: {host}\r\n")
    };
    let head = format!("{method} {path} HTTP/1.1\r\n{own_host}{lines}\r\n");
    stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
    stream
}

pub fn post(url: &str, lines: &str, body: &[u8]) -> TcpStream {
    let length = body.len();
    let lines = format!(
        "Authorization: Bearer {KEY}\r\nContent-Length: {length}\r\n{lines}Connection: close\r\n"
    );
    send("POST", url, &lines, body)
}

/// All that comes until the connection ends, in whatever way.
pub fn whole(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    let _ = stream.read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into()
}

pub fn read_until(stream: &mut TcpStream, end: &str) -> String {
    let mut bytes = Vec::new();
    while !bytes.ends_with(end.as_bytes()) {
        let mut byte = [0];
        stream.read_exact(&mut byte).unwrap();
        bytes.extend(byte);
    }
    String::from_utf8(bytes).unwrap()
}
