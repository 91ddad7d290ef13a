import { backend } from '../backend';
import { clamp } from '../format';
import { beatsOf } from './beats';
import type { Stage } from './stage.svelte';

/** The walk through a lesson's steps. */
export class Tour {
  readonly #stage: Stage;
  #wanted = $state(0);
  /** Whether the step waits for the backend to turn to its session. */
  #isTurning = $state(false);

  readonly beats = $derived.by(() => beatsOf(this.#stage.session.latest.steps ?? []));
  readonly position = $derived(Math.min(this.#wanted, this.beats.length - 1));
  readonly beat = $derived(this.beats[this.position]);
  /** The beat, unless the user has left its picture for another call or view. */
  readonly current = $derived.by(() => {
    const { session, playhead, view } = this.#stage;
    const picture = this.beat?.picture;
    const isOnScreen =
      picture?.session === session.latest.thread &&
      picture.call === playhead.index + 1 &&
      picture.view === view;
    return isOnScreen || this.#isTurning ? this.beat : undefined;
  });

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  get isTurning(): boolean {
    return this.#isTurning;
  }

  goTo(position: number): void {
    this.#wanted = clamp(position, 0, this.beats.length - 1);
    this.#show(true);
  }

  /** A further session that was opened by its own ref starts at the first step about it, if any. */
  begin(): void {
    const thread = this.#stage.session.latest.thread;
    const first = this.beats.findIndex(
      ({ picture }) => thread === null || picture.session === thread,
    );
    if (first < 0) return;
    this.#wanted = first;
    this.#show(false);
  }

  /** To be called when the backend has turned to another session. */
  arrive(): void {
    if (!this.#isTurning) return;
    this.#isTurning = false;
    this.#show(false);
  }

  #show(isAnimated: boolean): void {
    const picture = this.beat?.picture;
    // During a turn, the arrival shows whichever step is wanted by then.
    if (!picture || this.#isTurning) return;
    if (picture.session === this.#stage.session.latest.thread)
      return this.#stage.show(picture, isAnimated);
    this.#isTurning = true;
    backend.turnTo(picture.session).catch(() => (this.#isTurning = false));
  }
}
