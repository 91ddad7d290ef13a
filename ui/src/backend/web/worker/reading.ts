// Reads the chosen files for the WebAssembly, which cannot wait for a promise.
import { fileAt } from './tree';

/** Each read costs a message to the browser, so the pieces grow while a file is read in order. */
const FIRST_PIECE_BYTES = 64 << 10;
const LARGEST_PIECE_BYTES = 8 << 20;
const LARGEST_HELD_BYTES = 256 << 20;

interface Piece {
  file: File;
  start: number;
  bytes: Uint8Array;
}

let latest: Piece | undefined;
let held: Piece[] = [];
/** The files that a window has read for the worker. */
const lent = new WeakMap<File, Piece>();
let onread: (path: string, end: number) => void = () => undefined;

export function canReadFiles(): Promise<boolean> {
  return new Blob(['text']).text().then(Boolean, () => false);
}

export function lend(path: string, content: ArrayBuffer): void {
  const file = fileAt(path);
  if (file) lent.set(file, { file, start: 0, bytes: new Uint8Array(content) });
}

function pieceAt(file: File, offset: number): Piece {
  const holds = (piece: Piece | undefined): boolean =>
    piece?.file === file && offset >= piece.start && offset < piece.start + piece.bytes.length;
  const known = [lent.get(file), ...held, latest].find(holds);
  if (known) return known;
  const isNext = latest?.file === file && offset === latest.start + latest.bytes.length;
  const length = isNext ? Math.min(4 * (latest?.bytes.length ?? 0), LARGEST_PIECE_BYTES) : 0;
  // Firefox would give bytes that were added since the size was taken.
  const end = Math.min(offset + Math.max(length, FIRST_PIECE_BYTES), file.size);
  const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(offset, end)));
  return (latest = { file, start: offset, bytes });
}

/** Gives how many bytes were read, or nothing if the file has changed or gone. */
export function readInto(path: string, offset: number, buffer: Uint8Array): number | undefined {
  const file = fileAt(path);
  if (!file) return undefined;
  if (offset >= file.size) return 0;
  try {
    const { start, bytes } = pieceAt(file, offset);
    const read = bytes.subarray(offset - start, offset - start + buffer.length);
    buffer.set(read);
    onread(path, offset + read.length);
    return read.length;
  } catch {
    return undefined;
  }
}

/**
 * Runs a job with these files read beforehand, as an agent that writes meanwhile would make them
 * unreadable. `onprogress` gets the share of the first that the job has read.
 */
export async function holding<Value>(
  paths: string[],
  onprogress: (share: number) => void,
  job: () => Promise<Value>,
): Promise<Value> {
  const files = paths.flatMap((path) => fileAt(path) ?? []);
  for (const file of files.filter(({ size }) => size <= LARGEST_HELD_BYTES)) {
    const bytes = await file
      .slice(0, file.size)
      .arrayBuffer()
      .catch(() => null);
    if (bytes) held.push({ file, start: 0, bytes: new Uint8Array(bytes) });
  }
  let percent = 0;
  onread = (path, end) => {
    const now = Math.floor((100 * end) / (files[0]?.size ?? 1));
    if (path === paths[0] && now > percent) onprogress((percent = now) / 100);
  };
  try {
    return await job();
  } finally {
    [held, latest, onread] = [[], undefined, () => undefined];
  }
}
