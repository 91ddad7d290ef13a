// All that the WebAssembly can call. `crates/web/src/host.rs` declares the same functions.
export { canFollow, isFolder, namesIn, stampOf } from './tree';
export { readInto } from './reading';
export { readOwn, writeOwn } from './own-files';
export { notePanic, sendEvent, sendUpdate } from './windows';
