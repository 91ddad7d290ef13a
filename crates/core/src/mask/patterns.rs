//! Secrets and personal names that their own form gives away.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::span::{
    CUT, Span, after_escape, compile, has_digit, is_placeholder, mixes_letters_and_digits,
    starts_word,
};

/// How the keys and tokens of the common vendors start.
const KEY_PREFIXES: &str = "sk-|[sr]k_(?:live|test)_|sk_|whsec_|gh[pousr]_|github_pat_|glpat-|glrt-\
    |xox[abeprs]-|xapp-|AIza|GOCSPX-|ya29\\.|hf_|gsk_|xai-|pplx-|r8_|nvapi-|csk-|tvly-|lsv2_|pcsk_|npm_\
    |pypi-|dckr_pat_|do[opr]_v1_|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|lin_api_|ntn_|sbp_|sntry[su]_|hv[sb]\\.\
    |ATATT|dapi|figd_|tskey-|glsa_|PMAK-|AGE-SECRET-KEY-";
const SHORTEST_KEY: usize = 20;
const SOURCE_EXTENSIONS: [&str; 12] = [
    "css", "html", "js", "json", "jsx", "md", "py", "rs", "svelte", "ts", "tsx", "vue",
];

/// A word of a command line, with or without quotes.
const ARGUMENT: &str = r#"(?:'([^'\n]+)'|\\*"([^"\\\n]+)|([^\s"'\\…]+))"#;
const USER: &str = r#"(?:[^\s\\/"'`<>|:;,()\[\]{}*?$=&%#…“”‘’]|\\u00[89a-fA-F][0-9a-fA-F])+"#;

/// A match, with the text around it.
struct Found<'a> {
    text: &'a str,
    whole: Range<usize>,
    /// The part to hide: the group that took part, or else the whole.
    private: Range<usize>,
}

impl Found<'_> {
    fn value(&self) -> &str {
        &self.text[self.private.clone()]
    }

    fn is_cut(&self) -> bool {
        self.text[self.private.end..].starts_with(CUT)
    }

    fn starts_word(&self) -> bool {
        starts_word(self.text, self.whole.start)
    }
}

struct Rule {
    stand_in: &'static str,
    pattern: Regex,
    is_private: fn(&Found) -> bool,
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |stand_in, pattern: &str, is_private| Rule {
        stand_in,
        pattern: compile(pattern),
        is_private,
    };
    let always: fn(&Found) -> bool = |_| true;
    let is_filled_in: fn(&Found) -> bool = |found| !is_placeholder(found.value());
    vec![
        rule(
            "[image]",
            r"(?:iVBORw0KGgo|/9j/|R0lGOD|UklGR)[A-Za-z0-9+/=]{16,}|;base64,([A-Za-z0-9+/=]{16,})",
            always,
        ),
        rule(
            "[key]",
            &format!(r"(?:{KEY_PREFIXES})[A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]{{8,}})*=*"),
            is_vendor_key,
        ),
        rule(
            "[key]",
            r"(?:AKIA|ASIA)[A-Z0-9]{16,}|(AKIA[A-Z0-9]+)…|SG\.[A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]+|(SG\.[A-Za-z0-9_.-]+)…",
            always,
        ),
        rule("[key]", r"[0-9]{8,10}:AA[A-Za-z0-9_-]{30,}", always),
        rule(
            "[token]",
            r"eyJ[A-Za-z0-9_-]{8,}(?:\.[A-Za-z0-9_=-]*){1,4}[A-Za-z0-9_=-]|(eyJ[A-Za-z0-9_.-]+)…",
            always,
        ),
        rule(
            "[token]",
            r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([A-Za-z0-9/_-]+)",
            always,
        ),
        rule(
            "[token]",
            r#"(?i-u:authorization)[\\"'\]:=, ]{1,20}(?:value[\\": ]{1,20})?(?i-u:bearer|basic|token|bot|apikey|key) +([A-Za-z0-9._~+/=:-]+)"#,
            is_filled_in,
        ),
        rule(
            "[token]",
            r"(?:[Bb]earer|BEARER|Basic)(?: +|%20)([A-Za-z0-9._~+/=-]+)",
            is_credential,
        ),
        rule(
            "[secret]",
            r#"(?:[Cc]ookie)\\*["']?: *\\*["']?[A-Za-z0-9_.-]+=((?:[^\s"'\\…]| [A-Za-z0-9_.-]+=)+)"#,
            is_filled_in,
        ),
        rule(
            "[secret]",
            r#":(?://|\\/\\/)[^\s/:"'\\\[]*:(?:([^\s"'\\,]+)@|([^\s/"'\\@]+)…)"#,
            is_url_password,
        ),
        rule(
            "[secret]",
            r"<[A-Za-z_]*(?i-u:password|secret|token|api_?key)>([^<\n]+)</",
            is_filled_in,
        ),
        rule(
            "[secret]",
            &format!(
                r"(?:sshpass +-p *|(?:mysql|mariadb)[a-z]*(?: +[^\s\\]+){{0,8}}? +-p|(?:docker|podman|az) login(?: +[^\s\\]+){{0,6}}? +-p +|redis-cli(?: +[^\s\\]+){{0,6}}? +-a +|IDENTIFIED BY +|machine [^\s\\]+\s+login [^\s\\]+\s+password ){ARGUMENT}"
            ),
            is_filled_in,
        ),
        rule(
            "[secret]",
            r#" (?:-u|--user)[ =]\\*["']?[A-Za-z][^\s:"'\\]*:([^\s"'\\…]+)"#,
            |found| !is_placeholder(found.value()) && !found.value().starts_with("//"),
        ),
        rule(
            "[e-mail]",
            r"[\p{Latin}0-9._+-]+(?:@|%40)(?:(?:[\p{Latin}0-9-]+\.)+[A-Za-z]{2,}|[A-Za-z0-9.-]*…)",
            is_address,
        ),
        rule(
            "[user]",
            &format!(
                r"(?:/|%2[Ff])(?:home|Users|[a-z]/users)(?:\\*/|%2[Ff])(?:({USER}(?: \p{{Lu}}{USER}){{1,2}})/|({USER}))"
            ),
            is_user,
        ),
        rule(
            "[user]",
            &format!(
                r"(?:\\(?:home|Users)\\+|:[\\/]+(?:users|USERS)[\\/]+|%5[Cc]Users%5[Cc])(?:({USER}(?: \p{{Lu}}{USER}){{1,2}})[\\…]|({USER}))"
            ),
            is_user,
        ),
        rule(
            "[user]",
            r"-(?:(?:mnt-[a-z]-|var-)?(?:home|Users))-([\p{Latin}0-9_.]+)",
            is_dashed_home,
        ),
    ]
});

