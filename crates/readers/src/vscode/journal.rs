//! A saved chat is one object. A journal starts with that object, and each later line changes it.

use std::path::Path;

use ctxview_core::model::{Problem, Thread};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::chat;
use crate::database::ThreadReading;
use crate::json::{Fields, raw_values};
use crate::outline::title_from;
use crate::wire::whole_in;
use crate::{LogLocation, Outline, Reader, Skimmer, parse_record, parse_records};

const START: u64 = 0;
const SET: u64 = 1;
const APPEND: u64 = 2;
const DELETE: u64 = 3;

fn chat_in(record: &Value) -> Option<&Value> {
    match whole_in(&record["kind"]) == Some(START) {
        true => Some(&record["v"]).filter(|chat| chat["requests"].is_array()),
        false => record
            .get("responderUsername")
            .and(record.get("requests"))
            .and(Some(record)),
    }
}

pub fn recognises(record: &Value) -> bool {
    chat_in(record).is_some()
}

/// The folder that `workspace.json` names, beside the folder of chats.
fn project_of(log: &LogLocation) -> Option<String> {
    let folder = Some(log.folder()).filter(|it| it.ends_with("chatSessions"));
    let path = folder.and_then(Path::parent)?.join("workspace.json");
    let lines: Vec<_> = log.files.peek_lines(&path).collect();
    path_in(parse_record(&lines.concat()).ok()?.text("folder")?)
}

/// The path in a URI such as `file:///c%3A/lab`.
fn path_in(uri: &str) -> Option<String> {
    let (_, rest) = uri.split_once("://")?;
    let path = percent_decode_str(&rest[rest.find('/')?..]).decode_utf8_lossy();
    let has_drive = path.get(2..3) == Some(":");
    Some(path[usize::from(has_drive)..].to_owned())
}

fn outline(chat: &Value, project: Option<String>) -> Outline {
    let first = &chat["requests"][0];
    let title = chat.id("customTitle").or(first["message"].text("text"));
    let in_request = || path_in(first["result"]["metadata"].text("cacheKey")?);
    Outline {
        title: title.and_then(title_from),
        project: project.or_else(in_request),
        key: chat.id("sessionId").map(str::to_owned),
        ..Outline::default()
    }
}

/// None if the change does not fit the chat.
fn apply(chat: &mut Value, mut change: Value) -> Option<()> {
    if recognises(&change) {
        *chat = change.get_mut("v").map(Value::take).unwrap_or(change);
        return Some(());
    }
    let value = change.take_field("v");
    let mut place = chat;
    for key in change["k"].as_array()? {
        place = match key.as_str() {
            Some(key) => {
                if place.is_null() {
                    *place = json!({});
                }
                place.as_object_mut()?.entry(key).or_insert(Value::Null)
            }
            None => place.get_mut(whole_in(key)? as usize)?,
        };
    }
    match whole_in(&change["kind"])? {
        SET | DELETE => *place = value,
        APPEND => {
            if place.is_null() {
                *place = json!([]);
            }
            let items = place.as_array_mut()?;
            items.truncate(whole_in(&change["i"]).map_or(usize::MAX, |at| at as usize));
            items.extend(value.as_array().into_iter().flatten().cloned());
        }
        _ => return None,
    }
    Some(())
}

pub struct Journal {
    project: Option<String>,
    chat: Value,
    /// For each request, the line that last changed it.
    lines: Vec<u32>,
    reading: ThreadReading,
}

impl Journal {
    pub fn new(log: &LogLocation) -> Self {
        Self {
            project: project_of(log),
            chat: Value::Null,
            lines: Vec::new(),
            reading: ThreadReading::default(),
        }
    }
}

impl Reader for Journal {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        let path = &record["k"];
        let is_result = path[0] == "requests" && path[2] == "result";
        let changed = path[1].as_u64().filter(|_| is_result);
        apply(&mut self.chat, record)
            .ok_or("this change does not fit the chat, and was skipped")?;
        self.lines.resize(self.chat.list("requests").len(), line);
        if let Some(changed) = changed.and_then(|at| self.lines.get_mut(at as usize)) {
            *changed = line;
        }
        Ok(())
    }

    fn pause(&mut self) {
        let outline = outline(&self.chat, self.project.clone());
        self.reading = chat::build(&self.chat.take(), outline, &self.lines);
    }

    /// A later line can change any earlier request.
    fn can_read_on(&self) -> bool {
        false
    }

    fn problems(&self) -> Vec<Problem> {
        self.reading.1.clone()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, &self.reading.0)]
    }
}

/// Keeps of a chat only what its outline needs.
pub struct Skim {
    project: Option<String>,
    chat: Value,
}

impl Skim {
    pub fn new(log: &LogLocation) -> Self {
        Self {
            project: project_of(log),
            chat: json!({"requests": []}),
        }
    }
}

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _: u32) {
        let is_title = |path: &[u8]| path.starts_with(br#"["customTitle""#);
        let has_prompt = !self.chat.list("requests").is_empty();
        if has_prompt && !raw_values(record, r#""k""#).take(1).any(is_title) {
            return;
        }
        for change in parse_records(record) {
            // A file with problems is still listed: opening it reports them.
            let _ = apply(&mut self.chat, change);
        }
        let shorten = |request: &Value| {
            let folder = &request["result"]["metadata"]["cacheKey"];
            json!({"message": {"text": request["message"]["text"]}, "result": {"metadata": {"cacheKey": folder}}})
        };
        self.chat = json!({
            "sessionId": self.chat["sessionId"],
            "customTitle": self.chat["customTitle"],
            "requests": Vec::from_iter(self.chat.list("requests").first().map(shorten)),
        });
    }

    /// VS Code saves a chat whenever its panel is opened, so many are empty.
    fn outlines(&self) -> Vec<Outline> {
        let has_prompt = !self.chat.list("requests").is_empty();
        Vec::from_iter(has_prompt.then(|| outline(&self.chat, self.project.clone())))
    }
}
