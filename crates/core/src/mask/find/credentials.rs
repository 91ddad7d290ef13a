//! Secrets that have no name, but a known form or a known place in a command, a header or a URL.

use std::sync::LazyLock;

use super::rule::{Found, Rule, apply};
use crate::mask::span::{CUT, HiddenKind, Span};
use crate::mask::words::{has_digit, is_generic, is_ordinary, mixes_letters_and_digits};

/// How the keys and tokens of the common vendors start.
const KEY_PREFIXES: &str = "sk-|[sr]k_(?:live|test)_|sk_|whsec_|gh[pousr]_|github_pat_|glpat-|glrt-\
    |xox[abeprs]-|xapp-|AIza|AKIA|ASIA|GOCSPX-|ya29\\.|hf_|gsk_|xai-|pplx-|r8_|nvapi-|csk-|tvly-|lsv2_\
    |pcsk_|npm_|pypi-|dckr_pat_|do[opr]_v1_|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|lin_api_|ntn_|sbp_\
    |sntry[su]_|hv[sb]\\.|ATATT|dapi|figd_|tskey-|glsa_|PMAK-|SG\\.|AGE-SECRET-KEY-";
const SHORTEST_KEY: usize = 20;

/// A word of a command line, with or without quotes.
const ARGUMENT: &str = r#"(?:'([^'\n]+)'|"([^"\n]+)"|([^\s"'\\…-][^\s"'\\…]*))"#;
const STRING: &str = r#"(?:'([^'\n]+)'|"([^"\n]+)")"#;
/// Some further words of a command.
const WORDS: &str = r"(?: +[^\s\\|;&]+){0,10}?";

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    use HiddenKind::{Image, Key, Secret, Token};
    let is_filled_in: fn(&Found) -> bool = |found| found.is_filled_in();
    let before_password = [
        "sshpass +-p *",
        &format!("(?:mysql|mariadb)[a-z]*{WORDS} +-p"),
        &format!("(?:(?:docker|podman|az|oc|helm registry) login|mongo[a-z]*){WORDS} +-p +"),
        &format!("(?:sqlcmd|mosquitto_[ps]ub|zip){WORDS} +-P +"),
        &format!("(?:7za?|rar|unrar){WORDS} +-p"),
        "sqlplus +[A-Za-z0-9_]+/",
        &format!("redis-cli{WORDS} +-a +"),
        &format!("ldap[a-z]+{WORDS} +-w +"),
        &format!("ssh-keygen{WORDS} +-[NP] +"),
        r"htpasswd +-[A-Za-z]*b[A-Za-z]* +\S+ +\S+ +",
        r"(?:IDENTIFIED|identified)(?: (?:WITH|with) \S+)? (?:BY|by) +",
        r"machine \S+\s+login \S+\s+password ",
        " -pass(?:in|out)? pass:",
    ];
    let before_password = before_password.join("|");
    vec![
        Rule::new(
            Image,
            r"(?:iVBORw0KGgo|/9j/|R0lGOD|UklGR)[A-Za-z0-9+/=]{16,}|;base64,([A-Za-z0-9+/=]{16,})",
            |_| true,
        ),
        Rule::new(
            Key,
            &format!(r"(?:{KEY_PREFIXES})[A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]{{8,}})*=*"),
            is_vendor_key,
        ),
        Rule::new(
            Token,
            r"eyJ[A-Za-z0-9_-]{8,}(?:\.[A-Za-z0-9_=-]*){1,4}[A-Za-z0-9_=-]|(eyJ[A-Za-z0-9_.-]+)…",
            |_| true,
        ),
        Rule::new(
            Token,
            r#"(?i-u:authorization)["'\]:=, ]{1,20}(?:value[": ]{1,20})?(?i-u:bearer|basic|token|bot|apikey|key) +([A-Za-z0-9._~+/=:-]+)"#,
            |found| found.is_filled_in() && !is_ordinary(found.value()),
        ),
        Rule::new(
            Token,
            r"(?:[Bb]earer|BEARER|Basic)(?: +|%20)([A-Za-z0-9._~+/=-]+)",
            is_credential,
        ),
        Rule::new(
            Secret,
            r#"(?:[Cc]ookie["']?:|--cookie| -b) *["']?[A-Za-z0-9_.-]+=((?:[^\s"'\\…]| [A-Za-z0-9_.-]+=)+)"#,
            is_filled_in,
        ),
        Rule::new(
            Secret,
            r#"://[^\s/:"'\\]*:(?:([^\s"'\\,]+)@|([^\s/"'\\@]+)…)"#,
            is_url_password,
        ),
        Rule::new(Secret, r#":([^\s"'\\:]+)@tcp\("#, is_filled_in),
        Rule::new(
            Secret,
            r"\$(?:2[abxy]|[156y]|apr1|argon2(?:id|i|d))\$[A-Za-z0-9./$=,+]{16,}",
            |_| true,
        ),
        Rule::new(
            Secret,
            &format!("(?:{before_password}){ARGUMENT}"),
            is_filled_in,
        ),
        Rule::new(
            Secret,
            &format!(
                r"(?:echo|printf)(?: +-[ne])? +{ARGUMENT} *\| *(?:sudo +-[a-z]*S|(?:sudo +)?(?:ch)?passwd|[^\n|]{{0,80}}--(?:password-stdin|with-token))"
            ),
            is_filled_in,
        ),
        Rule::new(
            Secret,
            r#" (?:-[uU]|--user|--auth)[ =]["']?[A-Za-z][^\s:%"'\\]*[:%]([^\s"'\\…]+)"#,
            |found| found.is_filled_in() && !found.value().starts_with("//"),
        ),
        // A line of PostgreSQL's password file.
        Rule::new(
            Secret,
            r#"[A-Za-z0-9*]:(?:[0-9]{4,5}|\*):[A-Za-z_*][A-Za-z0-9_-]*:[A-Za-z_][A-Za-z0-9_-]*:([^\s"\\]+)"#,
            is_filled_in,
        ),
        // A call that takes an account and then its password.
        Rule::new(
            Secret,
            &format!(
                r"(?:(?i-u:auth(?:entication|enticate)?|login|sign_?in|credentials?)(?: ?[=:] ?)?[(\[]|(?:getConnection|mysqli(?:_connect)?|PDO)\([^,\n]{{1,200}}, ?|(?:WiFi\.begin|jwt\.(?:sign|verify|encode|decode))\()(?:\{{[^\n]{{1,80}}?\}}|[^,()\n]{{1,80}}), ?{STRING}"
            ),
            is_filled_in,
        ),
    ]
});

pub fn find(text: &str) -> Vec<Span> {
    let mut spans = apply(&RULES, text);
    spans.extend(cut_off_start(text));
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
    found.starts_word() && found.is_filled_in() && (is_whole || found.is_cut())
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
    !is_port && found.is_filled_in() && !is_generic(value)
}

/// The last word of a cut title, unless it is a plain word. It may be the start of an address or a key.
fn cut_off_start(text: &str) -> Option<Span> {
    let kept = text.strip_suffix(CUT)?;
    let start = kept
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._+-".contains(c))
        .len();
    let word = &kept[start..];
    let is_odd = word.contains(['.', '_', '+']) || mixes_letters_and_digits(word);
    is_odd.then(|| HiddenKind::Phrase.at(start..kept.len()))
}
