//! Each harness is told the proxy's address in the way that it heeds, and its own upstream is found.

use serde_json::{Value, json};

use super::agent::{Agent, post, recorder, send, whole};
use super::model::Model;
use crate::home::{Home, assert_says};

/// Starts `words` with settings in which `§` stands for the model's address, and tries the address that `told` finds.
fn assert_redirected(
    words: &str,
    files: &[(&str, &str)],
    variables: &[(&str, &str)],
    told: fn(&Agent) -> String,
) {
    let (home, model) = (Home::empty(), Model::usual());
    let filled = |text: &str| text.replace('§', &model.url);
    files
        .iter()
        .for_each(|(path, text)| home.write(path, filled(text)));
    let variables = variables.iter().map(|(name, value)| (name, filled(value)));
    let agent = Agent::start(recorder(&home, "", words).envs(variables));

    let address = told(&agent);
    assert_ne!(address, model.url, "{words}");
    whole(post(&format!("{address}/ask"), "", b""));
    assert_eq!(model.paths(), ["/gateway/v1/ask"], "{words}");
    agent.finish();
    for (path, text) in files {
        assert_eq!(
            std::fs::read_to_string(home.path(path)).unwrap(),
            filled(text)
        );
    }
}

fn json_in(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[test]
fn claude_code_gets_settings_that_beat_its_own() {
    let told = |agent: &Agent| {
        assert!(!agent.arguments.concat().contains("127.0.0.1"));
        assert!(!agent.variables.contains_key("ENABLE_TOOL_SEARCH"));
        let at = agent
            .arguments
            .iter()
            .rposition(|it| it == "--settings")
            .unwrap();
        text(&json_in(&agent.arguments[at + 1])["env"]["ANTHROPIC_BASE_URL"])
    };
    let settings = r#"{"env": {"ANTHROPIC_BASE_URL": "§"}}"#;
    let weaker = &settings.replace('§', "http://weaker.test");
    let variable = [("ANTHROPIC_BASE_URL", "http://weakest.test")];
    let files = [
        (".claude/settings.json", &**weaker),
        (".claude/settings.local.json", settings),
    ];
    assert_redirected("claude -p Go", &files, &variable, told);
    assert_redirected(
        "claude --settings=own.json",
        &[files[0], ("own.json", settings)],
        &[],
        told,
    );
    let variable = [("ANTHROPIC_BASE_URL", "§")];
    assert_redirected(
        "npx -y @anthropic-ai/claude-code@2",
        &[],
        &variable,
        |agent| {
            assert_eq!(agent.arguments.len(), 2);
            assert!(!agent.variables.contains_key("OPENAI_BASE_URL"));
            agent.variables["ANTHROPIC_BASE_URL"].clone()
        },
    );
}

#[test]
fn claude_code_keeps_its_features_and_the_users_settings() {
    let home = Home::empty();
    let usual = json!({"env": {"ANTHROPIC_BASE_URL": "https://api.anthropic.com"}});
    home.write(".claude/settings.json", usual);
    let agent = Agent::start(&mut recorder(
        &home,
        "",
        r#"claude --settings {"model":"opus"}"#,
    ));
    assert_eq!(
        agent.variables["_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL"],
        "1"
    );
    let file = agent.arguments[1].clone();
    assert_eq!(
        (json_in(&file)["model"].clone(), agent.arguments.len()),
        (json!("opus"), 2)
    );
    assert_says(&agent.finish().stderr, "leaves out two beta flags");
    assert!(!std::fs::exists(file).unwrap());
}

#[test]
fn codex_gets_an_override_for_the_provider_in_use_and_no_websocket() {
    let told = |agent: &Agent| {
        let setting = agent
            .arguments
            .iter()
            .rfind(|it| it.contains("base_url"))
            .unwrap();
        let address = setting.split('"').nth(1).unwrap();
        let mut socket = send(
            "GET",
            address,
            "Upgrade: websocket\r\nConnection: Upgrade\r\n",
            b"",
        );
        assert_says(&super::agent::read_until(&mut socket, "\r\n"), "426");
        address.to_owned()
    };
    let config = ".codex/config.toml";
    assert_redirected("codex", &[(config, "openai_base_url = '§'")], &[], told);
    let custom = "[model_providers.lab]\nbase_url = '§'\n[profiles.a]\nmodel_provider = 'lab'";
    assert_redirected(
        "codex exec -c model_provider=lab",
        &[(config, custom)],
        &[],
        told,
    );
    assert_redirected("codex --profile a", &[(config, custom)], &[], told);
}

#[test]
fn pis_extension_names_the_upstream_of_the_model_in_use() {
    const PI: &str = "
        const extension = (await import(`data:text/javascript,${encodeURIComponent(process.argv[1])}`)).default;
        const model = {provider: 'lab', id: 'm', baseUrl: process.argv[2]};
        extension({
            on: (event, run) => event === 'session_start' && run({}, {model}),
            registerProvider: (_, {baseUrl}) => process.stdout.write(baseUrl),
        });";
    assert_redirected("pi", &[], &[("MODEL_URL", "§")], |agent| {
        let extension = std::fs::read_to_string(&agent.arguments[1]).unwrap();
        let mut node = std::process::Command::new("node");
        node.args([
            "--input-type=module",
            "-e",
            PI,
            &extension,
            &agent.variables["MODEL_URL"],
        ]);
        String::from_utf8(node.output().unwrap().stdout).unwrap()
    });
}

#[test]
fn opencode_gets_settings_that_beat_its_own() {
    let settings = r#"// Ours
        {"provider": {"lab": {"options": {"baseURL": "{env:LAB}"}}}}"#;
    let variables = [
        ("LAB", "§"),
        ("OPENCODE_CONFIG_CONTENT", r#"{"theme": "dark"}"#),
    ];
    assert_redirected(
        "opencode",
        &[("opencode.jsonc", settings)],
        &variables,
        |agent| {
            let content: Value =
                serde_json::from_str(&agent.variables["OPENCODE_CONFIG_CONTENT"]).unwrap();
            assert_eq!(content["theme"], "dark");
            text(&content["provider"]["lab"]["options"]["baseURL"])
        },
    );
}

#[test]
fn qwen_code_gets_a_copy_of_its_providers() {
    let settings = r#"{"modelProviders": {"openai": [{"id": "m", "baseUrl": "§"}]}}"#;
    assert_redirected("qwen", &[(".qwen/settings.json", settings)], &[], |agent| {
        let copy = json_in(&agent.variables["QWEN_CODE_SYSTEM_SETTINGS_PATH"]);
        text(&copy["modelProviders"]["openai"][0]["baseUrl"])
    });
}

#[test]
fn the_others_get_a_variable_whose_upstream_may_be_in_a_file() {
    assert_redirected(
        "gemini",
        &[(".gemini/.env", "GOOGLE_GEMINI_BASE_URL=§")],
        &[],
        |agent| agent.variables["GOOGLE_GEMINI_BASE_URL"].clone(),
    );
    assert_redirected(
        "copilot",
        &[],
        &[("COPILOT_PROVIDER_BASE_URL", "§")],
        |agent| agent.variables["COPILOT_PROVIDER_BASE_URL"].clone(),
    );
    let config = "model:\n  provider: custom\n  base_url: §\n";
    assert_redirected("hermes", &[(".hermes/config.yaml", config)], &[], |agent| {
        agent.variables["CUSTOM_BASE_URL"].clone()
    });
    let files = [
        ("lab/.env", "A='unclosed\nexport OPENAI_API_BASE=\"§\"\r\n"),
        ("lab/agent.py", ""),
    ];
    assert_redirected("python lab/agent.py", &files, &[], |agent| {
        agent.variables["OPENAI_BASE_URL"].clone()
    });
}

#[test]
fn what_cannot_be_redirected_or_undone_is_said() {
    let home = Home::empty();
    let said = |words| {
        Agent::start(&mut recorder(&home, "", words))
            .finish()
            .stderr
    };
    assert_says(&said("hermes"), "leaves out the cache marks");
    home.write(".hermes/.env", "OPENROUTER_BASE_URL=http://lab.test");
    assert_says(&said("hermes"), "so Hermes will pass the proxy by");
    home.write(".codex/config.toml", "not toml");
    assert_says(&said("codex"), "config.toml cannot be read");
}
