//! The workbench's commands. Each one's name starts with that of its module.

mod author;
mod budget;
mod class;
mod editor;
mod export;
mod files;
mod redesign;
mod trials;

use tauri::ipc::Invoke;

/// Leaves any command that is no tool's to `otherwise`.
pub fn or_else(otherwise: impl Fn(Invoke) -> bool) -> impl Fn(Invoke) -> bool {
    move |invoke| match invoke.message.command().split('_').next() {
        Some("author") => author::handle(invoke),
        Some("budget") => budget::handle(invoke),
        Some("class") => class::handle(invoke),
        Some("editor") => editor::handle(invoke),
        Some("export") => export::handle(invoke),
        Some("files") => files::handle(invoke),
        Some("redesign") => redesign::handle(invoke),
        Some("trials") => trials::handle(invoke),
        _ => otherwise(invoke),
    }
}

#[cfg(test)]
pub fn declare(types: &mut impl ts_rs::TypeVisitor) {
    author::declare(types);
    budget::declare(types);
    class::declare(types);
    editor::declare(types);
    export::declare(types);
    redesign::declare(types);
    trials::declare(types);
}
