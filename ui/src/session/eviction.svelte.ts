import {
  backend,
  type BlockId,
  type EvictionQuery,
  type EvictionReply,
  type EvictionTab,
  type EvictionView,
  type MissView,
  type Options,
  type ReplayView,
  type StrategyName,
} from '../backend';
import { clamp, nearest } from '../format';
import { toggled } from '../lists';
import { missMarksOf } from './miss-marks';
import type { Playhead } from './playhead.svelte';
import type { Selection } from './selection.svelte';
import type { LiveViewState } from './view-state';

export const TABS: EvictionTab[] = ['lanes', 'scorecard', 'chart'];

const BASIC_STRATEGIES: StrategyName[] = ['sliding-window', 'keep-recent', 'summarise'];
const USUAL_OPTIONS: Options = {
  keep_turns: 2,
  digest_tokens: null,
  keep_results: 3,
  scale_presets: true,
  pinned_blocks: [],
  pinned_categories: [],
  written_digests: [],
};
const NUDGES_ACROSS = 25;

/** The user's choices for the simulator, and its latest results. */
export class Eviction {
  readonly #viewState: LiveViewState;
  readonly #playhead: Playhead;
  readonly #selection: Selection;
  /** The session's revision that `replay` was made from. */
  revision: number | null = null;

  strategies = $state.raw(BASIC_STRATEGIES);
  options = $state.raw(USUAL_OPTIONS);
  replay = $state.raw<ReplayView | null>(null);
  view = $state.raw<EvictionView | null>(null);
  /** The miss that the user last went to. */
  shownMiss = $state.raw<MissView | null>(null);

  /** Until the user chooses a budget, the backend picks one at which the strategies differ. */
  readonly budget = $derived.by(() =>
    nearest(backend.budgets() ?? [], this.#viewState.budget ?? this.view?.budget ?? 0),
  );
  readonly phrase = $derived.by(() => this.#viewState.find[0] ?? '');
  readonly misses = $derived(
    (this.view?.lanes ?? []).flatMap((lane) => lane.misses).sort((a, b) => a.call - b.call),
  );

  readonly missMarks = $derived(missMarksOf(this.view?.lanes ?? []));

  constructor(viewState: LiveViewState, playhead: Playhead, selection: Selection) {
    this.#viewState = viewState;
    this.#playhead = playhead;
    this.#selection = selection;
  }

  /** The fact to follow is the typed phrase, or else the selected block. */
  get request(): EvictionQuery {
    const { strategies, options } = this;
    const request = { budget: this.#viewState.budget, strategies, options };
    const [phrase, block] = [this.phrase.trim(), this.#selection.block];
    if (phrase) return { ...request, fact: { phrase } };
    return { ...request, fact: block === null ? null : { block } };
  }

  accept({ revision, replay, view }: EvictionReply): void {
    this.revision = revision;
    this.replay = replay ?? this.replay;
    this.view = view;
  }

  resetChoices(): void {
    this.strategies = BASIC_STRATEGIES;
    this.options = USUAL_OPTIONS;
    this.shownMiss = null;
  }

  clearResults(): void {
    this.revision = this.replay = this.view = this.shownMiss = null;
  }

  setBudget(budget: number): void {
    this.#viewState.budget = budget;
  }

  setOptions(options: Partial<Options>): void {
    this.options = { ...this.options, ...options };
  }

  toggleStrategy(name: StrategyName): void {
    this.strategies = toggled(this.strategies, name);
  }

  togglePin(block: BlockId): void {
    this.setOptions({ pinned_blocks: toggled(this.options.pinned_blocks, block) });
  }

  nudge(direction: 1 | -1): void {
    if (!this.replay) return;
    const { smallest_budget: smallest, largest_budget: largest, budget_step: step } = this.replay;
    const stride = Math.ceil((largest - smallest) / NUDGES_ACROSS / step) * step;
    const beyond = backend.budgets()?.filter((each) => direction * (each - this.budget) > 0) ?? [];
    this.setBudget(nearest(beyond, clamp(this.budget + direction * stride, smallest, largest)));
  }

  /** Shows the call that misses, with the block that it needs selected. */
  showMiss(miss: MissView): void {
    this.#viewState.tab = 'lanes';
    this.#playhead.jumpTo(miss.call);
    this.#selection.select(miss.block);
    this.shownMiss = miss;
  }

  /** After the last miss, it goes back to the first. */
  goToNextMiss(misses = this.misses): void {
    const miss = misses.find(({ call }) => call > this.#playhead.index) ?? misses[0];
    if (!miss || !['eviction', 'sequence'].includes(this.#viewState.view)) return;
    this.#playhead.jumpTo(miss.call);
    this.#viewState.place = this.#viewState.anchor = null;
    this.shownMiss = miss;
  }
}
