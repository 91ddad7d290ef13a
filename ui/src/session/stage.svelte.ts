import {
  desktop,
  type BlockId,
  type Lens,
  type LoopStage,
  type Miss,
  type OtherSide,
  type Panel,
  type Step,
  type StepView,
  type Template,
  type ViewerUpdate,
} from '../backend';
import { Eviction } from '../eviction/eviction.svelte';
import { clamp } from '../format';
import { ALL_LAYERS } from '../lenses/layers';
import { Playhead } from './playhead.svelte';
import { Session } from './session.svelte';
import { Tour } from './tour.svelte';

/** Everything about one open session that the views share. */
export class Stage {
  readonly session: Session;
  readonly playhead: Playhead;
  readonly eviction = new Eviction();
  readonly tour = new Tour(this);

  view = $state<StepView>('sequence');
  lens = $state<Lens>('sent');
  layer = $state(ALL_LAYERS);
  template = $state<Template>('harmony');
  panel = $state<Panel>('tenants');
  /** Null while the loop follows the playhead. */
  loopStage = $state<LoopStage | null>(null);
  phrases = $state.raw<string[]>([]);
  /** Whether the field for a phrase is to take the focus. */
  searching = $state(false);
  /** The other side of the comparison. Null for this session's first call. */
  against = $state.raw<{ side: OtherSide; call: number } | null>(null);
  /** The blocks that the panel points at. */
  pointed = $state.raw<BlockId[]>([]);
  /** Why the backend did not answer what is on screen. */
  refusal = $state('');
  #waits = $state(0);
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

  readonly lit: readonly BlockId[] = $derived.by(() => {
    const ofStep = this.tour.isTurning ? [] : (this.tour.current?.picture.highlight ?? []);
    return [...ofStep, ...this.pointed];
  });

  /** What this session is called beside its lesson's others. */
  readonly name = $derived.by(() => {
    const { sessions, thread } = this.session.latest;
    return sessions.find((each) => each.thread === thread)?.name;
  });

  constructor(first: ViewerUpdate) {
    this.session = new Session(first);
    this.playhead = new Playhead(this.session);
    this.tour.begin();
  }

  /** Whether part of the picture still waits for the backend. */
  get isBusy(): boolean {
    return this.#waits > 0 || this.tour.isTurning || this.session.isCounting;
  }

  waitFor(work: Promise<unknown>): void {
    this.#waits++;
    work.catch(() => undefined).finally(() => this.#waits--);
  }

  /** Sets the whole picture, so that a step looks the same from whichever side it is reached. */
  show(step: Step, isAnimated: boolean): void {
    const { view, lens, template, panel, against } = step;
    Object.assign(this, { view, lens, template, panel, zoomed: false, unfolded: false });
    this.layer = step.layer ?? ALL_LAYERS;
    this.loopStage = step.loop;
    this.phrases = step.find;
    this.against = against && { side: { thread: against.session }, call: against.call - 1 };
    this.#fitted = null;
    this.select(step.select);
    this.eviction.show(step);
    if (isAnimated) this.playhead.stepTo(step.call - 1);
    else this.playhead.jumpTo(step.call - 1);
  }

  /** The picture on screen, as a step without words. */
  get picture(): Step {
    const { view, lens, template, panel, eviction, against, playhead } = this;
    const sought = panel === 'find' ? this.phrases : [];
    const phrases = view === 'eviction' ? [eviction.phrase] : sought;
    // Only a lesson has further sessions that a step can name.
    const named = (thread: string | null): string | null => (this.session.isLesson ? thread : null);
    const session = named(this.session.latest.thread);
    const other = against && 'thread' in against.side ? named(against.side.thread) : session;
    return {
      session,
      call: playhead.index + 1,
      view,
      lens,
      template,
      panel,
      layer: lens === 'layers' ? this.layer : null,
      loop: this.loopStage,
      find: phrases.filter((phrase) => phrase.trim() !== ''),
      budget: (view === 'eviction' && eviction.budget) || null,
      tab: view === 'eviction' ? eviction.tab : 'lanes',
      against: view === 'compare' ? { session: other, call: (against?.call ?? 0) + 1 } : null,
      highlight: [],
      select: this.selected,
      caption: '',
      detail: null,
      question: null,
      notes: null,
    };
  }

  /** One press of the clicker: a lesson's step, or else a call. */
  advance(direction: 1 | -1): void {
    if (this.tour.beats.length > 0) this.tour.goTo(this.tour.position + direction);
    else this.playhead.stepTo(this.playhead.index + direction);
  }

  search(): void {
    Object.assign(this, { view: 'sequence', panel: 'find', searching: true });
    if (this.lens === 'log') this.lens = 'sent';
    this.select(null);
  }

  apply(update: ViewerUpdate): void {
    const shown = this.playhead.index;
    const known = this.session.blocks.length;
    const { from, items } = update.session.blocks;
    // An unsent block's id is provisional, and a shorter list is another file's.
    const isRenumbered = this.#selected !== null && this.#selected >= known && items.length > 0;
    if (isRenumbered || from + items.length < known) this.select(null);
    const { thread, privacy } = this.session.latest;
    const hasTurned = update.thread !== thread;
    if (hasTurned || update.privacy !== privacy) this.eviction.forget();
    if (hasTurned) this.playhead.stop();
    this.session.apply(update);
    this.playhead.catchUp(shown);
    if (hasTurned) {
      this.select(null);
      this.tour.arrive();
    }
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
    this.eviction.tab = 'lanes';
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

  /** Tells the backend which call to count first, once that is on screen. */
  prioritise(): void {
    if (!this.session.isCounting) return;
    const call = this.playhead.index;
    requestAnimationFrame(() => setTimeout(() => desktop?.lookAt(call).catch(() => undefined)));
  }
}
