//! Builds the UI before it is embedded, so that plain `cargo run` works.

use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};

const UI: &str = "../../ui";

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
    let write = |name, bytes: &[u8]| std::fs::write(Path::new(&out).join(name), bytes).expect(name);
    write("page.js", &read("dist/assets/index.js"));
    write(
        "page.css",
        with_fonts_inside(&read("dist/assets/index.css")).as_bytes(),
    );
    for (name, face) in [("regular.ttf", "400Regular"), ("bold.ttf", "700Bold")] {
        write(
            name,
            &read(&format!(
                "node_modules/@expo-google-fonts/inter/{face}/Inter_{face}.ttf"
            )),
        );
    }
}

fn read(path: &str) -> Vec<u8> {
    std::fs::read(Path::new(UI).join(path)).expect(path)
}

fn with_fonts_inside(style: &[u8]) -> String {
    let style = String::from_utf8_lossy(style);
    let mut pieces = style.split("url(/assets/");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| {
        let (name, rest) = piece.split_once(')').expect("a URL ends");
        let font = BASE64_STANDARD.encode(read(&format!("dist/assets/{name}")));
        format!("{done}url(data:font/woff2;base64,{font}){rest}")
    })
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
