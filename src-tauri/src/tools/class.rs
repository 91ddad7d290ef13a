//! Hand-ins and the class view.

use tauri::ipc::Invoke;

pub fn handle(_invoke: Invoke) -> bool {
    false
}

#[cfg(test)]
pub fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<ctxview_labs::hand_in::LabWork>();
    types.visit::<ctxview_labs::hand_in::LabResult>();
}
