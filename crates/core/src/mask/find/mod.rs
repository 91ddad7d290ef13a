//! The searches for what is private. Each reads plain text, without colour codes or escapes.

mod addresses;
mod assigned;
mod assignments;
mod credentials;
mod full_names;
mod names;
mod near_keywords;
mod people;
mod private_keys;
mod prose;
mod random;
mod rule;
mod tables;
mod value;

pub use self::full_names::{find as likely_names, names_a_product, names_in};
pub use self::people::is_own_host;
use super::span::Span;

/// What is private wherever it recurs. Where two searches find the same place, the earlier gives the kind.
pub fn all(text: &str) -> Vec<Span> {
    let searches = [
        private_keys::find,
        credentials::find,
        people::find,
        addresses::find,
        assignments::find,
        tables::find,
        random::find,
        near_keywords::find,
    ];
    searches.iter().flat_map(|search| search(text)).collect()
}
