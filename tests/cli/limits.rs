//! Where a call's window comes from.

use serde_json::{Value, json};

use crate::claude_log::{Log, OLDER_MODEL};
use crate::home::{Home, assert_says};

const OWN_TABLE: &str = if cfg!(target_os = "macos") {
    "Library/Application Support/ctxview/models.json"
} else if cfg!(windows) {
    "AppData/Roaming/ctxview/models.json"
} else {
    ".config/ctxview/models.json"
};

fn one_call(model: &'static str, tokens: u64) -> Log {
    let mut log = Log::new();
    log.model = model;
    log.user("Hello").reply(tokens, "Hi");
    log
}

fn window(home: &Home) -> Value {
    let limit = &home.calls("limit")[0];
    json!([limit["window"], limit["source"]])
}

#[test]
fn the_users_table_overrides_and_extends_the_bundled_one() {
    let models = json!({"models": {OLDER_MODEL: {"window": 5000}, "home-made": {"window": 4096}}});
    let known = Home::with(one_call(OLDER_MODEL, 100));
    let unknown = Home::with(one_call("home-made", 100));
    assert_eq!(window(&known)[1], "assumed");
    assert_eq!(window(&unknown), json!([null, null]));

    known.write(OWN_TABLE, &models);
    unknown.write(OWN_TABLE, &models);
    assert_eq!(window(&known), json!([5000, "declared"]));
    assert_eq!(window(&unknown), json!([4096, "declared"]));
}

#[test]
fn a_damaged_table_is_reported_and_the_bundled_one_is_used() {
    let home = Home::with(one_call(OLDER_MODEL, 100));
    home.write(OWN_TABLE, "{\"models\": ");

    assert_says(
        &home.run("report log.jsonl").stderr,
        "models.json is not valid",
    );
    assert_eq!(window(&home)[1], "assumed");
}

#[test]
fn an_assumed_window_is_never_below_the_largest_call() {
    let home = Home::with(one_call("claude-haiku-4-5", 300_000));

    assert!(window(&home)[0].as_u64().unwrap() >= 300_000);
}

#[test]
fn a_window_that_the_log_names_is_recorded() {
    let mut log = one_call(OLDER_MODEL, 100);
    log.set(json!({"requestedModel": format!("{OLDER_MODEL}[1m]")}));

    assert_eq!(window(&Home::with(log)), json!([1_000_000, "recorded"]));
}
