//! The tasks of Cline, Roo Code and Kilo Code's extension. Their files are rewritten whole at each change.

mod screen;
mod task;

use std::path::PathBuf;

use ctxview_core::model::{Problem, Thread};
use serde_json::Value;

use self::screen::Screen;
use crate::database::ThreadReading;
use crate::framing::document_records;
use crate::json::Fields;
use crate::markers::cline as markers;
use crate::outline::{title_among, title_from};
use crate::shown_place::ShownPlace;
use crate::{Format, LogLocation, Outline, Places, Reader, Skimmer, parse_record, vscode};

pub const FORMAT: Format = Format {
    name: "cline",
    description: "a task of Cline, Roo Code or Kilo Code",
    how_to_see_the_rest: "The extension runs inside your editor, where ctxview cannot record it. Set its base URL to a proxy that saves a HAR file, such as mitmproxy, and open that file.",
    recognises: |record| is_first_message(record) || screen::is_row(record) || is_session(record),
    reader: |log| Box::new(Task::new(log)),
    skimmer: Some(|log| Box::new(Skim::new(log))),
    usual_places,
    shown_places: &[
        ShownPlace::in_home("Cline CLI", ".cline/data/sessions"),
        ShownPlace::in_settings(
            "Cline in VS Code",
            "Code/User/globalStorage/saoudrizwan.claude-dev/tasks",
        ),
        ShownPlace::in_settings(
            "Roo Code",
            "Code/User/globalStorage/rooveterinaryinc.roo-cline/tasks",
        ),
    ],
    skips: |path| path.ends_with("hooks.jsonl") && path.iter().any(|name| name == ".cline"),
    ..Format::DEFAULTS
};

const HISTORY_FILE: &str = "api_conversation_history.json";
const SCREEN_FILE: &str = "ui_messages.json";
const EXTENSIONS: [&str; 3] = [
    "saoudrizwan.claude-dev",
    "rooveterinaryinc.roo-cline",
    "kilocode.kilo-code",
];

fn is_first_message(record: &Value) -> bool {
    let mut texts = record
        .list("content")
        .iter()
        .filter_map(|it| it.text("text"));
    record["role"] == "user" && texts.any(|it| it.trim_start().starts_with(markers::ENVIRONMENT))
}

/// Newer versions of Cline keep all of a task in one document.
fn is_session(record: &Value) -> bool {
    let keys = ["version", "agent", "sessionId", "messages"];
    keys.iter().all(|key| record.get(key).is_some())
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    let tasks =
        |user: PathBuf| EXTENSIONS.map(|it| user.join("globalStorage").join(it).join("tasks"));
    let homes = (places.variable)("CLINE_DIR").into_iter();
    let homes = homes.chain([places.home.join(".cline")]);
    let own = homes.flat_map(|home| ["data/sessions", "data/tasks"].map(|it| home.join(it)));
    let in_editors = vscode::user_folders(places).into_iter().flat_map(tasks);
    in_editors.chain(own).collect()
}

/// The messages and the rows of the screen. Either file may be the one that was opened.
struct Task {
    log: LogLocation,
    system: Option<String>,
    messages: Vec<(Value, Option<u32>)>,
    rows: Vec<Value>,
    reading: ThreadReading,
}

impl Task {
    fn new(log: &LogLocation) -> Self {
        Self {
            log: log.clone(),
            system: None,
            messages: Vec::new(),
            rows: Vec::new(),
            reading: ThreadReading::default(),
        }
    }

    fn records_beside(&self, name: &str) -> Vec<Value> {
        let path = self.log.folder().join(name);
        let document = self.log.files.lines(&path).collect::<Vec<_>>().concat();
        let records = document_records(&document).flatten();
        records
            .filter_map(|it| parse_record(it.bytes).ok())
            .collect()
    }
}

impl Reader for Task {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        if is_session(&record) {
            self.system = record.id("system_prompt").map(str::to_owned);
            let messages = record.list("messages").iter();
            self.messages
                .extend(messages.map(|it| (it.clone(), Some(line))));
        } else if screen::is_row(&record) {
            self.rows.push(record);
        } else if record.first_of(&["role", "type"]).is_some() {
            self.messages.push((record, Some(line)));
        } else {
            return Err("not a message, so this record was skipped".into());
        }
        Ok(())
    }

    fn pause(&mut self) {
        // Under another name, the file may lie beside those of another task.
        if self.log.path.ends_with(HISTORY_FILE) {
            self.rows = self.records_beside(SCREEN_FILE);
        } else if self.log.path.ends_with(SCREEN_FILE) {
            let messages = self.records_beside(HISTORY_FILE).into_iter();
            self.messages = messages.map(|message| (message, None)).collect();
        }
        let screen = Screen::of(&std::mem::take(&mut self.rows));
        let messages = std::mem::take(&mut self.messages);
        self.reading = task::build(messages, self.system.as_deref(), &screen);
    }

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

/// None for the screen's file, where the history beside it is listed.
struct Skim(Option<Outline>);

impl Skim {
    fn new(log: &LogLocation) -> Self {
        let has_history = log.files.metadata(&log.folder().join(HISTORY_FILE)).is_file;
        Self((!has_history || !log.path.ends_with(SCREEN_FILE)).then(Outline::default))
    }
}

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _: u32) {
        let untitled = self.0.as_mut().filter(|outline| outline.title.is_none());
        if let Some((outline, Ok(record))) = untitled.map(|it| (it, parse_record(record))) {
            let first = record.list("messages").first().unwrap_or(&record);
            let blocks = markers::message_blocks(first, None);
            outline.project = markers::project_in(&blocks);
            outline.title = title_among(&blocks).or_else(|| title_from(record.text("text")?));
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        Vec::from_iter(self.0.clone())
    }
}
