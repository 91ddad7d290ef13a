import type { Connection } from './connection';
import { failureOf, type Choice } from './messages';
import { storage } from './storage';

const MOST_BYTES_AT_ONCE = 1e9;

/** What the user has chosen, each under a name of its own. Folders from a dialog are remembered. */
export class Choices {
  readonly #worker: Connection;
  readonly #known = new Map<string, Choice>();

  constructor(worker: Connection) {
    this.#worker = worker;
  }

  /** Gives their names. A file replaces the last one of its name, unless that is `inUse`. */
  async add(chosen: Choice[], inUse?: string): Promise<string[]> {
    const prefix = chosen.some(({ name }) => name === inUse) ? 'other ' : '';
    const choices: Choice[] = [];
    for (const choice of chosen) {
      const name = isFolder(choice) ? await this.#nameOf(choice) : prefix + choice.name;
      choices.push(renamed(choice, name));
    }
    const contents = await this.#readForWorker(choices);
    await this.#worker.send({ type: 'add', choices, contents }, [...contents.values()]);
    for (const choice of choices) {
      this.#known.set(choice.name, choice);
      // A folder opens whether or not it can be remembered.
      if ('dialog' in choice && choice.dialog)
        await remember(choice.name, choice.dialog).catch(console.error);
    }
    return choices.map(({ name }) => name);
  }

  async forget(name: string): Promise<void> {
    this.#known.delete(name);
    await this.#worker.askWeb('forget', { place: name });
    await this.#worker.send({ type: 'remove', name });
    await (await storage())?.delete('folders', name);
  }

  /** The folders of earlier visits that have not been chosen again. */
  async waiting(): Promise<string[]> {
    const names = (await (await storage())?.getAllKeys('folders')) ?? [];
    return names.filter((name) => !this.#known.has(name));
  }

  async dialogOf(name: string): Promise<string | undefined> {
    return (await (await storage())?.get('folders', name))?.dialog;
  }

  /** Safari lets no worker read a file if the page is from a disk, so there all are read at once. */
  async #readForWorker(choices: Choice[]): Promise<Map<string, ArrayBuffer>> {
    const paths = new Set(await this.#worker.send<string[]>({ type: 'unreadable', choices }));
    const all = choices.flatMap((choice) => ('files' in choice ? choice.files : []));
    const files = all.filter(([path]) => paths.has(path));
    if (files.reduce((sum, [, { size }]) => sum + size, 0) > MOST_BYTES_AT_ONCE)
      throw failureOf('This browser takes at most 1 GB at once. Choose the folder of one project.');
    const contents = new Map<string, ArrayBuffer>();
    for (const [path, file] of files) contents.set(path, await file.arrayBuffer());
    return contents;
  }

  /** Several harnesses call their folder "projects". */
  async #nameOf(folder: Choice): Promise<string> {
    const remembered = (await (await storage())?.getAll('folders')) ?? [];
    const own = remembered.find(({ dialog }) => 'dialog' in folder && dialog === folder.dialog);
    if (own?.name.replace(/ \(\d+\)$/, '') === folder.name) return own.name;
    for (let number = 1; ; number++) {
      const name = number === 1 ? folder.name : `${folder.name} (${number})`;
      const known = this.#known.get(name);
      if (!known || (await isSame(known, renamed(folder, name)))) return name;
    }
  }
}

async function remember(name: string, dialog: string): Promise<void> {
  await (await storage())?.put('folders', { name, dialog });
}

function isFolder(choice: Choice): boolean {
  if ('handle' in choice) return choice.handle.kind === 'directory';
  return choice.files[0]?.[0] !== choice.name;
}

function renamed(choice: Choice, name: string): Choice {
  if ('handle' in choice) return { ...choice, name };
  const moved = (path: string): string => name + path.slice(choice.name.length);
  return { name, files: choice.files.map(([path, file]) => [moved(path), file]) };
}

/** A browser tells no folder's path, so two copies are of one folder if they share a file's. */
async function isSame(known: Choice, chosen: Choice): Promise<boolean> {
  if ('handle' in known) return 'handle' in chosen && known.handle.isSameEntry(chosen.handle);
  const paths = new Set(known.files.map(([path]) => path));
  return 'files' in chosen && chosen.files.some(([path]) => paths.has(path));
}
