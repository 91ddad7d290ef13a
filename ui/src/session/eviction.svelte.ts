import {
  backend,
  type BlockId,
  type EvictionQuery,
  type EvictionReply,
  type EvictionTab,
  type EvictionView,
  type Grouping,
  type Lane,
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

export const TABS: Record<Exclude<EvictionTab, 'summary'>, string> = {
  single: 'One strategy',
  lanes: 'Side by side',
  scorecard: 'Scorecard',
  chart: 'Chart',
};

/** One of the profile's groups, known by one of its blocks. */
export interface Group {
  by: Grouping;
  block: BlockId;
  name: string;
}

const BASIC_STRATEGIES: StrategyName[] = ['sliding-window', 'keep-recent', 'summarise'];
const BESIDE_A_RULE: StrategyName[] = ['rule', 'largest-first', 'hindsight', ...BASIC_STRATEGIES];
const USUAL_OPTIONS: Options = {
  keep_turns: 2,
  digest_tokens: null,
  keep_results: 3,
  scale_presets: true,
  pinned_blocks: [],
  pinned_categories: [],
  written_digests: [],
  rule: '',
  without: [],
};
const MOST_FRAMES = 3;
const NUDGES_ACROSS = 25;

/** The user's choices for the simulator, and its latest results. */
export class Eviction {
  readonly #viewState: LiveViewState;
  readonly #playhead: Playhead;
  readonly #selection: Selection;
  /** The session's revision that `replay` was made from. */
  revision: number | null = null;

  /** The first is shown alone, and the first three side by side. */
  readonly strategies = $derived.by(() =>
    this.#viewState.strategies.length > 0 ? [...this.#viewState.strategies] : BASIC_STRATEGIES,
  );
  /** What stands beside the frames. */
  side = $state<'rule' | 'without' | null>(null);
  /** The groups that are left out of every call. The options hold their blocks. */
  leftOut = $state.raw<Group[]>([]);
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
  /** The lanes that have a frame, or else a row, on screen. */
  readonly shown = $derived.by(() => {
    const { tab } = this.#viewState;
    const most = tab === 'single' || tab === 'summary' ? 1 : MOST_FRAMES;
    const laneOf = (name: StrategyName): Lane[] =>
      this.view?.lanes.filter((lane) => lane.strategy.name === name) ?? [];
    return this.strategies.slice(0, most).flatMap(laneOf);
  });
  readonly misses = $derived(
    this.shown.flatMap((lane) => lane.misses).sort((a, b) => a.call - b.call),
  );

  readonly missMarks = $derived(missMarksOf(this.shown));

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
    this.options = USUAL_OPTIONS;
    this.leftOut = [];
    this.shownMiss = this.side = null;
  }

  clearResults(): void {
    this.revision = this.replay = this.view = this.shownMiss = this.side = null;
    // The groups' names are masked as they were when they were chosen.
    this.leftOut = [];
    this.setOptions({ without: [] });
  }

  setBudget(budget: number): void {
    this.#viewState.budget = budget;
  }

  setOptions(options: Partial<Options>): void {
    this.options = { ...this.options, ...options };
  }

  toggleStrategy(name: StrategyName): void {
    this.#viewState.strategies = toggled(this.strategies, name);
  }

  /** Puts a strategy in the place of another. If it is shown already, the two swap. */
  replaceStrategy(old: StrategyName, name: StrategyName): void {
    const swapped = (each: StrategyName): StrategyName =>
      each === old ? name : each === name ? old : each;
    this.#viewState.strategies = this.strategies.map(swapped);
  }

  openSide(side: 'rule' | 'without' | null): void {
    this.#selection.select(null);
    this.side = side;
    if (side) this.#viewState.tab = 'single';
    if (side === 'rule') this.#viewState.strategies = BESIDE_A_RULE;
  }

  toggleLeftOut(group: Group): void {
    const others = this.leftOut.filter(({ by, name }) => by !== group.by || name !== group.name);
    this.leftOut = others.length < this.leftOut.length ? others : [...others, group];
    if (this.leftOut.length === 0) this.setOptions({ without: [] });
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
  showMiss(miss: MissView, strategy: StrategyName): void {
    this.#viewState.tab = 'single';
    this.replaceStrategy(this.strategies[0] ?? strategy, strategy);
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
