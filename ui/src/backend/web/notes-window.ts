// The speaker notes are the same file in a second window, which gets a line to the first one's worker.
import type { SpeakerNotes } from '../../generated/types';
import { Connection } from './connection';
import { failureOf } from './messages';

const ADDRESS = '#notes';

/** A page from a disk has no origin to name, so each side checks which window a message is from. */
const ANY_ORIGIN = '*';

type ToFirst = { type: 'ready'; worker: MessagePort; notes: MessagePort };

export function isNotesWindow(): boolean {
  return location.hash === ADDRESS;
}

/** The first window's side. */
export class NotesOpener {
  #window: Window | null = null;
  #port: MessagePort | null = null;
  #latest: SpeakerNotes | null = null;

  constructor(worker: Connection) {
    addEventListener('message', ({ source, data }: MessageEvent<ToFirst>) => {
      if (source === null || source !== this.#window) return;
      void worker.send({ type: 'add_window', port: data.worker }, [data.worker]);
      this.#port = data.notes;
      this.#port.onmessage = ({ data: key }) => worker.onevent({ type: 'key', key: String(key) });
      if (this.#latest) this.publish(this.#latest);
    });
    addEventListener('pagehide', () => this.#window?.close());
  }

  get isOpen(): boolean {
    return this.#window?.closed === false;
  }

  toggle(): void {
    if (this.isOpen) return this.#window?.close();
    this.#window = open(new URL(ADDRESS, location.href), '', 'popup,width=900,height=560');
    if (!this.#window) throw failureOf('Allow pop-ups for this page, to see the speaker notes.');
  }

  publish(notes: SpeakerNotes): void {
    this.#latest = notes;
    this.#port?.postMessage(JSON.stringify(notes));
  }
}

/** The second window's side. */
export class NotesLine {
  readonly worker: Connection;
  readonly #notes: MessagePort;

  constructor() {
    const [worker, notes] = [new MessageChannel(), new MessageChannel()];
    const message: ToFirst = { type: 'ready', worker: worker.port2, notes: notes.port2 };
    (opener as Window | null)?.postMessage(message, ANY_ORIGIN, [worker.port2, notes.port2]);
    this.worker = new Connection(worker.port1);
    this.#notes = notes.port1;
  }

  follow(listen: (notes: SpeakerNotes) => void): void {
    this.#notes.onmessage = ({ data }) => listen(JSON.parse(String(data)) as SpeakerNotes);
  }

  forwardKey(key: string): void {
    this.#notes.postMessage(key);
  }
}
