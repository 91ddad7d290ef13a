import type { BlockId, StrategyName } from '../backend';
import type { Segment } from '../layout';
import type { Session } from './session.svelte';
import type { LiveViewState } from './view-state';

const NO_HITS: ReadonlyMap<BlockId, [number, number][]> = new Map();

/** The selected block, and the blocks that are lit. */
export class Selection {
  readonly #session: Session;
  readonly #viewState: LiveViewState;
  readonly #highlighted: () => readonly BlockId[];
  #pointed = $state.raw<BlockId[]>([]);

  /** The strategy whose digest is open in place of a block. */
  digest = $state<StrategyName | null>(null);
  /** Whether the part that the log lacks is open in place of a block. */
  isUnlogged = $state(false);

  /** Where the phrases that are looked for lie in each block's text. */
  hits = $state.raw(NO_HITS);

  readonly block = $derived.by(() => {
    const id = this.#viewState.select;
    return id !== null && this.#session.has(id) ? id : null;
  });
  /** The blocks that a step highlights or a panel points at. */
  readonly lit: readonly BlockId[] = $derived.by(() => [...this.#highlighted(), ...this.#pointed]);
  /** All that must stay in view: the selected block, the search hits, and what is lit. */
  readonly marked = $derived.by(() => [
    ...(this.block === null ? [] : [this.block]),
    ...this.hits.keys(),
    ...this.lit,
  ]);

  constructor(session: Session, viewState: LiveViewState, highlighted: () => readonly BlockId[]) {
    this.#session = session;
    this.#viewState = viewState;
    this.#highlighted = highlighted;
  }

  readonly isLit = (id?: BlockId): boolean => id !== undefined && this.lit.includes(id);

  /** A zoomed picture goes to the block. */
  select(id: BlockId | null = null): void {
    if (id !== null) this.#viewState.place = this.#viewState.anchor = null;
    this.#viewState.select = id;
    this.digest = null;
    this.isUnlogged = false;
  }

  selectUnlogged(): void {
    this.select(null);
    this.isUnlogged = true;
  }

  selectSegment(segment?: Segment): void {
    if (segment?.paint === 'remainder') this.selectUnlogged();
    else this.select(segment?.block);
  }

  toggle(id: BlockId): void {
    this.select(id === this.block ? null : id);
  }

  /** Lights the blocks until the returned function is called. To be returned from an effect. */
  pointAt(blocks: BlockId[]): () => void {
    this.#pointed = blocks;
    return () => (this.#pointed = []);
  }
}
