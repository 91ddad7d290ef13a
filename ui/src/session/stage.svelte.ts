import { backend, type BlockId, type Miss, type StepView, type ViewerUpdate } from '../backend';
import { Eviction } from '../eviction/eviction.svelte';
import { clamp } from '../format';
import { Playhead } from './playhead.svelte';
import { Session } from './session.svelte';

/** Everything about one open session that the views share. */
export class Stage {
  readonly session: Session;
  readonly playhead: Playhead;
  readonly eviction = new Eviction();

  view = $state<StepView>('sequence');
  /** Whether the inspector shows single tokens. */
  zoomed = $state(false);
  /** Whether the sequence lists every block, with nothing folded. */
  unfolded = $state(false);
  #fitted = $state<boolean | null>(null);
  #selected = $state<BlockId | null>(null);

  readonly selected = $derived.by(() =>
    this.#selected !== null && this.session.has(this.#selected) ? this.#selected : null,
  );

  /** Whether the map shows only the part of the window that the session uses. */
  readonly fitted = $derived.by(() => {
    const window = this.playhead.frame?.call.limit?.window;
    return window === undefined || (this.#fitted ?? this.session.peak < 0.4 * window);
  });

  /** The lesson's step for the call on screen. */
  readonly step = $derived.by(() =>
    this.session.latest.session.steps?.find((step) => step.call === this.playhead.index + 1),
  );

  constructor(first: ViewerUpdate) {
    this.session = new Session(first);
    this.playhead = new Playhead(this.session);
  }

  apply(update: ViewerUpdate): void {
    const shown = this.playhead.index;
    const known = this.session.blocks.length;
    const { from, items } = update.session.blocks;
    // An unsent block's id is provisional, and a shorter list is another file's.
    const isRenumbered = this.#selected !== null && this.#selected >= known && items.length > 0;
    if (isRenumbered || from + items.length < known) this.select(null);
    this.session.apply(update);
    this.playhead.catchUp(shown);
  }

  select(id: BlockId | null): void {
    this.#selected = id;
    this.eviction.openDigest = null;
  }

  toggleSelection(id: BlockId): void {
    this.select(id === this.selected ? null : id);
  }

  /** Selects the next or previous block of the call on screen, its reply included. */
  moveSelection(direction: 1 | -1): void {
    const { frame, index, last } = this.playhead;
    const unsent = index === last ? this.session.unsent : [];
    const blocks = [...(frame?.sequence ?? []), ...(frame?.call.reply ?? []), ...unsent];
    const at = this.selected === null ? -1 : blocks.indexOf(this.selected);
    const first = direction > 0 ? 0 : (frame?.sequence ?? blocks).length - 1;
    this.select(blocks[at < 0 ? first : clamp(at + direction, 0, blocks.length - 1)] ?? null);
  }

  /** Shows the call that misses, with the block that it needs selected. */
  showMiss(miss: Miss): void {
    this.eviction.panel = 'lanes';
    this.playhead.jumpTo(miss.call);
    this.select(miss.block);
  }

  /** After the last one, it goes back to the first. */
  goToNextMiss(misses = this.eviction.misses): void {
    const miss = misses.find(({ call }) => call > this.playhead.index) ?? misses[0];
    if (miss && this.view === 'eviction') this.playhead.jumpTo(miss.call);
  }

  toggleFit(): void {
    this.#fitted = !this.fitted;
  }

  /** Tells the backend which call to count first. */
  prioritise(): void {
    if (this.session.latest.session.uncounted > 0)
      backend.lookAt(this.playhead.index).catch(() => undefined);
  }
}
