import {
  backend,
  type EvictionView,
  type Options,
  type ReplayView,
  type StrategyName,
} from '../backend';
import { clamp } from '../format';

const NUDGES_ACROSS = 25;

/** The budget, and the backend's latest simulation. One request is under way at a time. */
export class Eviction {
  /** Null until the user moves it: the backend then picks one at which the strategies differ. */
  #wanted = $state<number | null>(null);
  #revision: number | null = null;
  #isAsking = false;
  #mustAskAgain = false;

  options = $state.raw<Options>({ keep_turns: 2, digest_tokens: null });
  replay = $state.raw<ReplayView | null>(null);
  view = $state.raw<EvictionView | null>(null);
  /** The strategy whose digest is open for reading. */
  openDigest = $state<StrategyName | null>(null);

  readonly budget = $derived(this.#wanted ?? this.view?.budget ?? 0);

  setBudget(budget: number): void {
    this.#wanted = budget;
    void this.refresh();
  }

  setOptions(options: Partial<Options>): void {
    this.options = { ...this.options, ...options };
    void this.refresh();
  }

  nudge(direction: 1 | -1): void {
    if (!this.replay) return;
    const { smallest_budget: smallest, largest_budget: largest, budget_step: step } = this.replay;
    const stride = Math.ceil((largest - smallest) / NUDGES_ACROSS / step) * step;
    this.setBudget(clamp(this.budget + direction * stride, smallest, largest));
  }

  /** Simulates again. Budgets that the slider passes while an answer is awaited are never asked for. */
  async refresh(): Promise<void> {
    this.#mustAskAgain = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#mustAskAgain) {
      this.#mustAskAgain = false;
      const reply = await backend
        .simulate(this.#wanted, this.options, this.#revision)
        .catch(() => null);
      if (!reply) continue;
      this.#revision = reply.revision;
      this.replay = reply.replay ?? this.replay;
      this.view = reply.view;
    }
    this.#isAsking = false;
  }
}
