// The ways in which a browser gives files: its dialogs, and a drop.
import { failureOf, type Choice } from './messages';

/** A folder with more is refused, as it is no folder of sessions. */
export const MOST_FILES = 50_000;
/** Only Chromium's browsers have them, and not on a page that came over plain HTTP. */
export const HAS_HANDLES = 'showDirectoryPicker' in globalThis;
/** For a page from a disk, Chromium does not keep where a dialog ended. */
export const REMEMBERS_FOLDERS = HAS_HANDLES && location.protocol !== 'file:';

export function tooManyFiles(name: string): unknown {
  return failureOf(`${name} holds more than 50,000 files. Choose the folder of sessions in it.`);
}

/** Gives nothing if the user gives up. A folder's dialog starts where that `dialog` last ended. */
export async function choose(
  isFolder: boolean,
  withHandles = HAS_HANDLES,
  dialog = String(Date.now()),
): Promise<Choice[]> {
  if (!withHandles) return throughInput(isFolder);
  try {
    if (isFolder) {
      const handle = await showDirectoryPicker({ id: dialog });
      return [{ name: handle.name, handle, ...(REMEMBERS_FOLDERS && { dialog }) }];
    }
    const handles = await showOpenFilePicker({ multiple: true });
    return handles.map((handle) => ({ name: handle.name, handle }));
  } catch (cause) {
    if (cause instanceof DOMException && cause.name === 'AbortError') return [];
    // A page in another site's frame, as on a learning platform, gets no handles.
    return throughInput(isFolder);
  }
}

async function throughInput(isFolder: boolean): Promise<Choice[]> {
  const input = document.createElement('input');
  Object.assign(input, { type: 'file', multiple: true, hidden: true, webkitdirectory: isFolder });
  document.body.append(input);
  await new Promise((done) => {
    input.onchange = input.oncancel = done;
    input.click();
  });
  input.remove();
  const files = [...(input.files ?? [])];
  const name = files[0]?.webkitRelativePath.split('/')[0];
  if (!name) return files.map(copyOf);
  if (files.length > MOST_FILES) throw tooManyFiles(name);
  return [{ name, files: files.map((file) => [file.webkitRelativePath, file]) }];
}

function copyOf(file: File): Choice {
  return { name: file.name, files: [[file.name, file]] };
}

/** To be called during the drop, after which its items are empty. */
export function dropped({ items }: DataTransfer): Promise<Choice[]> {
  const take = async (item: DataTransferItem): Promise<Choice> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    // Chromium gives no handle for some folders that hold logs, such as those in AppData.
    const handle = await item.getAsFileSystemHandle?.().catch(() => null);
    if (handle) return { name: handle.name, handle };
    if (entry?.isDirectory) return { name: entry.name, files: await filesIn(entry) };
    if (file) return copyOf(file);
    throw failureOf('The browser did not give what you dropped. Use “Open a file…”.');
  };
  return Promise.all([...items].filter(({ kind }) => kind === 'file').map(take));
}

async function filesIn(root: FileSystemEntry): Promise<[string, File][]> {
  const files: [string, File][] = [];
  const entries = [root];
  // The loop also reaches the entries that it adds.
  for (const entry of entries) {
    if (entries.length > MOST_FILES) throw tooManyFiles(root.name);
    if (entry.isDirectory) entries.push(...(await entriesOf(entry as FileSystemDirectoryEntry)));
    else {
      const file = new Promise<File>((done, fail) =>
        (entry as FileSystemFileEntry).file(done, fail),
      );
      files.push([entry.fullPath.slice(1), await file]);
    }
  }
  return files;
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, all] = [folder.createReader(), [] as FileSystemEntry[]];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((done, fail) =>
      reader.readEntries(done, fail),
    );
    if (some.length === 0) return all;
    all.push(...some);
  }
}
