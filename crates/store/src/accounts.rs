//! The names of the accounts that a session's text may mention.

use ctxview_core::model::Thread;

/// A shorter name would be found inside too many other words.
const SHORTEST_NAME: usize = 4;

/// This user's and the session's own, which a prompt or a listing spells outside any path.
/// A lesson has none: its author chose what it shows.
pub fn account_names(thread: &Thread) -> Vec<String> {
    let home = crate::user_folders::home().map(|home| home.to_string_lossy().into_owned());
    let paths = home.iter().chain(&thread.project);
    paths
        .filter(|_| thread.lesson.is_none())
        .filter_map(|path| account_in(path))
        .map(str::to_owned)
        .collect()
}

fn account_in(path: &str) -> Option<&str> {
    let mut parts = path.split(['/', '\\']);
    parts.find(|part| matches!(*part, "home" | "Users"))?;
    parts
        .next()
        .filter(|name| name.len() >= SHORTEST_NAME && !name.eq_ignore_ascii_case("user"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_is_the_folder_under_the_homes() {
        assert_eq!(account_in("/home/lab-seat/orchard"), Some("lab-seat"));
        assert_eq!(account_in("C:\\Users\\seat12"), Some("seat12"));
        assert_eq!(account_in("/home/user/orchard"), None);
        assert_eq!(account_in("/srv/orchard"), None);
    }
}
