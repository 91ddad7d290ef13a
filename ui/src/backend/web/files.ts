// How files come into the web page, and leave it.
import type { LogPlace, OperatingSystem } from '../../generated/types';
import type { Browser } from '../contract';
import { Choices } from './choices';
import type { Connection } from './connection';
import { choose, dropped, HAS_HANDLES, REMEMBERS_FOLDERS } from './dialogs';
import type { Choice } from './messages';

const HOW_TO_PASTE: Record<OperatingSystem, string> = {
  linux: 'In the dialog, press Ctrl+L, paste it, and click the dialog’s button.',
  macos: 'In the dialog, press ⌘⇧G, paste it, press Return, and click the dialog’s button.',
  windows:
    'In the dialog, paste it into the address bar, press Enter, and click the dialog’s button.',
};
/** Chromium gives no handle below these folders, but does give a copy. */
const WITHOUT_HANDLES = /^[^\\/]+[\\/](AppData|Library|\.config|\.local)[\\/]/;
/** Long enough for the browser to have taken the bytes. */
const DOWNLOAD_MILLISECONDS = 60_000;

function system(): OperatingSystem {
  if (navigator.userAgent.includes('Windows')) return 'windows';
  return navigator.userAgent.includes('Mac OS') ? 'macos' : 'linux';
}

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement('a'), { download: name });
  // With a type, a browser may change the name's ending.
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}

export class Files implements Browser {
  readonly canFollow = HAS_HANDLES;
  readonly remembersFolders = REMEMBERS_FOLDERS;
  readonly howToPaste = HOW_TO_PASTE[system()];
  readonly download = download;
  /** The ref of the session on screen. */
  inUse = '';

  readonly #worker: Connection;
  readonly #choices: Choices;

  constructor(worker: Connection) {
    this.#worker = worker;
    this.#choices = new Choices(worker);
    this.#takeDrops();
  }

  logPlaces(): Promise<LogPlace[]> {
    return this.#worker.askWeb('log_places', { system: system() });
  }

  async choose({ folder, database }: LogPlace): Promise<boolean> {
    const withHandles = HAS_HANDLES && !WITHOUT_HANDLES.test(folder);
    let hasChosen = false;
    await this.telling(async () => {
      hasChosen = await this.#open(choose(database === null, withHandles));
    });
    return hasChosen;
  }

  chooseToOpen(isFolder: boolean): Promise<boolean> {
    return this.#open(choose(isFolder));
  }

  /** Leaves the session on screen as it is. */
  async pick(isFolder: boolean): Promise<string | null> {
    let picked: string | undefined;
    await this.telling(async () => {
      const paths = await this.#choices.add(await choose(isFolder), this.inUse.split('#')[0]);
      [picked] = await this.#worker.askWeb('list_paths', { paths });
    });
    return picked ?? null;
  }

  waitingFolders(): Promise<string[]> {
    return this.#choices.waiting();
  }

  openAgain(folder: string): Promise<void> {
    return this.telling(async () => {
      await this.#open(choose(true, HAS_HANDLES, await this.#choices.dialogOf(folder)));
    });
  }

  forget(name: string): Promise<void> {
    return this.#choices.forget(name);
  }

  /** Turns a failure into a notice. */
  async telling(job: () => unknown): Promise<void> {
    try {
      await job();
    } catch (cause) {
      this.#worker.onevent({ type: 'notice', message: (cause as Error).message });
    }
  }

  /** Tells whether anything was chosen. */
  async #open(chosen: Promise<Choice[]>): Promise<boolean> {
    const paths = await this.#choices.add(await chosen);
    if (paths.length > 0) await this.#worker.askWeb('open_paths', { paths });
    return paths.length > 0;
  }

  #takeDrops(): void {
    const onFiles = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      take: (event: DragEvent) => void,
    ): void =>
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        // The browser would leave the page to show the file.
        event.preventDefault();
        take(event);
      });
    const show = (over: boolean): void => this.#worker.onevent({ type: 'dragging', over });
    onFiles('dragenter', () => show(true));
    onFiles('dragover', () => show(true));
    onFiles('dragleave', ({ relatedTarget }) => show(relatedTarget !== null));
    onFiles('drop', ({ dataTransfer }) => {
      show(false);
      if (dataTransfer) void this.telling(() => this.#open(dropped(dataTransfer)));
    });
  }
}
