//! The native menus. Most items only name a command, which the UI carries out as it does for its key.

use std::path::Path;

use ctxview_store::Settings;
use serde::Serialize;
use tauri::menu::{Menu, MenuItem, Submenu, SubmenuBuilder};
use tauri::{AppHandle, Manager, Wry};
use ts_rs::TS;

use crate::home::{self, Home, HomeEvent};

const RECENT: &str = "recent";

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MenuCommand {
    Sessions,
    Sequence,
    Eviction,
    Compare,
    Agents,
    Bytes,
    Find,
    LargerText,
    SmallerText,
    Appearance,
    Present,
    Notes,
    Keys,
}

/// Keys are named in the text: an accelerator would also fire while the user types.
const COMMANDS: [(&str, &str, MenuCommand); 13] = [
    ("File", "Start Screen", MenuCommand::Sessions),
    ("View", "Sequence (S)", MenuCommand::Sequence),
    ("View", "Eviction (E)", MenuCommand::Eviction),
    ("View", "Compare (C)", MenuCommand::Compare),
    ("View", "Agents (G)", MenuCommand::Agents),
    ("View", "Bytes (I)", MenuCommand::Bytes),
    ("View", "Was It in the Window? (/)", MenuCommand::Find),
    ("View", "Larger Text", MenuCommand::LargerText),
    ("View", "Smaller Text", MenuCommand::SmallerText),
    ("View", "Appearance…", MenuCommand::Appearance),
    ("Present", "Start (F5)", MenuCommand::Present),
    ("Present", "Speaker Notes (N)", MenuCommand::Notes),
    ("Help", "Keys (?)", MenuCommand::Keys),
];

pub struct RecentFiles(Submenu<Wry>);

pub fn install(app: &AppHandle) -> tauri::Result<()> {
    let item = |id, text, key| MenuItem::with_id(app, id, text, true, Some(key));
    let commands = |title: &str| {
        let own = COMMANDS.iter().filter(|(menu, ..)| *menu == title);
        own.fold(SubmenuBuilder::new(app, title), |menu, (_, text, _)| {
            menu.text(*text, text)
        })
    };
    let recent = Submenu::new(app, "Open Recent", true)?;
    let file = commands("File")
        .item(&item("file", "Open a File…", "CmdOrCtrl+O")?)
        .item(&item("folder", "Open a Folder…", "CmdOrCtrl+Shift+O")?)
        .item(&recent)
        .separator()
        .item(&item("quit", "Quit", "CmdOrCtrl+Q")?)
        .build()?;
    let menu = Menu::with_items(app, &[&file])?;
    for title in ["View", "Present", "Help"] {
        menu.append(&commands(title).build()?)?;
    }
    if cfg!(target_os = "macos") {
        // There, the first menu is the program's own, and text fields need an Edit menu to paste.
        let edit = SubmenuBuilder::new(app, "Edit")
            .undo()
            .cut()
            .copy()
            .paste()
            .select_all();
        menu.insert(&edit.build()?, 1)?;
        menu.prepend(&SubmenuBuilder::new(app, "ctxview").hide().quit().build()?)?;
        app.set_menu(menu)?;
    } else if let Some(window) = app.get_webview_window("main") {
        window.set_menu(menu)?;
    }
    app.manage(RecentFiles(recent));
    app.on_menu_event(|app, event| choose(app, event.id().as_ref()));
    list_recent(app)
}

pub fn list_recent(app: &AppHandle) -> tauri::Result<()> {
    let Some(RecentFiles(menu)) = app.try_state::<RecentFiles>().map(|state| state.inner()) else {
        return Ok(());
    };
    while menu.remove_at(0)?.is_some() {}
    let recent = Settings::load()
        .map(|settings| settings.recent)
        .unwrap_or_default();
    for reference in &recent {
        // A whole path would show the home folder's name. An ampersand marks a menu's access key.
        let name = Path::new(reference).file_name().unwrap_or_default();
        let text = name.to_string_lossy().replace('&', "&&");
        let id = format!("{RECENT} {reference}");
        menu.append(&MenuItem::with_id(app, id, text, true, None::<&str>)?)?;
    }
    menu.set_enabled(!recent.is_empty())
}

fn choose(app: &AppHandle, id: &str) {
    let home = app.state::<Home>();
    if let Some((.., command)) = COMMANDS.iter().find(|(_, text, _)| *text == id) {
        return home.tell(HomeEvent::Command { command: *command });
    }
    match id.split_once(' ').unwrap_or((id, "")) {
        ("quit", _) => app.exit(0),
        (RECENT, reference) => home.open(reference),
        // A file dialog would put the lecturer's folders on the wall.
        _ if app.state::<crate::presenting::Presenting>().is_on() => {}
        (kind @ ("file" | "folder"), _) => home::choose(app.clone(), kind == "folder"),
        _ => {}
    }
}
