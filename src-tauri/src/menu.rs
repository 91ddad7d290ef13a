//! The native menus. Most items only name a command, which the UI carries out as it does for its key.

use std::path::Path;

use ctxview_backend::{AppEvent, MenuCommand};
use ctxview_disk::Settings;
use tauri::menu::{HELP_SUBMENU_ID, Menu, MenuItem, Submenu, SubmenuBuilder, WINDOW_SUBMENU_ID};
use tauri::{AppHandle, Manager, Wry};

use crate::events;
use crate::{dialogs, home, presenting};

const RECENT: &str = "recent";

/// Keys are named in the text: an accelerator would also fire while the user types.
const COMMANDS: [(&str, &str, MenuCommand); 13] = [
    ("File", "Start Screen", MenuCommand::Sessions),
    ("View", "Sequence (S)", MenuCommand::Sequence),
    ("View", "Profile (O)", MenuCommand::Profile),
    ("View", "Eviction (E)", MenuCommand::Eviction),
    ("View", "Compare (C)", MenuCommand::Compare),
    ("View", "Bytes (I)", MenuCommand::Bytes),
    ("View", "Was It in the Window? (/)", MenuCommand::Find),
    ("View", "Larger Text", MenuCommand::LargerText),
    ("View", "Smaller Text", MenuCommand::SmallerText),
    ("View", "Appearance…", MenuCommand::Appearance),
    ("Present", "Start (F5)", MenuCommand::Present),
    ("Present", "Speaker Notes (N)", MenuCommand::Notes),
    ("Help", "Keys (?)", MenuCommand::Keys),
];

/// The items from `About` on are the system's own, which GTK mostly lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Item {
    /// The text of one of the [`COMMANDS`].
    Command(&'static str),
    OpenFile,
    OpenFolder,
    OpenRecent,
    Quit(&'static str),
    Separator,
    About,
    Services,
    Hide,
    HideOthers,
    ShowAll,
    Close,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    FullScreen,
    Minimise,
    Zoom,
}

/// Each menu's title and items. On macOS, keys such as Cmd+V and Cmd+W work only through an item.
fn layout(is_macos: bool) -> Vec<(&'static str, Vec<Item>)> {
    use Item::*;
    let menu = |title: &'static str, more: &[Item]| {
        let own = COMMANDS.iter().filter(|(menu, ..)| *menu == title);
        let commands = own.map(|(_, text, _)| Command(text));
        (title, commands.chain(more.iter().copied()).collect())
    };
    let file = |last| menu("File", &[OpenFile, OpenFolder, OpenRecent, Separator, last]);
    let (present, help) = (menu("Present", &[]), menu("Help", &[]));
    if !is_macos {
        return vec![file(Quit("Quit")), menu("View", &[]), present, help];
    }
    let program = [
        About,
        Separator,
        Services,
        Separator,
        Hide,
        HideOthers,
        ShowAll,
        Separator,
        Quit("Quit ctxview"),
    ];
    vec![
        menu("ctxview", &program),
        file(Close),
        menu(
            "Edit",
            &[Undo, Redo, Separator, Cut, Copy, Paste, SelectAll],
        ),
        menu("View", &[Separator, FullScreen]),
        present,
        menu("Window", &[Minimise, Zoom]),
        help,
    ]
}

fn submenu(
    app: &AppHandle,
    title: &str,
    items: &[Item],
    recent: &Submenu<Wry>,
) -> tauri::Result<Submenu<Wry>> {
    let with_key = |id, text, key| MenuItem::with_id(app, id, text, true, Some(key));
    // By these ids Tauri finds the menus to which macOS adds its own items.
    let mut menu = match title {
        "Window" => SubmenuBuilder::with_id(app, WINDOW_SUBMENU_ID, title),
        "Help" => SubmenuBuilder::with_id(app, HELP_SUBMENU_ID, title),
        _ => SubmenuBuilder::new(app, title),
    };
    for item in items {
        menu = match *item {
            Item::Command(text) => menu.text(text, text),
            Item::OpenFile => menu.item(&with_key("file", "Open a File…", "CmdOrCtrl+O")?),
            Item::OpenFolder => {
                menu.item(&with_key("folder", "Open a Folder…", "CmdOrCtrl+Shift+O")?)
            }
            Item::OpenRecent => menu.item(recent),
            Item::Quit(text) => menu.item(&with_key("quit", text, "CmdOrCtrl+Q")?),
            Item::Separator => menu.separator(),
            Item::About => menu.about(None),
            Item::Services => menu.services(),
            Item::Hide => menu.hide(),
            Item::HideOthers => menu.hide_others(),
            Item::ShowAll => menu.show_all(),
            Item::Close => menu.close_window(),
            Item::Undo => menu.undo(),
            Item::Redo => menu.redo(),
            Item::Cut => menu.cut(),
            Item::Copy => menu.copy(),
            Item::Paste => menu.paste(),
            Item::SelectAll => menu.select_all(),
            Item::FullScreen => menu.fullscreen(),
            Item::Minimise => menu.minimize(),
            Item::Zoom => menu.maximize(),
        };
    }
    menu.build()
}

pub struct RecentFiles(Submenu<Wry>);

pub fn install(app: &AppHandle) -> tauri::Result<()> {
    let is_macos = cfg!(target_os = "macos");
    let recent = Submenu::new(app, "Open Recent", true)?;
    let menu = Menu::new(app)?;
    for (title, items) in layout(is_macos) {
        menu.append(&submenu(app, title, &items, &recent)?)?;
    }
    if is_macos {
        app.set_menu(menu)?;
    } else if let Some(window) = app.get_webview_window(presenting::MAIN) {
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
    if let Some((.., command)) = COMMANDS.iter().find(|(_, text, _)| *text == id) {
        return events::send(app, AppEvent::Command { command: *command });
    }
    match id.split_once(' ').unwrap_or((id, "")) {
        ("quit", _) => app.exit(0),
        (RECENT, reference) => home::open_in_background(app, reference.to_owned()),
        // A file dialog would put the lecturer's folders on the wall.
        _ if presenting::is_on(app) => {}
        (kind @ ("file" | "folder"), _) => dialogs::open(app, kind == "folder"),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macos_has_its_usual_items_in_their_usual_menus() {
        let menus = layout(true);
        assert_eq!(menus[0].0, "ctxview");
        for (title, item) in [
            ("File", Item::Close),
            ("Edit", Item::Redo),
            ("Edit", Item::Paste),
            ("View", Item::FullScreen),
            ("Window", Item::Minimise),
        ] {
            let (_, items) = menus.iter().find(|(each, _)| *each == title).unwrap();
            assert!(items.contains(&item), "{title} lacks {item:?}");
        }
    }

    #[test]
    fn every_system_has_each_command_and_one_way_to_quit() {
        for is_macos in [true, false] {
            let items: Vec<_> = layout(is_macos)
                .into_iter()
                .flat_map(|menu| menu.1)
                .collect();
            for (_, text, _) in COMMANDS {
                assert!(items.contains(&Item::Command(text)), "{text}");
            }
            let quits = items.iter().filter(|item| matches!(item, Item::Quit(_)));
            assert_eq!(quits.count(), 1);
        }
    }
}
