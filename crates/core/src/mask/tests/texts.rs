use proptest::prelude::*;
use serde_json::{Value, json};

use super::fake_key;
use crate::mask::{Learned, Mask, Privacy};
use crate::text::excerpt;

fn masked(text: &str) -> String {
    Mask::new(Privacy::Masked, &[]).text(text).into_owned()
}

/// `text`, masked by what `earlier` gave away.
fn masked_after(earlier: &str, text: &str) -> String {
    let mut learned = Learned::default();
    learned.read([earlier.into()]);
    let mask = Mask::new(Privacy::Masked, &[]).knowing(learned.into());
    mask.text(text).into_owned()
}

/// Plain, on a line of its own, and escaped for JSON once and twice, which must stay valid.
fn assert_hides(text: &str, secret: &str) {
    let lines = format!("before\n{text}\nafter");
    let once = json!({"text": lines}).to_string();
    let twice = json!({"arguments": once}).to_string();
    assert!(!masked(text).contains(secret), "{}", masked(text));
    for form in [&lines, &once, &twice] {
        let result = masked(form);
        assert!(!result.contains(secret), "{result}");
        assert!(
            result.contains("before") && result.contains("after"),
            "{result}"
        );
        assert_eq!(result.lines().count(), form.lines().count());
    }
    for form in [&once, &twice] {
        let result = masked(form);
        assert!(serde_json::from_str::<Value>(&result).is_ok(), "{result}");
    }
}

fn private_key() -> String {
    let marker = |word| format!("-----{word} RSA PRIVATE {}-----", "KEY");
    let line = fake_key("MIIE");
    format!(
        "{}\n{line}\n{line}\nZq7X==\n{}",
        marker("BEGIN"),
        marker("END")
    )
}

#[test]
fn the_vendors_keys_are_hidden() {
    let prefixes = "sk-ant-api03- sk-proj- sk- sk_live_ ghp_ github_pat_ glpat- xoxb- AIza hf_ gsk_ npm_ ya29.";
    for prefix in prefixes.split(' ') {
        assert_hides(&fake_key(prefix), "Zq7X");
        assert_eq!(masked(&format!("Use {}.", fake_key(prefix))), "Use [key].");
    }
    assert_hides(&["AKIA", &"ZQ7X".repeat(4)].concat(), "ZQ7X");
    assert_hides(
        &[fake_key("eyJ"), fake_key("eyJ"), fake_key("")].join("."),
        "Zq7X",
    );
    assert_hides(&format!("\u{1b}[32m{}", fake_key("sk-")), "Zq7X");
}

#[test]
fn named_secrets_are_hidden() {
    let places = [
        "password = \"@\"",
        "password: @",
        "  - db_password: '@'",
        "password: correct @ battery",
        "password: |\n  @",
        "password: str = \"@\"",
        "export DB_PASS=@",
        "MAPS_KEY=@",
        "GITHUB_TOKEN=@ ./deploy",
        "aws_secret_access_key = @",
        "{\"client_secret\": \"a \\\" @\"}",
        "os.environ[\"API_KEY\"] = \"@\"",
        "const apiKey = `@`;",
        "- name: DB_PASSWORD\n  value: @",
        "<password>@</password>",
        "Server=db;Password=@;Trusted=no",
        "login --password @ --verbose",
        "login --api-key=@",
        "mysql -u root -p@ shop",
        "sshpass -p '@' ssh host",
        "curl -u admin:@ localhost",
        "curl -H \"Authorization: Basic @\"",
        "{\"Authorization\": \"Bearer @\"}",
        "x-api-key: @",
        "Cookie: theme=dark; session=@",
        "https://example.test/?user=1&password=@&page=2",
        "TOKEN_GITHUB=@",
        "DB_PW=@",
        "PASSWORD_FOR_STAGING='two words @'",
        "Passwort: @",
        "Mot de passe : @",
        "密码：@",
        "spring.datasource.password=@",
        "\u{1b}[01;31mDB_PASS\u{1b}[m\u{1b}[K=@",
        "  12→  wifi_psk: @",
        "$config['smtp_pass'] = '@';",
        "define( 'DB_PASSWORD', '@' );",
        "os.getenv(\"API_SECRET\", \"@\")",
        "source.setPassword(\"@\");",
        "#define WIFI_PASSWORD \"@\"",
        "ENV ADMIN_PASSWORD @",
        "requirepass @",
        "<add key=\"DbPassword\" value=\"@\" />",
        "CREATE USER shop WITH PASSWORD '@';",
        "| Password | @ |",
        "site,login,password\nshop,admin,@",
        "get(url, auth=(\"admin\", \"@\"))",
        "echo '@' | sudo -S make install",
        "my password is @, please log in",
    ];
    for secret in ["hunter2xyz", "swordfish"] {
        for place in places {
            assert_hides(&place.replace('@', secret), secret);
        }
        assert_hides(&format!("postgres://app:{secret}@db/shop"), secret);
    }
    assert_hides(&format!("secret='{}'", fake_key("").repeat(200)), "Zq7X");
    assert_eq!(
        masked("ftp://app:hunter2@db.test/"),
        "ftp://app:[secret]@db.test/"
    );
    assert_hides("The password is hunter2xyz.", "hunter2xyz");
    assert_hides("page.getByLabel('Password').fill('Quince.Jam7')", "Quince");
    assert_hides("Log in with admin / Quince!Jam on the test site", "Quince");
    assert_hides(
        &format!("PIN='a {} swordfish'", "long phrase ".repeat(40)),
        "swordfish",
    );
    assert_hides("password: \"supersecret\"", "super");
    assert_hides("DB_PASS='my secret is here'", "here");
    assert_hides("password = sunshine", "sunshine");
    assert_hides("PASSWORD=a(b&c;d#Zq7X", "Zq7X");
    assert_hides(&format!("maps_key: {}", fake_key("")), "Zq7X");
}

