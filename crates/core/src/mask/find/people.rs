//! A person's name, account and machine, as git, shells, paths and letters give them away.

use std::sync::LazyLock;

use super::full_names::{FULL_NAME, is_persons_name};
use super::rule::{Found, Rule, apply};
use crate::mask::span::{HiddenKind, Span};
use crate::mask::words::{is_generic, is_in, is_ordinary};

const ONE_NAME: &str = r"\p{Lu}[\p{Ll}\p{M}-]+";
const FOLDER: &str = r#"[^\s\\/"'`<>|:;,()\[\]{}*?$=&%#…“”‘’]+"#;
const ACCOUNT: &str = "[A-Za-z][A-Za-z0-9._-]*";
const HOST: &str = "[A-Za-z][A-Za-z0-9.-]*";
const SOURCE_EXTENSIONS: &str = "css html js json jsx md py rs svelte ts tsx vue";

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    use HiddenKind::{Account, Email, Machine, Person};
    let is_particular: fn(&Found) -> bool = |found| !is_generic(found.value());
    let home = format!(r"(?:({FOLDER}(?:(?: |%20)\p{{L}}[\p{{L}}.'-]*){{1,3}})[\\/…]|({FOLDER}))");
    // What follows `account@machine` in the prompts of bash, zsh, Git Bash, fish and Kali.
    let prompt_end =
        r"(?::[~/]| [^\s@]+ [%$#](?:\s|$)| MINGW| [^\s\]]+\][$#]| [~/]\S*(?: \(\S+\))?>|\)-\[)";
    let remote_command = r"(?:ssh|scp|sftp|rsync|mosh|ssh-copy-id) (?:[^\s@]+ ){0,6}?";
    let introduction = "(?i-u:my name is|mein name ist|ich hei(?u:ß)e|je m'appelle|me llamo|mi chiamo\
        |meu nome (?u:é)|mijn naam is|regards,?|sincerely,?|cheers,|thanks,)|Grüße,?|[Мм]еня зовут\
        |(?:Prof|Dr|Mr|Mrs|Ms)\\.?|Professor|Herr|Frau|Dear";
    let attribution = r"I'm|I’m|I am|[Tt]his is|[Ii]ch bin|[a-z]{4}(?:ed|en) by:?|@author|[Hh]i,?|partner,?|team ?mate,?|colleague,?|friend,?|supervisor,?|tutor,?|TA,?|instructor,?|[Hh]ello,?|Welcome(?: back)?,|(?:Copyright|©)(?: \([cC]\)| ©)?(?: [0-9-]{4,9},?)?";
    vec![
        Rule::new(
            Account,
            &format!(r"({ACCOUNT})[@㉿]{HOST}{prompt_end}"),
            |found| !is_generic(found.value()) && !found.before().ends_with(':'),
        ),
        Rule::new(Machine, &format!(r"[@㉿]({HOST}){prompt_end}"), is_machine),
        Rule::new(
            Account,
            &format!(r"{remote_command}({ACCOUNT})@"),
            is_particular,
        ),
        Rule::new(
            Machine,
            &format!(r"{remote_command}{ACCOUNT}@({HOST})"),
            is_machine,
        ),
        Rule::new(
            Email,
            r"[\p{Ll}\p{Lu}0-9._+-]+(?:@|%40)(?:(?:[\p{Ll}\p{Lu}0-9-]+\.)+[\p{Ll}\p{Lu}]{2,}|[A-Za-z0-9.-]*…)",
            is_address,
        ),
        Rule::new(
            Email,
            r"[A-Za-z0-9._-]+ ?[\[(]at[\])] ?[A-Za-z0-9.-]+(?: ?[\[(]dot[\])] ?[A-Za-z0-9-]+)*",
            |found| found.value().contains("dot") || found.value().contains("[at]"),
        ),
        Rule::new(
            Account,
            &format!(
                r"(?:/|%2[Ff])(?:home[0-9]?|Users|run/media|(?:[a-z]|scratch|work|cluster|data)/users)(?:/(?:students|stud|staff|users|ugrad|grad|[a-z]|[0-9]{{2,4}}))*(?:/|%2[Ff]){home}"
            ),
            is_home,
        ),
        Rule::new(
            Account,
            &format!(
                r"(?:\\(?:home|Users)\\+|:[\\/]+(?:users|USERS)[\\/]+|%5[Cc]Users%5[Cc]){home}"
            ),
            is_home,
        ),
        Rule::new(
            Account,
            r"-(?:(?:mnt-[a-z]-|var-)?(?:home|Users))-([\p{Latin}0-9_.]+)",
            is_dashed_home,
        ),
        // The owner of a repository that is cloned or pushed to, and a person's profile.
        Rule::new(
            Account,
            &format!(
                r"git@{HOST}:([A-Za-z0-9._-]+)/|git(?:hub|lab)[a-z.-]*[/:]([A-Za-z0-9._-]+)/[A-Za-z0-9._-]+(?:\.git(?-u:\b)| \((?:fetch|push)\))|linkedin\.com/in/([A-Za-z0-9-]+)|Logged in (?:to \S+ )?(?:as|account) ({ACCOUNT})|Hi ({ACCOUNT})! You|(?:TODO|FIXME)\(([a-z][a-z0-9._-]{{4,}})\)|(?:publickey|password) for (?:invalid user )?({ACCOUNT}) from|pytest-of-({ACCOUNT})|(?:handle|username|account|nick)(?: is|:) @({ACCOUNT})"
            ),
            |found| !is_generic(found.value()) && !is_ordinary(found.value()),
        ),
        // The output of `ls -l`, `id`, `whoami`, `sudo` and `ps aux`.
        Rule::new(
            Account,
            &format!(
                r"[r-][w-][xsS-][r-][w-][xtT-][@+.]? +[0-9]+ +({ACCOUNT}) |uid=[0-9]+\(({ACCOUNT})\)|whoami\r?\n(?:\S+\\)?({ACCOUNT})\r?(?:\n|$)|\[sudo\] \S+ \S+ ({ACCOUNT}):|(?m:^)({ACCOUNT})(?: +[0-9]+ +[0-9]+\.[0-9] +[0-9]+\.[0-9] +[0-9]+ |:x:1[0-9]{{3}}:)"
            ),
            is_particular,
        ),
        Rule::new(
            Machine,
            &format!(
                r"(?:DESKTOP|LAPTOP|WIN)-[A-Z0-9]{{6,}}|[$%>] hostname\r?\n({HOST})|(?:Linux|Darwin) ({HOST}) [0-9]+\.[0-9]+\.[0-9]+(?:-\S+ #| Darwin)|:[0-9]{{2}}:[0-9]{{2}} ({HOST}) (?:kernel|sudo|[a-z-]+\[[0-9]+\]):"
            ),
            is_machine,
        ),
        Rule::new(
            Machine,
            r"[A-Za-z0-9]+-(?:MacBook|MBP|iMac|Mac-mini|iPhone|iPad|ThinkPad|PC(?-u:\b)|[Ll]aptop|LAPTOP)(?:-[A-Za-z0-9]+)*|\p{Lu}\p{Ll}+['’]s (?:iPhone|iPad|MacBook|iMac|AirPods)|[A-Za-z0-9-]+\.(?:duckdns\.org|ddns\.net|ngrok[a-z-]*\.[a-z]+)",
            |_| true,
        ),
        Rule::new(
            Machine,
            r"[A-Za-z0-9][A-Za-z0-9.-]*\.(?:local|lan|internal|intranet|corp|home\.arpa|fritz\.box|ts\.net)(?:\.[a-z]+)*",
            is_private_host,
        ),
        Rule::new(
            Person,
            &format!(r#"({FULL_NAME})"? [<(][^\s<>@]+@"#),
            |found| is_persons_name(found.value()),
        ),
        Rule::new(
            Person,
            &format!(r"(?:{introduction})\s+({FULL_NAME}|{ONE_NAME})"),
            |found| found.starts_word() && !found.value().split(' ').all(is_ordinary),
        ),
        Rule::new(
            Person,
            &format!(r"(?:{attribution}) ({FULL_NAME})"),
            |found| is_persons_name(found.value()),
        ),
    ]
});