pub fn find(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    // Asking first spares most texts the cost of making room for the groups.
    for rule in RULES.iter().filter(|rule| rule.pattern.is_match(text)) {
        for groups in rule.pattern.captures_iter(text) {
            let whole = groups.get_match().range();
            let private = match groups.iter().skip(1).flatten().next() {
                Some(group) => group.range(),
                None => after_escape(text, whole.clone()),
            };
            let found = Found {
                text,
                whole,
                private,
            };
            if (rule.is_private)(&found) {
                // A full stop or a cut after it belongs to the sentence.
                let length = found.value().trim_end_matches(['.', CUT]).len();
                spans.push(Span {
                    range: found.private.start..found.private.start + length,
                    stand_in: rule.stand_in,
                });
            }
        }
    }
    spans.extend(remnant(text));
    spans
}

/// Names such as `hf_hub_download_timeout` start like keys, but are made of small words.
fn is_vendor_key(found: &Found) -> bool {
    let key = found.value();
    let is_random = |part: &str| {
        part.len() >= 16
            || (part.len() >= 4 && has_digit(part))
            || (part.contains(char::is_uppercase) && part.contains(char::is_lowercase))
    };
    let is_whole = key.len() >= SHORTEST_KEY && key.split(['-', '_', '.']).any(is_random);
    found.starts_word() && (is_whole || found.is_cut())
}

/// "Bearer tokens" and "Basic usage" are prose.
fn is_credential(found: &Found) -> bool {
    let value = found.value();
    let has_inner_capitals = value.bytes().skip(1).filter(u8::is_ascii_uppercase).count() > 2
        && value.contains(char::is_lowercase);
    let is_random = mixes_letters_and_digits(value) || has_inner_capitals;
    is_random && (value.len() >= 8 || found.is_cut())
}

/// A colon after a host gives a port.
fn is_url_password(found: &Found) -> bool {
    let value = found.value();
    let after_digits = value.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_digits.len() < value.len() && after_digits.starts_with(['/', '?']);
    !is_port && !is_placeholder(value)
}

/// Not a decorator after `\n` or `+`, a Git remote, a picture for dense screens or a URL's password.
fn is_address(found: &Found) -> bool {
    let address = found.value();
    let (name, host) = address.split_once('@').unwrap_or((address, ""));
    let before = found.text[..found.whole.start].strip_suffix(':');
    let before_user = before.map(|it| it.trim_end_matches(|c: char| c.is_ascii_alphanumeric()));
    let is_url_password =
        address.contains('@') && before_user.is_some_and(|it| it.ends_with("://"));
    name.contains(char::is_alphanumeric)
        && !is_url_password
        && name != "git"
        && !host.starts_with("2x.")
        && !host.starts_with("3x.")
}

/// A project may have a folder called `home`, with its source files in it.
fn is_user(found: &Found) -> bool {
    let extension = found.value().rsplit_once('.').map(|(_, end)| end);
    let is_source_file = extension.is_some_and(|end| SOURCE_EXTENSIONS.contains(&end));
    !is_source_file || found.starts_word()
}

/// Not `my-home-page`, nor the flag `--home-dir`.
fn is_dashed_home(found: &Found) -> bool {
    found.starts_word() && !found.text[..found.whole.start].ends_with(" -")
}

/// The last word of a cut title, unless it is a plain word. It may be the start of an address or a key.
fn remnant(text: &str) -> Option<Span> {
    let kept = text.strip_suffix(CUT)?;
    let start = kept
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._+-".contains(c))
        .len();
    let word = &kept[start..];
    let is_odd = word.contains(['.', '_', '+']) || mixes_letters_and_digits(word);
    is_odd.then_some(Span {
        range: start..kept.len(),
        stand_in: "[hidden]",
    })
}