#[test]
fn what_looks_random_is_hidden_wherever_it_stands() {
    let random = [
        "q7Vd0xKzP3mB",
        "k3x9w1qz7v5j2h8d",
        "zqxjkvwpbfhgtrdn",
        "9f86d081884c7d659a2f",
        "x8/Qm+Zk4Lw2Tq9vRb/c7A==",
        "5c0e7a94-1b3d-4f62-a8c7-90d2e4b6f135",
        "Q7XK2-9VJW4-ZP3M8",
        "vT4$nq9!Lw",
    ];
    for text in random {
        assert_eq!(masked(&format!("run {text} now")), "run [random] now");
        assert_hides(&format!("Client(\"{text}\")"), text);
    }
    assert_eq!(
        masked("cache/q7Vd0xKzP3mB/index.js"),
        "cache/[random]/index.js"
    );
}

#[test]
fn personal_details_are_hidden() {
    let details = [
        ("Author: § <n@mail.test>", "Nadia van der Kim"),
        ("git config user.name \"§\"", "Nadia Kim"),
        ("Thanks go to § for this", "Nadia Okonkwo-Brandt"),
        ("PID USER  TIME COMMAND\n 41 §  0:02 node a.js", "nkimura"),
        (
            "Name it after my student number, like §_lab3.zip",
            "s4471902",
        ),
        ("Git user: §", "nadia-k"),
        ("Git user: §", "Hope Little"),
        ("user.name=§", "Hope Little"),
        ("Hello, my name is §.", "Nadia"),
        ("§@lab-7:~/orchard$ ls", "nkim"),
        ("nkim@§ orchard % ls", "seat-12"),
        ("-rw-r--r-- 1 § staff 80 a.txt", "nkim"),
        ("origin git@host.test:§/orchard.git", "nkim"),
        ("/home/students/§/orchard", "nkim"),
        ("HOSTNAME=§", "seat-12"),
        ("ssh deploy@§", "build.orchard.test"),
        ("inet §/24", "198.51.100.23"),
        ("inet6 §", "2001:db8:41::7"),
        ("ether §", "02:5e:10:a4:7b:c9"),
        ("Call §.", "+44 7700 900123"),
        ("Call § today", "(202) 555-0143"),
        ("Mobile: §", "07700900123"),
        ("Pay to §", "GB33 BUKB 2020 1555 5555 55"),
        ("Charge §", "4111 1111 1111 1111"),
        ("Matrikelnummer §", "4471902"),
        ("Date of birth: §", "3 May 2004"),
        ("Send it to §", "12 Orchard Lane"),
    ];
    for (form, detail) in details {
        let text = form.replace('§', detail);
        assert_hides(&text, detail);
        assert_eq!(masked(&masked(&text)), masked(&text));
    }
}

