//! What the worker's script provides. `ui/src/backend/web/host.ts` describes each function.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "#host")]
extern "C" {
    #[wasm_bindgen(js_name = stampOf)]
    pub fn stamp_of(path: &str) -> Option<Vec<f64>>;
    #[wasm_bindgen(js_name = namesIn)]
    pub fn names_in(folder: &str) -> Option<Vec<String>>;
    #[wasm_bindgen(js_name = isFolder)]
    pub fn is_folder(path: &str) -> bool;
    #[wasm_bindgen(js_name = canFollow)]
    pub fn can_follow(path: &str) -> bool;
    #[wasm_bindgen(js_name = readInto)]
    pub fn read_into(path: &str, offset: f64, buffer: &mut [u8]) -> Option<u32>;

    #[wasm_bindgen(js_name = readOwn)]
    pub fn read_own(path: &str) -> Option<String>;
    #[wasm_bindgen(js_name = writeOwn)]
    pub fn write_own(path: &str, text: &str);

    #[wasm_bindgen(js_name = sendUpdate)]
    pub fn send_update(slot: u32, json: &str);
    #[wasm_bindgen(js_name = sendEvent)]
    pub fn send_event(json: &str);
    #[wasm_bindgen(js_name = notePanic)]
    pub fn note_panic(message: &str);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date)]
    pub fn now() -> f64;
}
