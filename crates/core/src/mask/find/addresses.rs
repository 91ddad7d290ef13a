//! Addresses of machines and homes, telephone numbers, bank accounts and cards.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use super::rule::{Found, Rule, apply};
use crate::mask::span::{HiddenKind, Span};
use crate::mask::words::count_digits;

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    use HiddenKind::{Address, Number, Phone};
    let word = r"\p{Lu}[\p{Ll}'.-]+";
    let english_street = "Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Boulevard|Blvd|Terrace|Court|Crescent|Close|Place|Way";
    let compound_street =
        "stra(?:ß|ss)e|str\\.|weg|gasse|allee|platz|straat|laan|gracht|gatan|vägen|vej";
    let leading_street = "[Rr]ue|[Aa]venue|[Bb]oulevard|Calle|Avenida|Via|Rua|ul\\.";
    let town = format!(
        r"(?:,? (?:Apt|Flat|Unit)\.? [0-9A-Z]+)?(?:(?:, |,?\n)(?:[0-9]{{4,5}} ){word}|(?:, |\n){word}(?: {word})?, [A-Z]{{2}} [0-9]{{5}}|, {word}(?: {word})?)?(?:,? [A-Z]{{2}} [0-9]{{5}}|,? [A-Z]{{1,2}}[0-9]{{1,2}} [0-9][A-Z]{{2}})?"
    );
    vec![
        Rule::new(Address, r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}", is_ipv4),
        Rule::new(
            Address,
            r"[0-9A-Fa-f]{2}(?:[:-][0-9A-Fa-f]{2}){5,}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2}",
            |found| found.is_whole_word() && found.value().contains(|c| !"0fF:-".contains(c)),
        ),
        Rule::new(
            Address,
            r"[0-9A-Fa-f]{4}(?::[0-9A-Fa-f]{0,4}){2,7}",
            is_ipv6,
        ),
        Rule::new(
            Address,
            &format!(
                r"(?:[0-9]{{1,5}}[A-Za-z]?,? (?:(?:{word} ){{1,3}}(?:{english_street})|(?:{leading_street})(?: [a-z']{{1,3}}){{0,2}}(?: {word}){{1,3}})|(?:{word}(?:{compound_street})|{word}[ -]Straße|(?:Calle|Avenida|Via|Rua|ul\.)(?: [a-z]{{1,3}}){{0,2}}(?: {word}){{1,3}},?) [0-9]{{1,4}}[a-z]?){town}"
            ),
            |found| found.is_whole_word(),
        ),
        Rule::new(
            Number,
            r"[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[0-9]{1,3})?|[a-z]{2}[0-9]{2}(?: [0-9]{4}){3,7}(?: [0-9]{1,3})?",
            |found| found.is_whole_word() && count_digits(found.value()) >= 12,
        ),
        Rule::new(
            Number,
            r"[3-6][0-9]{3}(?:[ -]?[0-9]{4}){3}|3[47][0-9]{2}[ -]?[0-9]{6}[ -]?[0-9]{5}",
            is_card,
        ),
        Rule::new(Number, r"[0-9]{3}-[0-9]{2}-[0-9]{4}", stands_alone),
        Rule::new(
            Phone,
            r"\+[1-9][0-9]{0,2}(?:[ ./-]?(?:\([0-9]{1,4}\)|[0-9])){7,13}|(?:\([0-9]{2,5}\) ?|[2-9][0-9]{2}[.-])[0-9]{3,5}[ .-][0-9]{4}|0[1-9][0-9]{0,3}(?:[ /-][0-9]{2,8}){1,4}|0[1-9](?:\.[0-9]{2}){4}",
            is_phone,
        ),
    ]
});

pub fn find(text: &str) -> Vec<Span> {
    apply(&RULES, text)
}

/// Whether a number is not part of a longer one, a version, a date or a time.
fn stands_alone(found: &Found) -> bool {
    let continues = |pair: [Option<char>; 2]| match pair {
        [Some('.' | '-' | ' ' | '/'), Some(next)] => next.is_ascii_digit(),
        _ => false,
    };
    let (mut before, mut after) = (found.before().chars().rev(), found.after().chars());
    found.is_whole_word()
        && !continues([before.next(), before.next()])
        && !continues([after.next(), after.next()])
}

/// Rules out version numbers, which have four parts too.
fn is_ipv4(found: &Found) -> bool {
    let Ok(address) = found.value().parse::<Ipv4Addr>() else {
        return false;
    };
    let before = found.before();
    let label =
        before[before.floor_char_boundary(before.len().saturating_sub(14))..].to_lowercase();
    let follows_name = before
        .strip_suffix(['/', '-', '_'])
        .is_some_and(|name| name.ends_with(char::is_alphabetic));
    let after_dot = found.after().strip_prefix('.');
    let is_version = label.contains("version")
        || label.ends_with("==")
        || (follows_name && !label.ends_with("tcp/"))
        || before.ends_with('.')
        || after_dot.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        || address.octets().iter().all(|part| *part < 10);
    // A mask or a whole network is no machine.
    let is_mask = matches!(address.octets(), [0 | 255, ..] | [.., 0, 0]);
    found.is_whole_word() && !address.is_loopback() && !is_version && !is_mask
}

fn is_ipv6(found: &Found) -> bool {
    found.is_whole_word() && found.value().parse::<Ipv6Addr>().is_ok()
}

/// Sixteen digits in one run are a card only if their check digit is right.
fn is_card(found: &Found) -> bool {
    let digits = found.value().chars().rev().filter_map(|c| c.to_digit(10));
    let weighted = |(place, digit): (usize, u32)| match place % 2 {
        0 => digit,
        _ => 2 * digit % 10 + digit / 5,
    };
    let checksum: u32 = digits.enumerate().map(weighted).sum();
    let is_grouped = found.value().contains([' ', '-']);
    let is_fraction = found.before().ends_with('.');
    found.is_whole_word()
        && !is_fraction
        && (checksum.is_multiple_of(10) || (is_grouped && stands_alone(found)))
}

fn is_phone(found: &Found) -> bool {
    let number = found.value();
    let is_sum = number.starts_with('+') && found.before().ends_with(char::is_alphanumeric);
    let is_time = found.after().starts_with(':') || found.before().ends_with([':', '.']);
    let is_international = number.starts_with('+') && number.matches('.').count() != 1;
    let is_national = !number.starts_with('+') && count_digits(number) >= 10 && !is_time;
    (9..=15).contains(&count_digits(number))
        && !is_sum
        && ((is_international && found.is_whole_word()) || (is_national && stands_alone(found)))
}
