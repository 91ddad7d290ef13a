//! Builds the UI before it is embedded, so that plain `cargo run` works.

use std::path::Path;
use std::process::Command;

const UI: &str = "../../ui";
const INTER: &str = "node_modules/@expo-google-fonts/inter";

fn main() {
    let watched = ["src", "index.html", "package-lock.json", "vite.config.ts"];
    for path in watched {
        println!("cargo:rerun-if-changed={UI}/{path}");
    }
    if !is_newer("node_modules/.package-lock.json", "package-lock.json") {
        npm(&["ci", "--no-audit", "--no-fund"]);
    }
    npm(&["run", "build"]);
    let out = std::env::var("OUT_DIR").expect("cargo sets it");
    let embedded = [
        ("page.js", "dist/page/assets/index.js"),
        ("page.css", "dist/page/assets/index.css"),
        (
            "regular.ttf",
            &format!("{INTER}/400Regular/Inter_400Regular.ttf"),
        ),
        ("bold.ttf", &format!("{INTER}/700Bold/Inter_700Bold.ttf")),
    ];
    for (name, path) in embedded {
        std::fs::copy(Path::new(UI).join(path), Path::new(&out).join(name)).expect(path);
    }
}

fn is_newer(output: &str, input: &str) -> bool {
    let modified = |path| {
        Path::new(UI)
            .join(path)
            .metadata()
            .and_then(|file| file.modified())
            .ok()
    };
    modified(output) >= modified(input)
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program)
        .args(arguments)
        .current_dir(UI)
        .status();
    let status = status.expect("npm was not found; install Node.js 20.19 or later");
    assert!(
        status.success(),
        "`npm {}` failed in ui/",
        arguments.join(" ")
    );
}
