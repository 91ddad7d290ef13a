// What TypeScript's library for windows lacks: Chromium's file handles, and a worker's reader.

declare function showDirectoryPicker(options: { id: string }): Promise<FileSystemDirectoryHandle>;
declare function showOpenFilePicker(options: {
  multiple: boolean;
}): Promise<FileSystemFileHandle[]>;

interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemFileHandle | FileSystemDirectoryHandle | null>;
}

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** `crates/web`, once `scripts/web` has built it. A failure is thrown as its JSON. */
declare module '#wasm' {
  export default function load(options: { module_or_path: Uint8Array }): Promise<unknown>;
  export function start(): void;
  export function ask(slot: number, request: string): string;
  export function ask_program(slot: number, request: string): string;
  export function document_bytes(slot: number, document: string): Uint8Array;
  export function is_skipped(name: string): boolean;
}
