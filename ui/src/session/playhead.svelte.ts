import { appearance } from '../appearance/appearance.svelte';
import type { ViewState } from '../backend';
import { clamp } from '../format';
import {
  blendSegments,
  duration,
  frameAt,
  phasesAt,
  removes,
  segmentsOf,
  type Frame,
  type Motion,
  type Segment,
} from '../layout';
import type { Session } from './session.svelte';

const SPEEDS = [0.5, 1, 2, 4, 8];
const PAUSE_BETWEEN_CALLS = 700;
/** Backward steps play this many times as fast. */
const BACKWARD_SPEED_UP = 1.6;

/** Which call is on screen, and the step that leads to it. */
export class Playhead {
  readonly #session: Session;
  readonly #viewState: ViewState;
  /** The call that the current step started from. */
  #origin = $state<number | null>(null);
  #elapsed = $state(0);
  #animation = 0;
  #nextPlay = 0;

  playing = $state(false);
  speed = $state(1);
  /** Whether the pointer holds the timeline. Work that is not visible waits until it lets go. */
  scrubbing = $state(false);
  /** Whether new calls move the playhead. */
  following = $state(false);

  readonly last = $derived.by(() => Math.max(0, this.#session.calls.length - 1));
  readonly index = $derived.by(() => Math.min(this.#viewState.call - 1, this.last));
  readonly frame = $derived.by(() => frameAt(this.#session.calls, this.index));

  readonly motion: Motion | null = $derived.by(() => {
    if (!this.frame) return null;
    const origin =
      (this.#origin !== null && frameAt(this.#session.calls, this.#origin)) || this.frame;
    const isForward = origin.index <= this.index;
    return isForward
      ? { earlier: origin, later: this.frame }
      : { earlier: this.frame, later: origin };
  });

  readonly hasRemoval = $derived(this.motion !== null && removes(this.motion));
  readonly progress = $derived.by(() => {
    if (this.#origin === null) return 1;
    return this.#origin <= this.index ? this.#elapsed : 1 - this.#elapsed;
  });
  readonly phases = $derived(phasesAt(this.progress, this.hasRemoval));
  /** The call whose numbers are on screen. They change together, while the gauge rises. */
  readonly counted = $derived(this.phases.rise < 0.5 ? this.motion?.earlier : this.motion?.later);
  readonly moving = $derived(this.#origin !== null);

  readonly #later = $derived(this.#segmentsOf(this.motion?.later));
  readonly #earlier = $derived(this.moving ? this.#segmentsOf(this.motion?.earlier) : this.#later);
  /** The step at true scale. The gauge and the map share it, since a call may have thousands of blocks. */
  readonly blend = $derived(blendSegments(this.#earlier, this.#later));

  constructor(session: Session, viewState: ViewState) {
    this.#session = session;
    this.#viewState = viewState;
    if (session.latest.live && !session.isLesson) this.jumpTo(this.last);
  }

  /** Goes to a call with an animation. A step that is under way is cut short. */
  stepTo(index: number): void {
    this.playing = false;
    this.#animateTo(index);
  }

  stepBy(direction: 1 | -1): void {
    this.stepTo(this.index + direction);
  }

  jumpTo(index: number): void {
    this.stop();
    this.#moveTo(index);
  }

  stepByPrompt(direction: 1 | -1): void {
    const calls = this.#session.calls;
    const opensPrompt = (index: number): boolean =>
      calls[index]?.prompt !== calls[index - 1]?.prompt;
    let index = this.index + direction;
    while (index > 0 && index < this.last && !opensPrompt(index)) index += direction;
    this.stepTo(index);
  }

  togglePlay(): void {
    clearTimeout(this.#nextPlay);
    if (this.playing) {
      this.playing = false;
    } else if (this.index === this.last) {
      this.jumpTo(0);
      this.playing = true;
      this.#playOn();
    } else {
      this.playing = true;
      this.#animateTo(this.index + 1);
    }
  }

  changeSpeed(direction: 1 | -1, wrap = false): void {
    const position = SPEEDS.indexOf(this.speed) + direction;
    this.speed = SPEEDS[wrap ? position % SPEEDS.length : position] ?? this.speed;
  }

  /** To be called after each update of the session, with the index that was on screen before it. */
  catchUp(shown: number): void {
    this.#viewState.call = Math.min(shown, this.last) + 1;
    if (this.following && this.index < this.last) this.#animateTo(this.last);
  }

  stop(): void {
    this.playing = false;
    this.#settle();
  }

  /** The segments of the call at either end of the step. */
  segmentsOf(frame: Frame): Segment[] {
    return frame === this.motion?.later ? this.#later : this.#earlier;
  }

  #segmentsOf(frame: Frame | undefined): Segment[] {
    return frame ? segmentsOf(frame, this.#session.block) : [];
  }

  #moveTo(index: number): void {
    this.#viewState.call = clamp(index, 0, this.last) + 1;
    this.following = this.#session.latest.live && this.index === this.last;
  }

  #settle(): void {
    cancelAnimationFrame(this.#animation);
    clearTimeout(this.#nextPlay);
    this.#origin = null;
  }

  #animateTo(index: number): void {
    const origin = this.index;
    this.#settle();
    this.#moveTo(index);
    if (this.index === origin || appearance.isStill) {
      return this.#playOn();
    }
    this.#origin = origin;
    this.#elapsed = 0;
    const speedUp = this.index < origin ? BACKWARD_SPEED_UP : 1;
    let before = performance.now();
    const tick = (): void => {
      const now = performance.now();
      this.#elapsed += ((now - before) * this.speed * speedUp) / duration(this.hasRemoval);
      before = now;
      if (this.#elapsed < 1) {
        this.#animation = requestAnimationFrame(tick);
      } else {
        this.#settle();
        this.#playOn();
      }
    };
    this.#animation = requestAnimationFrame(tick);
  }

  #playOn(): void {
    this.playing &&= this.index < this.last;
    if (!this.playing) return;
    this.#nextPlay = window.setTimeout(() => {
      if (this.playing) this.#animateTo(this.index + 1);
    }, PAUSE_BETWEEN_CALLS / this.speed);
  }
}
