import type {
  BlockId,
  BlockTokens,
  BlockView,
  CallView,
  Tail,
  TenantView,
  Update,
} from '../backend';
import { total } from '../format';
import { drawnTokens, lookUpIn } from '../layout';
import { BlockStore } from './block-store.svelte';

/** The open thread, as the backend's updates have built it. */
export class Session {
  blocks = $state.raw<BlockView[]>([]);
  calls = $state.raw<CallView[]>([]);
  latest: Update;
  readonly tenants: readonly TenantView[];
  readonly texts = new BlockStore<string>();
  readonly tokens = new BlockStore<BlockTokens>();
  /** Kept apart from `latest`, so that an update which only tells of progress redraws nothing. */
  #unsentBlocks = $state.raw<BlockView[]>([]);

  readonly title = $derived.by(() => this.latest.session.title);
  readonly privacy = $derived.by(() => this.latest.privacy);
  /** Null for a log. */
  readonly steps = $derived.by(() => this.latest.steps);
  readonly isLesson = $derived(this.steps !== null);
  /** How a `ViewState` names this session: null for a log, and for a lesson's first session. */
  readonly idInLesson = $derived.by(() => (this.isLesson ? this.latest.thread : null));
  readonly isCounting = $derived.by(() => this.latest.session.uncounted > 0);
  readonly isExact = $derived.by(() => this.latest.session.exact);
  /** A text by itself, which is in no request. */
  readonly isText = $derived(this.calls[0]?.fidelity === 'text');
  readonly prompts = $derived(this.calls.reduce((most, call) => Math.max(most, call.prompt), 0));
  readonly peak = $derived(this.calls.reduce((most, call) => Math.max(most, drawnTokens(call)), 0));
  readonly unsent = $derived.by(() =>
    this.#unsentBlocks.map((_, index) => this.blocks.length + index),
  );

  constructor(first: Update) {
    this.latest = $state.raw(first);
    this.tenants = first.session.tenants;
    this.apply(first);
  }

  apply(update: Update): void {
    const { blocks, recounted, calls, unsent } = update.session;
    if (JSON.stringify(unsent) !== JSON.stringify(this.#unsentBlocks)) this.#unsentBlocks = unsent;
    this.blocks = withTail(withCounts(this.blocks, recounted), blocks);
    this.calls = withTail(this.calls, calls);
    const hasSwitched = update.thread !== this.latest.thread;
    const isRemade = hasSwitched || update.privacy !== this.latest.privacy;
    for (const store of [this.texts, this.tokens])
      store.forgetFrom(isRemade ? 0 : update.session.texts_from);
    this.latest = update;
  }

  /** A count, with ≈ unless the provider reported it or ours are exact. */
  readonly size = (tokens: number, isReported = false): string =>
    total(tokens, isReported || this.isExact);

  has(id: BlockId): boolean {
    return id < this.blocks.length + this.unsent.length;
  }

  /** Reads the state once, since the lookup may be called thousands of times for one picture. */
  readonly block = $derived(lookUpIn(this.blocks, this.#unsentBlocks));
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
