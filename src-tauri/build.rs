fn main() {
    // `ctxview-ui` has built the files that are embedded.
    println!("cargo:rerun-if-changed=../ui/dist/app");
    tauri_build::build();
}
