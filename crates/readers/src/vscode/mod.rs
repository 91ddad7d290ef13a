//! Copilot Chat in VS Code: saved chats and their journals, transcripts, and the exported log of requests.

mod chat;
mod journal;
mod parts;
mod requests;
mod transcript;

use std::path::{Path, PathBuf};

use crate::capture::Capture;
use crate::shown_place::ShownPlace;
use crate::{Format, Places};

const EXPORT_REQUESTS: &str = "In VS Code, run “Developer: Show Chat Debug View” after your chat, export all prompts there as JSON, and open that file. It holds whole requests.";

pub const CHAT: Format = Format {
    name: "vscode-chat",
    description: "a chat of VS Code's Copilot",
    how_to_see_the_rest: EXPORT_REQUESTS,
    recognises: journal::recognises,
    reader: |log| Box::new(journal::Journal::new(log)),
    skimmer: Some(|log| Box::new(journal::Skim::new(log))),
    usual_places,
    shown_places: &[ShownPlace::in_settings(
        "Copilot in VS Code",
        "Code/User/workspaceStorage",
    )],
    skips,
    ..Format::DEFAULTS
};

pub const TRANSCRIPT: Format = Format {
    name: "vscode-transcript",
    description: "a transcript of one",
    how_to_see_the_rest: EXPORT_REQUESTS,
    recognises: transcript::recognises,
    reader: |_| Box::<transcript::Transcript>::default(),
    skimmer: Some(|log| Box::new(transcript::Skim::new(log))),
    ..Format::DEFAULTS
};

pub const REQUESTS: Format = Format {
    name: "vscode-requests",
    description: "VS Code's exported log of requests",
    how_to_see_the_rest: "GitHub’s servers add this part, so no log shows it.",
    recognises: requests::recognises,
    reader: |log| Capture::reader(log, requests::read),
    skimmer: Some(|log| Capture::reader(log, requests::read)),
    ..Format::DEFAULTS
};

/// The folders in which VS Code, and the editors made from it, keep what is their user's.
pub fn user_folders(places: &Places) -> Vec<PathBuf> {
    const EDITORS: [&str; 5] = ["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"];
    let of_editors = |settings: PathBuf| EDITORS.map(|name| settings.join(name).join("User"));
    let remote = places.home.join(".vscode-server/data/User");
    let local = places.settings_folders().flat_map(of_editors);
    local.chain([remote]).collect()
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    let has_copilot =
        |user: &PathBuf| !user.ends_with("Cursor/User") && !user.ends_with("Windsurf/User");
    let inside = ["workspaceStorage", "globalStorage/emptyWindowChatSessions"];
    let users = user_folders(places).into_iter().filter(has_copilot);
    users
        .flat_map(|user| inside.map(|it| user.join(it)))
        .collect()
}

/// A workspace's folder holds the editor's state and that of every extension.
fn skips(path: &Path) -> bool {
    const EXTENSION: &str = "GitHub.copilot-chat";
    let is_below_storage = |levels| {
        let storage = path.ancestors().nth(levels);
        storage.is_some_and(|it| it.ends_with("workspaceStorage"))
    };
    let is_in_extension = path.parent().is_some_and(|it| it.ends_with(EXTENSION));
    (is_below_storage(2) && !path.ends_with("chatSessions") && !path.ends_with(EXTENSION))
        || (is_below_storage(3) && is_in_extension && !path.ends_with("transcripts"))
}
