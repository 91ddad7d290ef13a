import { appearance } from '../appearance/appearance.svelte';
import type { Beat } from '../backend';
import { clamp } from '../format';
import {
  animateScene,
  beatAt,
  BEATS,
  beatsOf,
  blendSegments,
  duration,
  EMPTY_SCENE,
  frameAt,
  mix,
  phasesAt,
  progressAt,
  removes,
  sceneOf,
  segmentsOf,
  type Frame,
  type Motion,
  type Scene,
  type Segment,
  type Stop,
} from '../layout';
import type { Session } from './session.svelte';
import type { LiveViewState } from './view-state';

const SPEEDS = [0.5, 1, 2, 4, 8];
const PAUSE_BETWEEN_CALLS = 700;
/** Backward steps play this many times as fast. */
const BACKWARD_SPEED_UP = 1.6;

/** A step that is under way. */
interface Step {
  /** The call at the step's other end. */
  other: number;
  from: Stop;
  to: Stop;
}

/** Which call is on screen, and the step that leads to it. */
export class Playhead {
  readonly #session: Session;
  readonly #viewState: LiveViewState;
  #step = $state.raw<Step | null>(null);
  #elapsed = $state(0);
  #animation = 0;
  #nextPlay = 0;
  #lastScene = EMPTY_SCENE;
  /** Whether following plays every new call, and does not skip to the last. */
  #followsEach = false;

  playing = $state(false);
  speed = $state(1);
  /** Whether the pointer holds the timeline. Work that is not visible waits until it lets go. */
  scrubbing = $state(false);
  /** Whether new calls move the playhead. */
  following = $state(false);