#[test]
fn what_was_found_once_is_hidden_wherever_it_recurs_as_a_whole_word() {
    let cases = [
        (
            "DB_PASS=swordfish",
            "Try swordfish, not swordfishes.",
            "Try [secret], not swordfishes.",
        ),
        (
            r#"{"command": "PIN=\"größe\""}"#,
            r#""gr\u00f6\u00dfe""#,
            r#""[secret]""#,
        ),
        (
            "Author: Nadia Kim <n@mail.test>",
            "NADIA's notes by Kim",
            "[name]'s notes by [name]",
        ),
        (
            "/home/nkim/x",
            "nkim_report.pdf, unkimono",
            "[user]_report.pdf, unkimono",
        ),
        (
            "nkim@seat-12:~$",
            "Connected to seat-12.",
            "Connected to [machine].",
        ),
        (
            "/home/max/x",
            "max: max(a, max_size)",
            "[user]: max(a, max_size)",
        ),
        ("/home/test/x", "pytest runs a test", "pytest runs a test"),
        ("DB_PASS=postgres", "Start postgres", "Start postgres"),
    ];
    for (earlier, text, expected) in cases {
        assert_eq!(masked_after(earlier, text), expected);
    }
}

#[test]
fn a_private_key_is_hidden_even_with_one_end_missing() {
    let key = private_key();
    let lines: Vec<_> = key.lines().collect();
    let numbered: Vec<_> = lines.iter().map(|line| format!("  7→{line}")).collect();
    for part in [&lines[..], &lines[..3], &lines[1..]] {
        assert_hides(&part.join("\n"), "Zq7X");
    }
    assert_hides(&numbered.join("\n"), "Zq7X");
}

#[test]
fn people_and_pictures_are_hidden() {
    let texts = [
        ("Ask nadia.k+x@mail.example.org.", "Ask [e-mail]."),
        ("/home/nadia/lab/a.py", "/home/[user]/lab/a.py"),
        ("cd /Users/nadia && ls", "cd /Users/[user] && ls"),
        (r"C:\Users\nadia\lab", r"C:\Users\[user]\lab"),
        (r"C:\Users\nadia Kim\lab", r"C:\Users\[user]\lab"),
        ("/mnt/c/Users/nadia/lab", "/mnt/c/Users/[user]/lab"),
        ("projects/-home-nadia-lab/a", "projects/-home-[user]-lab/a"),
        ("C--Users-nadia-lab", "C--Users-[user]-lab"),
        ("-mnt-c-Users-nadia-lab", "-mnt-c-Users-[user]-lab"),
    ];
    for (text, expected) in texts {
        assert_eq!(masked(text), expected);
        assert_hides(text, "adia");
    }
    assert_hides("nadia@example.org", "adia");
    assert_hides(&fake_key("data:image/png;base64,"), "Zq7X");
}

#[test]
fn what_a_cut_leaves_of_a_secret_is_hidden() {
    let titles = [
        (format!("Use {}", fake_key("sk-ant-")), "Zq"),
        (format!("Use {}", fake_key("ghp_")), "Zq"),
        (format!("Use {}.x", fake_key("eyJ")), "Zq"),
        (private_key(), "MII"),
        ("Set password=\"big marlin\" now".into(), "mar"),
        ("Open postgres://app:marlin@db now".into(), "mar"),
        ("Look in /home/nadia/lab".into(), "nad"),
        ("Write to n.kimura@example.org".into(), "kim"),
    ];
    for (title, remnant) in titles {
        for length in 1..title.len() {
            let result = masked(&excerpt(&title, length));
            assert!(!result.contains(remnant), "{result}");
        }
    }
}

