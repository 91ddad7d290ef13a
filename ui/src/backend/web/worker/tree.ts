// The chosen files and folders. A path starts with the name of what was chosen.
import { is_skipped as isSkipped } from '#wasm';

import { MOST_FILES, tooManyFiles } from '../dialogs';
import type { Choice } from '../messages';

const COMPANION = '-wal';

/** `file` is as it was when it was last looked at. It cannot be read once it has changed. */
interface FileNode {
  file: File;
  handle?: FileSystemFileHandle;
}

interface FolderNode {
  children: Map<string, Node>;
  handle?: FileSystemDirectoryHandle;
}

type Node = FileNode | FolderNode;

const root: FolderNode = { children: new Map() };

function nodeAt(path: string): Node | undefined {
  let node: Node | undefined = root;
  for (const name of path === '' ? [] : path.split('/'))
    node = node && 'children' in node ? node.children.get(name) : undefined;
  return node;
}

export function fileAt(path: string): File | undefined {
  const node = nodeAt(path);
  return node && 'file' in node ? node.file : undefined;
}

/** A file's length, and its time of change in milliseconds. */
export function stampOf(path: string): number[] | undefined {
  const file = fileAt(path);
  return file && [file.size, file.lastModified];
}

export function namesIn(folder: string): string[] | undefined {
  const node = nodeAt(folder);
  return node && 'children' in node ? [...node.children.keys()] : undefined;
}

export function isFolder(path: string): boolean {
  return 'children' in (nodeAt(path) ?? {});
}

export function canFollow(path: string): boolean {
  return nodeAt(path.split('/')[0] ?? '')?.handle !== undefined;
}

export function remove(name: string): void {
  root.children.delete(name);
  // A database's companion is of no use with a later state of it.
  root.children.delete(name + COMPANION);
}

export async function add(choices: Choice[]): Promise<void> {
  choices.forEach(({ name }) => remove(name));
  for (const choice of choices) {
    if ('handle' in choice) root.children.set(choice.name, await nodeOf(choice.handle));
    else wantedFiles(choice).forEach(([path, file]) => put(path, file));
  }
}

/** A copy's files, without those that are never opened. */
export function wantedFiles(choice: Choice): [string, File][] {
  const files = 'files' in choice ? choice.files : [];
  return files.filter(([path]) => !path.split('/').slice(1).some(isSkipped));
}

function put(path: string, file: File): void {
  const names = path.split('/');
  let folder = root;
  for (const name of names.slice(0, -1)) {
    if (!folder.children.has(name)) folder.children.set(name, { children: new Map() });
    folder = folder.children.get(name) as FolderNode;
  }
  folder.children.set(names.at(-1) ?? '', { file });
}

async function nodeOf(
  handle: FileSystemFileHandle | FileSystemDirectoryHandle,
  walk = { name: handle.name, entries: 0 },
): Promise<Node> {
  if (handle.kind === 'file') return { file: await handle.getFile(), handle };
  const found = [];
  for await (const child of handle.values()) {
    if (++walk.entries > MOST_FILES) throw tooManyFiles(walk.name);
    if (!isSkipped(child.name)) found.push(child);
  }
  const children = new Map<string, Node>();
  const take = async (child: FileSystemFileHandle | FileSystemDirectoryHandle): Promise<void> => {
    try {
      children.set(child.name, await nodeOf(child, walk));
    } catch (cause) {
      if (!hasGone(cause)) throw cause;
    }
  };
  await Promise.all(found.map(take));
  return { children, handle };
}

function hasGone(cause: unknown): boolean {
  return cause instanceof DOMException && cause.name === 'NotFoundError';
}

function isUnchanged(before: Node | undefined, now: Node | undefined): boolean {
  if (!before || !now) return before === now;
  if ('file' in before && 'file' in now)
    return before.file.size === now.file.size && before.file.lastModified === now.file.lastModified;
  if ('file' in before || 'file' in now || before.children.size !== now.children.size) return false;
  return [...before.children].every(([name, child]) => isUnchanged(child, now.children.get(name)));
}

/** Looks again at a file or a folder that has a handle, and tells whether it has changed. */
export async function lookAgain(path: string): Promise<boolean> {
  const cut = path.lastIndexOf('/');
  const [folder, name] = [nodeAt(path.slice(0, Math.max(cut, 0))), path.slice(cut + 1)];
  if (!folder || 'file' in folder) return false;
  const before = folder.children.get(name);
  let now: Node | undefined;
  try {
    const handle = before?.handle ?? (await folder.handle?.getFileHandle(name));
    if (!handle) return false;
    now = await nodeOf(handle);
  } catch (cause) {
    if (!hasGone(cause)) return false;
  }
  // The user may have chosen it anew meanwhile.
  if (folder.children.get(name) !== before || isUnchanged(before, now)) return false;
  if (now) folder.children.set(name, now);
  else folder.children.delete(name);
  return true;
}

/** The files that a ref may name: it without its thread's id, and a database's companion. */
export function filesOf(reference: string): string[] {
  const path = fileAt(reference) ? reference : reference.replace(/#[^#/]*$/, '');
  return [path, path + COMPANION];
}
