import type { BlockId, BlockView, CallView, Tail, TenantView, ViewerUpdate } from '../backend';
import type { BlockLookup } from './frame';

/** The open thread, as the backend's updates have built it. */
export class Session {
  blocks = $state.raw<BlockView[]>([]);
  calls = $state.raw<CallView[]>([]);
  latest: ViewerUpdate;
  readonly tenants: readonly TenantView[];
  /** Kept apart from `latest`, so that an update which only tells of progress redraws nothing. */
  #unsentBlocks = $state.raw<BlockView[]>([]);

  readonly title = $derived.by(() => this.latest.session.title);
  readonly isLesson = $derived.by(() => this.latest.steps !== null);
  readonly isCounting = $derived.by(() => this.latest.session.uncounted > 0);
  readonly prompts = $derived(this.calls.reduce((most, call) => Math.max(most, call.prompt), 0));
  /** The largest call as it is drawn: our estimates may add up to more than the provider's total. */
  readonly peak = $derived(
    this.calls.reduce((most, call) => Math.max(most, call.tokens, call.counted), 0),
  );
  readonly unsent = $derived.by(() =>
    this.#unsentBlocks.map((_, index) => this.blocks.length + index),
  );

  constructor(first: ViewerUpdate) {
    this.latest = $state.raw(first);
    this.tenants = first.session.tenants;
    this.apply(first);
  }

  apply(update: ViewerUpdate): void {
    const { blocks, recounted, calls, unsent } = update.session;
    if (JSON.stringify(unsent) !== JSON.stringify(this.#unsentBlocks)) this.#unsentBlocks = unsent;
    this.blocks = withTail(withCounts(this.blocks, recounted), blocks);
    this.calls = withTail(this.calls, calls);
    this.latest = update;
  }

  has(id: BlockId): boolean {
    return id < this.blocks.length + this.unsent.length;
  }

  /** Reads the state once, since it may be called thousands of times for one picture. */
  readonly block: BlockLookup = $derived.by(() => {
    const [blocks, unsent] = [this.blocks, this.#unsentBlocks];
    return (id) => {
      const block = blocks[id] ?? unsent[id - blocks.length];
      if (!block) throw new Error(`the session has no block ${id}`);
      return block;
    };
  });
}

function withCounts(blocks: BlockView[], counts: [BlockId, number][]): BlockView[] {
  const changed = counts.length > 0 ? blocks.slice() : blocks;
  for (const [id, tokens] of counts) {
    const block = changed[id];
    if (block) changed[id] = { ...block, tokens };
  }
  return changed;
}

function withTail<T>(list: T[], tail: Tail<T>): T[] {
  const isUnchanged = tail.from === list.length && tail.items.length === 0;
  return isUnchanged ? list : list.slice(0, tail.from).concat(tail.items);
}
