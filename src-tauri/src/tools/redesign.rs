//! The redesign lab.

use tauri::ipc::Invoke;

pub fn handle(_invoke: Invoke) -> bool {
    false
}

#[cfg(test)]
pub fn declare(_types: &mut impl ts_rs::TypeVisitor) {}
