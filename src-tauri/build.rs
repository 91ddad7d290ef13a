//! Builds the UI before it is embedded, so that plain `cargo run` works.

use std::path::Path;
use std::process::Command;

const UI: &str = "../ui";

fn main() {
    let watched = ["src", "index.html", "package-lock.json", "vite.config.ts"];
    for path in watched {
        println!("cargo:rerun-if-changed={UI}/{path}");
    }
    if !is_newer("node_modules/.package-lock.json", "package-lock.json") {
        npm(&["ci", "--no-audit", "--no-fund"]);
    }
    npm(&["run", "build"]);
    tauri_build::build();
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
