import {
  backend,
  type BlockId,
  type EvictionQuery,
  type EvictionView,
  type Options,
  type ReplayView,
  type Step,
  type StrategyName,
} from '../backend';
import { clamp, nearest } from '../format';
import { marksOf } from './miss-marks';

export const TABS = ['lanes', 'scorecard', 'chart', 'compactions'] as const;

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
/** How long an answer is awaited before a newer request cancels it. Without this, dragging would cancel them all. */
const PATIENCE_MILLISECONDS = 50;

export function toggled<T>(list: readonly T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}

/** What the user has asked of the simulator, and the backend's latest answer. */
export class Eviction {
  #revision: number | null = null;
  #requests = 0;
  #answered = 0;
  #underWay: Promise<unknown> = Promise.resolve();

  /** Null until the user moves it: the backend then picks one at which the strategies differ. */
  wantedBudget = $state<number | null>(null);
  strategies = $state.raw(BASIC_STRATEGIES);
  options = $state.raw(USUAL_OPTIONS);
  phrase = $state('');
  tab = $state<(typeof TABS)[number]>('lanes');
  /** The strategy whose digest is open for reading. */
  openDigest = $state<StrategyName | null>(null);

  replay = $state.raw<ReplayView | null>(null);
  view = $state.raw<EvictionView | null>(null);

  readonly budget = $derived(
    nearest(backend.budgets() ?? [], this.wantedBudget ?? this.view?.budget ?? 0),
  );
  readonly misses = $derived(
    (this.view?.lanes ?? [])
      .flatMap((lane) => lane.simulation.misses)
      .sort((a, b) => a.call - b.call),
  );

  /** Each call that misses something, with the first call at which any of that went. */
  readonly missMarks = $derived(marksOf(this.view?.lanes ?? []));

  show({ budget, tab, find, view }: Step): void {
    this.wantedBudget = budget;
    this.tab = tab;
    this.phrase = (view === 'eviction' && find[0]) || '';
    this.strategies = BASIC_STRATEGIES;
    this.options = USUAL_OPTIONS;
  }

  /** Drops the answers so far, and those under way: they are of another thread, or not masked. */
  forget(): void {
    this.#answered = ++this.#requests;
    this.#revision = this.replay = this.view = null;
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

  nextTab(): void {
    this.tab = TABS[TABS.indexOf(this.tab) + 1] ?? 'lanes';
  }

  nudge(direction: 1 | -1): void {
    if (!this.replay) return;
    const { smallest_budget: smallest, largest_budget: largest, budget_step: step } = this.replay;
    const stride = Math.ceil((largest - smallest) / NUDGES_ACROSS / step) * step;
    const beyond = backend.budgets()?.filter((each) => direction * (each - this.budget) > 0) ?? [];
    this.wantedBudget = nearest(beyond, clamp(this.budget + direction * stride, smallest, largest));
  }

  /** The fact to follow is the typed phrase, or else the selected block. */
  query(selected: BlockId | null): EvictionQuery {
    const { wantedBudget: budget, strategies, options } = this;
    const phrase = this.phrase.trim();
    const block = selected === null ? null : { block: selected };
    return { budget, strategies, options, fact: phrase ? { phrase } : block };
  }

  async ask(query: EvictionQuery): Promise<void> {
    const request = ++this.#requests;
    await this.#underWay;
    if (request < this.#requests) return;

    const asking = backend.simulate(query, this.#revision).catch(() => null);
    this.#underWay = Promise.race([
      asking,
      new Promise((done) => setTimeout(done, PATIENCE_MILLISECONDS)),
    ]);
    const reply = await asking;
    if (!reply || request < this.#answered) return;
    this.#answered = request;
    this.#revision = reply.revision;
    this.replay = reply.replay ?? this.replay;
    this.view = reply.view;
  }
}
