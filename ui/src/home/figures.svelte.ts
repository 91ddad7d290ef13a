import { askProgram, type SessionEntry, type SessionFigures } from '../backend';
import { pause } from '../query.svelte';

const MOST_PER_REQUEST = 200;
/** A session that is being written is read again at most this often. */
const REREAD_MILLISECONDS = 10_000;
const REDRAW_MILLISECONDS = 250;

interface Known {
  /** Null if the session cannot be read. */
  figures: SessionFigures | null;
  updated: number;
  readAt: number;
}

/** Each session's calls, peak and cost. They need the whole log, so they are read behind the list. */
export class Figures {
  readonly #known: Record<string, Known> = Object.create(null);
  #version = $state(0);
  #redrawnAt = 0;

  /** Undefined until it has been read. */
  readonly of = (reference: string): SessionFigures | null | undefined => {
    void this.#version;
    return this.#known[reference]?.figures;
  };

  /** Reads what is new or has changed, in the order given, until `stop` is aborted. */
  async fill(sessions: readonly SessionEntry[], stop: AbortSignal): Promise<void> {
    const isStale = ({ ref, updated }: SessionEntry): boolean =>
      this.#known[ref]?.updated !== updated;
    const dueOf = ({ ref }: SessionEntry): number =>
      (this.#known[ref]?.readAt ?? -Infinity) + REREAD_MILLISECONDS;
    for (
      let left = sessions.filter(isStale);
      left.length > 0 && !stop.aborted;
      left = left.filter(isStale)
    ) {
      const due = left.filter((session) => dueOf(session) <= performance.now());
      if (due.length === 0) await pause(REREAD_MILLISECONDS / 10);
      else await this.#read(due.slice(0, MOST_PER_REQUEST));
      if (due.length === 0 || performance.now() > this.#redrawnAt + REDRAW_MILLISECONDS)
        this.#redraw();
    }
    if (sessions.length > 0) this.#redraw();
  }

  async #read(sessions: SessionEntry[]): Promise<void> {
    const answers = await askProgram('session_figures', {
      references: sessions.map(({ ref }) => ref),
    });
    sessions.slice(0, answers.length).forEach(({ ref, updated }, at) => {
      this.#known[ref] = { figures: answers[at] ?? null, updated, readAt: performance.now() };
    });
  }

  #redraw(): void {
    this.#redrawnAt = performance.now();
    this.#version++;
  }
}