#[test]
fn ordinary_code_and_prose_survive() {
    let code = r#"token = next(tokens)
password: str
max_tokens: 4096
def login(user: str, password: str, token: Optional[str] = None):
self.token = token
self.password = new_password
connect(password=password, api_key=settings.api_key)
api_key = os.environ["API_KEY"]
password = input("Password: ") + suffix("x")
let token = Token::new(kind);
pub secret: Option<String>,
password: &str,
fn hash(secret: &[u8], token: Token![as]) {
if token == expected:
export API_KEY=$API_KEY
token: ${{ secrets.GITHUB_TOKEN }}
headers = {"Authorization": f"Bearer {token}"}
"password": {"type": "string"}
eos_token = "<|end|>"
sorted(rows, key=lambda row: row.name)
CACHE_KEY = "users"
--- PASS: TestLogin
The password is stored hashed. Bearer tokens expire. Basic usage follows.
task-management-dashboard-view hf_hub_download_timeout_seconds
"x = 1\n@pytest.mark.slow"
npm i react@18.2.0
max_tokens = 4096
PASSWORD_MIN_LENGTH=12
password_reset_url: /account/reset
password: The password of the account.
SyntaxError: Unexpected token: identifier
You can pass `verbose=true` to AgentRunner.
def calculateTotalPrice2(items): AbstractSingletonProxyFactoryBean
cp311-cp311-manylinux_2_17_x86_64.whl claude-sonnet-4-5-20250929 a1b2c3d
2026-03-01T09:00:00Z 1767225600000 Chrome/120.0.0.0 version 10.2.14.1
127.0.0.1:8080 0.0.0.0 255.255.255.0 [::1] std::fmt::Debug
user = current_user
user: UserProfile
host: localhost
name: Build Docs
password = getpass.getpass("Password: ")
from fastapi.security import OAuth2PasswordBearer, Base64Encoder
"jsonwebtoken": "^9.0.2",
Co-Authored-By: Claude Sonnet
http://localhost:8080/a@b src/home/index.ts my-home-page --home-dir
pem.replace("-----BEGIN PUBLIC KEY-----", "")"#;
    let changed: Vec<_> = code
        .lines()
        .filter(|line| masked(line) != *line)
        .map(masked)
        .collect();
    assert_eq!(changed, [""; 0]);
}

#[test]
fn extra_phrases_are_hidden_in_any_case_escaped_and_cut() {
    let extra = ["Acme", "acme (Zürich)", " "].map(String::from);
    let mask = Mask::new(Privacy::Masked, &extra);
    assert_eq!(mask.text("At ACME\n(zürich) now"), "At [hidden]\n now");
    assert_eq!(mask.text(r#""acme (Z\u00fcrich)""#), r#""[hidden]""#);
    assert_eq!(
        mask.text("AcmeClient acme_v2"),
        "[hidden]Client [hidden]_v2"
    );
    assert_eq!(
        mask.at(Privacy::Full).text("Acme pw=x1y2z3"),
        "[hidden] pw=x1y2z3"
    );
    let name = Mask::new(Privacy::Masked, &["Brightwater Dental".into()]);
    assert_eq!(
        name.text("mcp__brightwater__dental"),
        "mcp__[hidden]__dental"
    );
    let short = Mask::new(Privacy::Masked, &["test".into(), "Ann".into()]);
    assert_eq!(
        short.text("pytest annotates Ann"),
        "pytest annotates [hidden]"
    );
    assert_eq!(mask.text("Work for Acm…"), "Work for [hidden]…");
}

#[test]
fn each_level_hides_what_it_says() {
    let text = "Ask nadia@example.org";
    let both = |privacy| {
        let mask = Mask::new(privacy, &[]);
        [mask.text(text), mask.prose(text)]
    };
    assert_eq!(both(Privacy::Full), [text, text]);
    assert_eq!(both(Privacy::Masked), ["Ask [e-mail]", "Ask [e-mail]"]);
    assert_eq!(both(Privacy::Structure), ["Ask [e-mail]", ""]);
}

#[test]
fn a_secret_is_found_after_a_long_run_of_near_misses() {
    let begin = private_key().lines().next().unwrap().to_owned();
    let pieces =
        "key=|token=(|://a:|a@|eyJ|\\|\"\\n|key |password is |user,|pass|1.|+1 |Aa |a1B2c3D4/|[0m";
    for piece in pieces.split('|').chain([begin.as_str()]) {
        let text = piece.repeat(400_000 / piece.len()) + "\n\nDB_PW=swordfish";
        assert!(masked(&text).ends_with("DB_PW=[secret]"), "{piece}");
    }
}

proptest! {
    #[test]
    fn any_text_keeps_its_lines(
        text in r#"(password|token|key|user|name|phone|is|sk-|/home/|://|-----(BEGIN|END) PRIVATE KEY-----|\\u00|\x1b\[0m|q7Vd0xKzP3|[a1é密Ä…@:="'\\ \n.n,|<>(){}]){0,30}"#
    ) {
        prop_assert_eq!(masked(&text).matches('\n').count(), text.matches('\n').count());
        prop_assert_eq!(masked_after(&text, &text).matches('\n').count(), text.matches('\n').count());
    }
}
