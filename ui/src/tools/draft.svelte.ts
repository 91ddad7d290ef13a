import { on } from 'svelte/events';

import { askProgram, type DraftChange, type StoredDraft } from '../backend';
import { messageOf } from '../query.svelte';

/** How work that an earlier release kept is taken over. */
interface Migration<Work> {
  /** The work to start from when there is none under this name. */
  earlier?: () => Promise<unknown>;
  convert?: (stored: Partial<Work>) => Partial<Work>;
}

/** The work of the first of these drafts that exists, or null. None of them is changed. */
export async function storedWork<Work>(names: string[]): Promise<Work | null> {
  for (const name of names) {
    const { work } = await askProgram('load_draft', { name });
    if (work !== null) return work as Work;
  }
  return null;
}

/**
 * Unsaved work that survives a crash, a wrong click and a second copy of the app.
 * To be made while a component starts.
 */
export class Draft<Work extends object> {
  /** Deeply reactive. Each change is on the disk a moment later. */
  work: Work;
  /** False until any earlier work has been read. */
  isLoaded = $state(false);
  /** Whether `work` is from an earlier visit. */
  isRestored = $state(false);
  /** Why the draft could not be stored. */
  error = $state('');
  /** How many earlier versions can be brought back. */
  setAside = $state(0);
  /** What the user just did that set a version aside, such as "Step 2 is removed." */
  lastAction = $state('');

  readonly #name: string;
  readonly #fresh: () => Work;
  readonly #convert: (stored: Partial<Work>) => Partial<Work>;
  /** The stored version that `work` was made from. */
  #base: unknown;
  /** `work` when it was last stored, as JSON. */
  #kept: string;
  /** The work as the last action left it, which undoing that action need not keep. */
  #afterAction = '';
  /** One exchange with the disk at a time, and always of the newest state. */
  #queue = Promise.resolve();
  /** While a replacement waits for its turn, an ordinary write would skip the version before it. */
  #waitingReplacements = 0;

  constructor(name: string, fresh: () => Work, { earlier, convert }: Migration<Work> = {}) {
    this.#name = name;
    this.#fresh = fresh;
    this.#convert = convert ?? ((stored) => stored);
    this.work = $state(fresh());
    this.#base = fresh();
    this.#kept = JSON.stringify(this.#base);
    void this.#inTurn(() => this.#load(earlier)).then(() => (this.isLoaded = true));

    $effect(() => {
      // Reading all of the work makes any change to it run this again.
      JSON.stringify(this.work);
      if (this.isLoaded) void this.#inTurn(() => this.#keep());
    });
    $effect(() => on(window, 'focus', () => this.#inTurn(() => this.#takeInOtherCopy())));
  }

  /** A change that takes work away, and so can be undone. `action` says what happened. */
  replace(action: string, some: Partial<Work>): void {
    const before = JSON.stringify(this.work);
    this.work = { ...this.work, ...some };
    const after = JSON.stringify(this.work);
    if (after === before) return;
    [this.lastAction, this.#afterAction, this.isRestored] = [action, after, false];
    this.#waitingReplacements++;
    void this.#inTurn(async () => {
      await this.#send({ kind: 'edit', base: this.#base, work: JSON.parse(before) });
      await this.#send({ kind: 'replace', work: JSON.parse(after) });
      [this.#base, this.#kept] = [JSON.parse(after), after];
    }).then(() => this.#waitingReplacements--);
  }

  /** Resolves once the work as it now is has been stored. */
  stored(): Promise<void> {
    return this.#inTurn(() => this.#keep());
  }

  startAfresh(): void {
    this.replace('You have started afresh.', this.#fresh());
  }

  bringBack(): void {
    void this.#inTurn(async () => {
      await this.#keep();
      const isDisposable = [this.#afterAction, JSON.stringify(this.#fresh())].includes(this.#kept);
      this.#adopt(await this.#send({ kind: 'bring_back', keeps_current: !isDisposable }));
      this.lastAction = '';
    });
  }

  #inTurn(job: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(job).catch((cause) => void (this.error = messageOf(cause)));
    return this.#queue;
  }

  async #load(earlier: Migration<Work>['earlier']): Promise<void> {
    let stored = await askProgram('load_draft', { name: this.#name });
    if (stored.work === null && earlier) stored = { work: await earlier(), set_aside: 0 };
    const fresh = this.#kept;
    this.#adopt(stored);
    this.isRestored = this.#kept !== fresh;
  }

  async #keep(): Promise<void> {
    const sent = JSON.stringify(this.work);
    if (sent === this.#kept || this.#waitingReplacements > 0) return;
    const stored = await this.#send({ kind: 'edit', base: this.#base, work: JSON.parse(sent) });
    [this.#base, this.#kept] = [JSON.parse(sent), sent];
    // "Undo" would now take back more than the last action.
    if (sent !== this.#afterAction) this.lastAction = '';
    // If the user has typed on, the next write merges the other copy's changes again.
    if (JSON.stringify(this.work) === sent) this.#adopt(stored);
  }

  async #takeInOtherCopy(): Promise<void> {
    const stored = await askProgram('load_draft', { name: this.#name });
    if (stored.work !== null && JSON.stringify(this.work) === this.#kept) this.#adopt(stored);
  }

  async #send(change: DraftChange): Promise<StoredDraft> {
    const stored = await askProgram('change_draft', { name: this.#name, change });
    [this.setAside, this.error] = [stored.set_aside, ''];
    return stored;
  }

  #adopt({ work: stored, set_aside: setAside }: StoredDraft): void {
    this.setAside = setAside;
    if (stored === null) return;
    // Fields that a later release adds get their usual values.
    const kept = JSON.stringify({ ...this.#fresh(), ...this.#convert(stored as Partial<Work>) });
    [this.#base, this.#kept] = [stored, kept];
    if (kept !== JSON.stringify(this.work)) this.work = JSON.parse(kept) as Work;
  }
}
