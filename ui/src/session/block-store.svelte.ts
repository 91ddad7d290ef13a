import type { BlockId } from '../backend';

/** About 16 MB of text. Beyond that, what is not on screen is dropped. */
const MOST_KEPT_TOKENS = 4_000_000;
/** A larger answer would cost a frame. */
const MOST_ASKED_TOKENS = 50_000;

interface Wanted {
  block: BlockId | undefined;
  size: number;
}

function idsOf(wanted: readonly Wanted[]): ReadonlySet<BlockId | undefined> {
  return new Set(wanted.map(({ block }) => block));
}

/** What was fetched about each block, such as its text. */
export class BlockStore<Value> {
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- `#version` tells of changes, once for a batch.
  readonly #kept = new Map<BlockId, { value: Value; size: number }>();
  #keptTokens = 0;
  /** The first block that has changed since the last request was made. */
  #changedFrom = Infinity;
  #version = $state(0);

  /** Reads the state once, since the lookup may be called thousands of times for one picture. */
  readonly get = $derived.by(() => {
    void this.#version;
    return (id: BlockId | undefined): Value | undefined =>
      id === undefined ? undefined : this.#kept.get(id)?.value;
  });

  /** The next of these blocks to fetch, or null if none is missing. */
  nextBatch(wanted: readonly Wanted[]): Wanted[] | null {
    const get = this.get;
    const batch: Wanted[] = [];
    let tokens = 0;
    for (const { block, size } of wanted) {
      if (block === undefined || get(block) !== undefined) continue;
      if (batch.length > 0 && tokens + size > MOST_ASKED_TOKENS) break;
      batch.push({ block, size });
      tokens += size;
    }
    return batch.length > 0 ? batch : null;
  }

  async fetch(
    batch: Wanted[],
    wanted: readonly Wanted[],
    ask: (blocks: BlockId[]) => Promise<Value[]>,
  ): Promise<void> {
    const blocks = batch.flatMap(({ block }) => block ?? []);
    this.#changedFrom = Infinity;
    const values = await ask(blocks);
    if (this.#keptTokens > MOST_KEPT_TOKENS) {
      const needed = idsOf(wanted);
      this.#drop((id) => !needed.has(id));
    }
    values.forEach((value, at) => {
      const { block, size = 0 } = batch[at] ?? {};
      if (block === undefined || block >= this.#changedFrom || this.#kept.has(block)) return;
      this.#kept.set(block, { value, size });
      this.#keptTokens += size;
    });
    this.#version++;
  }

  forgetFrom(first: BlockId): void {
    this.#changedFrom = Math.min(this.#changedFrom, first);
    if (this.#drop((id) => id >= first)) this.#version++;
  }

  /** Returns whether anything was dropped. */
  #drop(isDropped: (id: BlockId) => boolean): boolean {
    const before = this.#kept.size;
    for (const [id, { size }] of this.#kept) {
      if (!isDropped(id)) continue;
      this.#kept.delete(id);
      this.#keptTokens -= size;
    }
    return this.#kept.size < before;
  }
}
