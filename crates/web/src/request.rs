//! What only the web page answers. A kind that the app has too means the same there.

use std::collections::BTreeSet;
use std::path::PathBuf;

use ctxview_backend::{AppEvent, Program, opening};
use ctxview_core::count::Encoding;
use ctxview_core::mask::Privacy;
use ctxview_disk::is_text;
use ctxview_disk::saving::file_name_for;
use ctxview_disk::side_files::database_of;
use ctxview_disk::talks::is_talk;
use ctxview_lesson::bundled::Course;
use ctxview_readers::{LogPlace, OperatingSystem, log_places};
use ctxview_session::Session;

use crate::page::Page;

ctxview_session::requests! {
    enum WebRequest -> WebResponse;
    |page: &Page, is_cancelled|

    Start {} -> Vec<Course> = opening::start(page);
    LogPlaces { system: OperatingSystem } -> Vec<LogPlace> = log_places(system);
    /// Shows one chosen file, or lists several, or folders.
    OpenPaths { paths: Vec<PathBuf> } -> () = open_paths(page, paths);
    /// Leaves the screen as it is. Gives what was listed, which for a database's companion is the database.
    ListPaths { paths: Vec<PathBuf> } -> Vec<PathBuf> = list_paths(page, paths);
    Forget { place: PathBuf } -> () = page.change_places(|places| places.retain(|it| *it != place));
    /// The browser chooses the folder.
    SuggestPath { title: String, extension: String } -> PathBuf = file_name_for(&title, &extension).into();

    OpenSession { reference: String, privacy: Privacy } -> () = page.open(&reference, privacy)?;
    CloseSession {} -> () = page.close();

    // The worker asks for these while it is idle.
    /// The files and folders whose change the open session must see.
    FollowedFiles {} -> Vec<PathBuf> = page.work(|it| it.map(|it| it.log().files())).unwrap_or_default();
    /// Counts a batch, and tells whether more is left.
    CountSome { have_files_changed: bool } -> bool =
        page.work(|it| it.is_some_and(|it| count_some(it, have_files_changed)));
    /// Loads the vocabulary that the lessons need, which takes half a second.
    WarmUp {} -> () = _ = Encoding::O200k.count("");
    ListSome { have_files_changed: bool } -> bool = page.list_some(have_files_changed);
}

fn without_companions(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let logs = paths
        .into_iter()
        .map(|path| database_of(&path).unwrap_or(path));
    Vec::from_iter(BTreeSet::from_iter(logs))
}

fn open_paths(page: &Page, paths: Vec<PathBuf>) {
    let paths = without_companions(paths);
    // A talk comes with the lessons that it names.
    let talk = paths.iter().find(|path| is_talk(path));
    match (talk, &paths[..]) {
        (Some(path), _) | (_, [path]) => opening::open(page, &path.to_string_lossy()),
        _ => {
            list(page, &paths);
            page.send(AppEvent::Show { reference: None });
        }
    }
}

fn list_paths(page: &Page, paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let paths = without_companions(paths);
    list(page, &paths);
    paths
}

fn list(page: &Page, paths: &[PathBuf]) {
    page.add_places(paths.iter().filter(|path| !is_text(path)));
}

fn count_some(session: &mut Session, have_files_changed: bool) -> bool {
    if have_files_changed {
        session.refresh();
    }
    session.count_some();
    session.is_counting()
}
