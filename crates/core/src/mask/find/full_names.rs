//! Tells a person's name from a heading or a product, by the words alone.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::mask::span::{HiddenKind, Span};
use crate::mask::words::{compile, is_in, is_ordinary, is_rare, is_whole_word};

/// Two to four capitalised words, with particles such as "van der" between them.
pub const FULL_NAME: &str = r"\p{Lu}[\p{L}\p{M}'’-]+(?: (?:(?:\p{Lu}\.|van|von|der|den|de|del|da|di|dos|la|le|bin|al|el) ){0,2}(?:[ae]l-)?\p{Lu}[\p{L}\p{M}'’-]+){1,3}";

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    compile(&format!(
        r"{FULL_NAME}|\p{{Lu}}\p{{Ll}}+(?:_\p{{Lu}}\p{{Ll}}+)+"
    ))
});

/// Names in which no word is ordinary and one is rare. Some are places or products.
pub fn find(text: &str) -> Vec<Span> {
    let is_likely = |range: &Range<usize>| {
        let words: Vec<_> = capitalised(&text[range.clone()]).collect();
        !words.iter().any(|word| is_ordinary(word)) && words.iter().any(|word| is_rare(word))
    };
    let likely = names_in(text).filter(is_likely);
    likely.map(|range| HiddenKind::Person.at(range)).collect()
}

/// The runs of capitalised words that may be a person's name.
pub fn names_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    NAME.find_iter(text).filter_map(move |found| {
        let mut name = found.as_str().trim_end_matches(['-', '\'', '’']);
        // The first word of a sentence has a capital too.
        while let Some((first, rest)) = name.split_once([' ', '_'])
            && is_ordinary(first)
        {
            name = rest;
        }
        let end = found.start() + found.as_str().trim_end_matches(['-', '\'', '’']).len();
        let range = end - name.len()..end;
        let is_heading = |word: &str| {
            let is_acronym = word.len() > 2 && !word.contains(char::is_lowercase);
            is_acronym || (word.len() > 7 && word.ends_with("ing"))
        };
        let is_name = capitalised(name).count() >= 2
            && !capitalised(name).any(is_heading)
            && is_persons_name(name);
        (is_name && is_whole_word(text, &range)).then_some(range)
    })
}

fn capitalised(words: &str) -> impl Iterator<Item = &str> {
    let words = words
        .split([' ', '_', '-'])
        .map(|word| word.trim_end_matches("'s").trim_end_matches("’s"));
    words.filter(|word| word.starts_with(char::is_uppercase))
}

/// Whether capitalised words are more likely a person than a heading or a product.
pub fn is_persons_name(words: &str) -> bool {
    let is_name = |word: &&str| !is_ordinary(word) && word.contains(char::is_lowercase);
    let names = capitalised(words).filter(is_name).count();
    !names_a_product(words) && 2 * names >= capitalised(words).count()
}

/// Whether a name is a product's, such as that of an agent which signs commits.
pub fn names_a_product(words: &str) -> bool {
    const PRODUCTS: &str = "Amazon Android Anthropic Apache Apple Claude Codex Copilot Debian Docker \
        Gemini Git Google Java Linux Microsoft Mozilla Node Python React Rust Ubuntu Visual Windows";
    words.split(' ').any(|word| {
        let has_inner_capital = word.chars().skip(3).any(char::is_uppercase);
        let is_compound = has_inner_capital && word.contains(char::is_lowercase);
        is_in(PRODUCTS, word) || (is_compound && !word.contains('-') && !word.starts_with("Mac"))
    })
}
