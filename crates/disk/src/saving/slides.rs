//! Saves slides as one file, or as numbered pictures in a folder.
//!
//! Earlier slides are replaced only after a question, since people annotate them.

use std::path::{Path, PathBuf};

use super::existing::Existing;
use super::paths::resolved;
use super::{Inputs, Replacing, SaveError, save};

const PICTURE: (&str, &str) = ("slide-", ".png");
const LEAST_DIGITS: usize = 3;

/// Tells what [`save_file`] would refuse, before the slides are drawn.
pub fn check_file(path: &Path, is_agreed: bool) -> Result<(), SaveError> {
    let target = resolved(path);
    super::refuse_folder(path, &target)?;
    if !target.is_file() {
        return Ok(());
    }
    let path = path.to_owned();
    // A talk's slides are made from many lessons and logs, so none of either is replaced.
    let what = match Existing::at(&target, &[]) {
        Existing::Log(what) | Existing::Work(what) => what,
        Existing::FrozenCopy => "a lesson",
        Existing::Replaceable | Existing::Other if is_agreed => return Ok(()),
        Existing::Replaceable | Existing::Other => {
            let what = "already there";
            return Err(SaveError::NeedsConsent { path, what });
        }
    };
    Err(SaveError::Protected { path, what })
}

pub fn save_file(path: &Path, bytes: &[u8], is_agreed: bool) -> Result<(), SaveError> {
    check_file(path, is_agreed)?;
    save(path, bytes, &Inputs::default(), Replacing::OtherFiles)
}

/// Tells what [`save_pictures`] would refuse, before the slides are drawn.
pub fn check_folder(folder: &Path, is_agreed: bool) -> Result<(), SaveError> {
    let path = folder.to_owned();
    if resolved(folder).is_file() {
        return Err(SaveError::NotFolder(path));
    }
    let earlier = pictures_in(folder);
    if !earlier.is_empty() && !is_agreed {
        let what = "a folder that holds slides already. Every slide-NUMBER.png in it would go";
        return Err(SaveError::NeedsConsent { path, what });
    }
    earlier.iter().try_for_each(|it| check_file(it, true))
}

/// Earlier slides beyond the new ones are removed, so that the folder holds one deck.
pub fn save_pictures(
    folder: &Path,
    pictures: &[Vec<u8>],
    is_agreed: bool,
) -> Result<(), SaveError> {
    check_folder(folder, is_agreed)?;
    let mut stale = pictures_in(folder);
    let digits = pictures.len().to_string().len().max(LEAST_DIGITS);
    let (start, end) = PICTURE;
    for (number, bytes) in (1..).zip(pictures) {
        let path = resolved(folder).join(format!("{start}{number:0digits$}{end}"));
        save_file(&path, bytes, is_agreed)?;
        stale.retain(|other| *other != path);
    }
    for path in stale {
        std::fs::remove_file(&path).map_err(|source| crate::Error::writing(&path, source))?;
    }
    Ok(())
}

fn pictures_in(folder: &Path) -> Vec<PathBuf> {
    let is_picture = |name: &str| {
        let number = name
            .strip_prefix(PICTURE.0)
            .and_then(|rest| rest.strip_suffix(PICTURE.1));
        number.is_some_and(|it| it.len() >= LEAST_DIGITS && it.bytes().all(|c| c.is_ascii_digit()))
    };
    let entries = resolved(folder).read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_str().is_some_and(is_picture))
        .map(|entry| entry.path())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> Vec<String> {
        let entries = folder.read_dir().unwrap().flatten();
        let mut names: Vec<_> = entries
            .map(|it| it.file_name().display().to_string())
            .collect();
        names.sort();
        names
    }

    #[test]
    fn a_shorter_deck_replaces_a_longer_one_only_after_a_question() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("week");
        save_pictures(&folder, &vec![b"old".to_vec(); 3], false).unwrap();
        std::fs::write(folder.join("slide-notes.png"), "mine").unwrap();

        let refused = save_pictures(&folder, &[b"new".to_vec()], false);
        assert!(matches!(refused, Err(SaveError::NeedsConsent { .. })));
        assert_eq!(names_in(&folder).len(), 4);

        save_pictures(&folder, &[b"new".to_vec()], true).unwrap();
        assert_eq!(names_in(&folder), ["slide-001.png", "slide-notes.png"]);
        assert_eq!(std::fs::read(folder.join("slide-001.png")).unwrap(), b"new");
    }

    #[test]
    fn a_talk_is_never_replaced_and_another_file_only_after_a_question() {
        let home = tempfile::tempdir().unwrap();
        let (talk, pdf) = (home.path().join("talk"), home.path().join("week.pdf"));
        std::fs::write(&talk, r#"{"ctxview_talk": 1, "parts": []}"#).unwrap();
        let refused = save_file(&talk, b"%PDF", true);
        assert!(matches!(refused, Err(SaveError::Protected { .. })));
        let refused = check_folder(&talk, true);
        assert!(matches!(refused, Err(SaveError::NotFolder(_))));

        save_file(&pdf, b"%PDF old", false).unwrap();
        let refused = save_file(&pdf, b"%PDF new", false);
        assert!(matches!(refused, Err(SaveError::NeedsConsent { .. })));
        save_file(&pdf, b"%PDF new", true).unwrap();
        assert_eq!(std::fs::read(&pdf).unwrap(), b"%PDF new");
    }
}