  readonly last = $derived.by(() => Math.max(0, this.#session.calls.length - 1));
  readonly index = $derived.by(() => Math.min(this.#viewState.call - 1, this.last));
  readonly frame = $derived.by(() => frameAt(this.#session.calls, this.index));

  /** Where the step into this call has stopped, if it stopped before its end. */
  readonly beat = $derived.by(() =>
    this.#viewState.view === 'sequence' ? this.#viewState.beat : null,
  );
  readonly moving = $derived(this.#step !== null);
  /** Whether the picture is between two calls, moving or not. */
  readonly isBetween = $derived(this.moving || this.beat !== null);

  readonly motion: Motion | null = $derived.by(() => {
    if (!this.frame) return null;
    const index = this.#step?.other ?? (this.beat ? this.index - 1 : -1);
    const other = frameAt(this.#session.calls, index) ?? this.frame;
    return other.index <= this.index
      ? { earlier: other, later: this.frame }
      : { earlier: this.frame, later: other };
  });

  readonly hasRemoval = $derived(this.motion !== null && removes(this.motion));
  readonly progress = $derived.by(() => {
    const at = (stop: Stop): number => progressAt(stop, this.hasRemoval);
    if (!this.#step) return at(this.beat);
    return mix(at(this.#step.from), at(this.#step.to), this.#elapsed);
  });
  readonly phases = $derived(phasesAt(this.progress, this.hasRemoval));
  readonly beats = $derived(this.motion ? beatsOf(this.motion) : []);
  readonly currentBeat = $derived(beatAt(this.progress, this.beats));
  /** The call whose numbers are on screen. They change together, while new blocks arrive. */
  readonly counted = $derived(this.phases.arrive < 0.5 ? this.motion?.earlier : this.motion?.later);

  readonly #later = $derived(this.#segmentsOf(this.motion?.later));
  readonly #earlier = $derived(
    this.isBetween ? this.#segmentsOf(this.motion?.earlier) : this.#later,
  );
  /** The step at true scale, for the gauge. */
  readonly blend = $derived(blendSegments(this.#earlier, this.#later));

  readonly #laterScene = $derived(this.#sceneOf(this.motion?.later));
  readonly #earlierScene = $derived.by(() =>
    this.motion?.earlier === this.motion?.later ? EMPTY_SCENE : this.#sceneOf(this.motion?.earlier),
  );
  readonly #sceneAt = $derived(animateScene(this.#earlierScene, this.#laterScene));
  /** What the picture holds at this moment. */
  readonly scene = $derived(this.isBetween ? this.#sceneAt(this.phases) : this.#laterScene);
  /** The last moment at which the step could have stopped. */
  readonly #lastStop = $derived.by(() => {
    const stops = [0, ...BEATS.map((beat) => progressAt(beat, this.hasRemoval)), 1];
    return stops.findLast((stop) => stop <= this.progress) ?? 0;
  });
  /** The scene at that moment, for what must keep still to be read. */
  readonly stillScene = $derived(
    this.moving ? this.#sceneAt(phasesAt(this.#lastStop, this.hasRemoval)) : this.scene,
  );
  /** The scenes at both ends of the step, or the one at rest. */
  readonly scenes = $derived(
    this.isBetween ? [this.#laterScene, this.#earlierScene] : [this.#laterScene],
  );

  constructor(session: Session, viewState: LiveViewState) {
    this.#session = session;
    this.#viewState = viewState;
    if (session.latest.live && !session.isLesson) this.jumpTo(this.last);
  }

  /** Goes to a call with an animation. A step that is under way is cut short. */
  stepTo(index: number, beat: Beat | null = null): void {
    this.playing = false;
    this.#animateTo(index, beat);
  }

  stepBy(direction: 1 | -1): void {
    this.stepTo(this.index + direction);
  }

  jumpTo(index: number, beat: Beat | null = null): void {
    this.stop();
    this.#moveTo(index, beat);
  }

  /** Stops the step from `origin` to the call on screen at a share of its time. Gives its milliseconds, or 0 if there is no step. */
  holdStepFrom(origin: number, from: Beat | null, elapsed: number): number {
    this.stop();
    if (this.index === origin && this.beat === from) return 0;
    const milliseconds = this.#beginStep(origin, from);
    this.#elapsed = elapsed;
    return milliseconds;
  }

  stepByBeat(direction: 1 | -1): void {
    const stopsInto = (index: number): { index: number; beat: Beat | null }[] => {
      const [earlier, later] = [index - 1, index].map((at) => frameAt(this.#session.calls, at));
      const beats = later ? [...beatsOf({ earlier: earlier ?? later, later }), null] : [];
      return beats.map((beat) => ({ index, beat }));
    };
    const stops = [this.index - 1, this.index, this.index + 1].flatMap(stopsInto);
    const at = stops.findIndex(({ index, beat }) => index === this.index && beat === this.beat);
    const next = at < 0 ? { index: this.index, beat: null } : stops[at + direction];
    if (next) this.stepTo(next.index, next.beat);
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
    if (!this.following || this.index === this.last) return;
    if (!this.#followsEach) return this.#animateTo(this.last);
    const isAtRest = !this.playing && !this.moving;
    this.playing = true;
    if (isAtRest) this.#playOn();
  }

  /** Plays every call from the first, and then each new one. */
  followFromStart(): void {
    this.#followsEach = true;
    this.jumpTo(0);
    this.playing = true;
    this.#playOn();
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

  #sceneOf(frame: Frame | undefined): Scene {
    if (!frame) return EMPTY_SCENE;
    const unsent = frame.index === this.last ? this.#session.unsent : [];
    const sent = this.segmentsOf(frame);
    this.#lastScene = sceneOf(frame, sent, unsent, this.#session.block, this.#lastScene);
    return this.#lastScene;
  }

  #moveTo(index: number, beat: Beat | null): void {
    const state = this.#viewState;
    const call = clamp(index, 0, this.last) + 1;
    if (state.isFramedByStep && call !== state.call)
      Object.assign(state, { span: null, place: null, isFramedByStep: false });
    Object.assign(state, { call, beat });
    this.following = this.#session.latest.live && this.index === this.last && beat === null;
  }

  #settle(): void {
    cancelAnimationFrame(this.#animation);
    clearTimeout(this.#nextPlay);
    this.#step = null;
  }

  #animateTo(index: number, beat: Beat | null = null): void {
    const [origin, from] = [this.index, this.beat];
    this.#settle();
    this.#moveTo(index, beat);
    if ((this.index === origin && this.beat === from) || appearance.isStill) {
      return this.#playOn();
    }
    const milliseconds = this.#beginStep(origin, from);
    let before = performance.now();
    const tick = (): void => {
      const now = performance.now();
      this.#elapsed += ((now - before) * this.speed) / milliseconds;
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

  /** Starts the step from `origin` to the call on screen. Gives its milliseconds. */
  #beginStep(origin: number, from: Beat | null): number {
    const isSameStep = this.index === origin;
    const step: Step =
      this.index < origin
        ? { other: origin, from, to: 'start' }
        : {
            other: isSameStep || this.beat ? this.index - 1 : origin,
            from: isSameStep ? from : 'start',
            to: this.beat,
          };
    this.#step = step;
    this.#elapsed = 0;
    const share = progressAt(step.to, this.hasRemoval) - progressAt(step.from, this.hasRemoval);
    const speedUp = share < 0 ? BACKWARD_SPEED_UP : 1;
    return Math.max(1, (Math.abs(share) * duration(this.hasRemoval)) / speedUp);
  }

  #playOn(): void {
    this.playing &&= this.index < this.last;
    if (!this.playing) return;
    this.#nextPlay = window.setTimeout(() => {
      if (this.playing) this.#animateTo(this.index + 1);
    }, PAUSE_BETWEEN_CALLS / this.speed);
  }
}
