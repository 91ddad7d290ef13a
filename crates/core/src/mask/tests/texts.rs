use std::time::{Duration, Instant};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::fake_key;
use crate::mask::{Mask, Privacy};
use crate::text::excerpt;

fn masked(text: &str) -> String {
    Mask::new(Privacy::Masked, &[]).text(text).into_owned()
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
    assert_hides("PASSWORD=a(b&c;d#Zq7X", "Zq7X");
    assert_hides(&format!("maps_key: {}", fake_key("")), "Zq7X");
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
task-0123456789abcdef0123456789 hf_hub_download_timeout_seconds
"x = 1\n@pytest.mark.slow"
npm i react@18.2.0 from git@github.com:a/b.git
http://localhost:8080/a@b src/home/index.ts my-home-page --home-dir
pem.replace("-----BEGIN PUBLIC KEY-----", "")"#;
    for line in code.lines() {
        assert_eq!(masked(line), line);
    }
}

#[test]
fn extra_phrases_are_hidden_in_any_case_escaped_and_cut() {
    let extra = ["Acme", "acme (Zürich)", " "].map(String::from);
    let mask = Mask::new(Privacy::Masked, &extra);
    assert_eq!(mask.text("At ACME\n(zürich) now"), "At [hidden]\n now");
    assert_eq!(mask.text(r"acme (Z\u00fcrich)"), "[hidden]");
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
fn near_misses_do_not_make_masking_quadratic() {
    let begin = private_key().lines().next().unwrap().to_owned();
    for piece in [
        "key=", "token=(", "://a:", "a@", "eyJ", "\\", "key ", &begin,
    ] {
        let text = piece.repeat(400_000 / piece.len());
        let start = Instant::now();
        masked(&text);
        assert!(start.elapsed() < Duration::from_secs(20), "{piece}");
    }
}

proptest! {
    #[test]
    fn any_text_keeps_its_lines(
        text in r#"(password|token|key|sk-|/home/|://|-----(BEGIN|END) PRIVATE KEY-----|\\u00|[a1é…@:="'\\ \n.n]){0,30}"#
    ) {
        prop_assert_eq!(masked(&text).matches('\n').count(), text.matches('\n').count());
    }
}
