//! Where a path really leads, and which names to offer.

use std::path::{Component, Path, PathBuf};

use crate::user_folders;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;
const LONGEST_STEM: usize = 60;

/// The file that writing to `path` would change, even where it or its folders do not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let path = user_folders::expand(path);
    // `/dev/stdout` leads to a pipe that has no path.
    if path
        .metadata()
        .is_ok_and(|found| !found.is_file() && !found.is_dir())
    {
        return path;
    }
    let mut known = PathBuf::new();
    for component in std::path::absolute(&path).unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = known.pop(),
            Component::Normal(name) => known = followed(known.join(name)),
            other => known.push(other),
        }
    }
    known
}

/// Also follows a link to a file that does not exist.
fn followed(mut path: PathBuf) -> PathBuf {
    for _ in 0..MOST_LINKS {
        match (path.canonicalize(), path.read_link()) {
            (Ok(real), _) => return real,
            (_, Ok(next)) => path = path.with_file_name("").join(next),
            _ => break,
        }
    }
    path
}

/// A name that every system allows, made from what the user typed. `extension` has no first dot,
/// and is empty for a folder.
pub fn file_name_for(title: &str, extension: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let is_gap = |c: char| c.is_whitespace() || (c.is_ascii() && !c.is_ascii_alphanumeric());
    let words: Vec<_> = title.split(is_gap).filter(|it| !it.is_empty()).collect();
    let stem = words.join("-").to_lowercase();
    let stem = stem[..stem.floor_char_boundary(LONGEST_STEM)].trim_end_matches('-');
    match stem {
        "" => joined("untitled", extension),
        _ if DEVICES.contains(&stem.trim_end_matches(char::is_numeric)) => {
            joined(&format!("{stem}-file"), extension)
        }
        _ => joined(stem, extension),
    }
}

fn joined(stem: &str, extension: &str) -> String {
    match extension {
        "" => stem.to_owned(),
        _ => format!("{stem}.{extension}"),
    }
}

/// A free path in the user's documents: `name` itself, or else `name` with a number.
pub fn suggest(name: &str) -> PathBuf {
    let documents = user_folders::documents().filter(|folder| folder.is_dir());
    let folder = documents.or_else(user_folders::home).unwrap_or_default();
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let numbered = (2..).map(|number| folder.join(joined(&format!("{stem}-{number}"), extension)));
    let mut paths = std::iter::once(folder.join(name)).chain(numbered);
    let free = paths.find(|path| path.symlink_metadata().is_err());
    free.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_gives_a_name_that_every_system_allows() {
        let name = |title| file_name_for(title, "ctxlesson");
        assert_eq!(name(" Week 3: Why/how? "), "week-3-why-how.ctxlesson");
        assert_eq!(name("../Größe"), "größe.ctxlesson");
        assert_eq!(name("COM1"), "com1-file.ctxlesson");
        assert_eq!(name("?"), "untitled.ctxlesson");
        assert_eq!(file_name_for("Week 3 slides", ""), "week-3-slides");
    }
}