pub fn find(text: &str) -> Vec<Span> {
    apply(&RULES, text)
}

/// Whether a host's name is the user's own, and not that of a public service or an example.
pub fn is_own_host(host: &str) -> bool {
    const PUBLIC: &str = "anthropic api bitbucket docker example github gitlab gmail google \
        googleapis huggingface localhost npmjs openai pypi www";
    !is_generic(host) && !host.split('.').any(|label| is_in(PUBLIC, label))
}

fn is_machine(found: &Found) -> bool {
    is_own_host(found.value())
}

/// Not a file such as `.env.local` or `settings.local.json`, nor code such as `threading.local`.
fn is_private_host(found: &Found) -> bool {
    let (first, _) = found.value().split_once('.').unwrap_or_default();
    let is_addressed = found.before().ends_with("://") || found.before().ends_with('@');
    let has_plain_ending = found.value().matches('.').count() == 1;
    let is_file = found.before().ends_with(['.', '/', '_']) || found.value().contains(".local.");
    let is_named_like_a_machine = first.contains(|c: char| c == '-' || c.is_ascii_digit());
    let has_port = found.after().starts_with(':') && has_plain_ending;
    let is_host = is_addressed || (!is_file && (is_named_like_a_machine || has_port));
    found.is_whole_word() && is_machine(found) && is_host
}

/// Not a Git remote, a picture for dense screens, a URL's password or an address from the standards' examples.
fn is_address(found: &Found) -> bool {
    let address = found.value();
    let (name, host) = address.split_once('@').unwrap_or((address, ""));
    let before = found.before().strip_suffix(':');
    let before_user = before.map(|it| it.trim_end_matches(|c: char| c.is_ascii_alphanumeric()));
    let is_url_password =
        address.contains('@') && before_user.is_some_and(|it| it.ends_with("://"));
    let is_impersonal =
        is_in("git noreply no-reply", name) || (is_generic(name) && host.starts_with("example."));
    name.contains(char::is_alphanumeric)
        && !is_url_password
        && !is_impersonal
        && !host.ends_with(".service")
        && !host.starts_with("2x.")
        && !host.starts_with("3x.")
}

/// A project may have a folder called `home`, with its source files in it.
fn is_home(found: &Found) -> bool {
    let extension = found.value().rsplit_once('.').map(|(_, end)| end);
    let is_source_file = extension.is_some_and(|end| is_in(SOURCE_EXTENSIONS, end));
    let is_in_project = !found.starts_word()
        && found.value().starts_with(char::is_uppercase)
        && is_ordinary(found.value());
    let is_route = is_ordinary(found.value()) && found.before().ends_with("(\"");
    let is_particular = !is_route && !is_generic(found.value()) && !found.value().starts_with('.');
    is_particular && (!is_source_file || found.starts_word()) && !is_in_project
}

/// Not `my-home-page`, nor the flag `--home-dir`.
fn is_dashed_home(found: &Found) -> bool {
    found.starts_word() && !found.before().ends_with(" -") && !is_generic(found.value())
}
