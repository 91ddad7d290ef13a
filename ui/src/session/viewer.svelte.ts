import { ask, type Panel, type TalkPart, type Update, type ViewState } from '../backend';
import { clamp } from '../format';
import type { Frame } from '../layout';
import { Camera } from './camera.svelte';
import { Eviction } from './eviction.svelte';
import { LessonPlayer } from './lesson-player.svelte';
import { Playhead } from './playhead.svelte';
import { Selection } from './selection.svelte';
import { Session } from './session.svelte';
import {
  DEFAULT_LOCAL_STATE,
  DEFAULT_VIEW_STATE,
  isSamePlace,
  normalised,
  openView,
  viewStateOf,
  type LiveViewState,
} from './view-state';

/** What a view or panel can ask for. */
interface Parts {
  session: Session;
  viewState: LiveViewState;
  playhead: Playhead;
  selection: Selection;
  camera: Camera;
  eviction: Eviction;
  lesson: LessonPlayer;
  frame: Frame;
}

/** The props of a component that needs these parts. */
export type Needs<Part extends keyof Parts> = Pick<Parts, Part>;

/** Null closes the panel. The phrases that were looked for go with theirs. */
export function openPanel(
  { viewState, selection }: Needs<'viewState' | 'selection'>,
  panel: Panel | null,
): void {
  openView(viewState, 'sequence');
  if (viewState.panel === 'find' && panel !== 'find') viewState.find = [];
  viewState.panel = panel;
  selection.isUnlogged = false;
}

/** An open session with its `ViewState`, and the parts that read and change that state. */
export class Viewer {
  readonly viewState: LiveViewState = $state({ ...DEFAULT_VIEW_STATE, ...DEFAULT_LOCAL_STATE });
  readonly session: Session;
  readonly playhead: Playhead;
  readonly selection: Selection;
  readonly camera: Camera;
  readonly eviction: Eviction;
  readonly lesson = new LessonPlayer(this);

  #lastShown = $state.raw<ViewState | null>(null);
  /** The state to show once the backend has switched to another of the lesson's sessions. */
  #awaited = $state.raw<ViewState | null>(null);
  readonly isSwitching = $derived(this.#awaited !== null);

  /** A highlight applies only at the call and view that it came with. */
  readonly #isHighlighting = $derived(
    !this.isSwitching && this.#lastShown !== null && isSamePlace(this.#lastShown, this.viewState),
  );
  readonly #highlighted = $derived(this.#isHighlighting ? this.viewState.highlight : []);

  constructor(first: Update) {
    this.session = new Session(first);
    this.playhead = new Playhead(this.session, this.viewState);
    this.selection = new Selection(this.session, this.viewState, () => this.#highlighted);
    this.camera = new Camera(this.session, this.viewState, this.playhead, this.selection);
    this.eviction = new Eviction(this.viewState, this.playhead, this.selection);
    const own = (this.viewState.session = this.session.idInLesson);
    // A further session that was opened by its own ref starts at the first step about it.
    this.lesson.goToFirst(({ session }) => own === null || session === own);
  }

  /** A plain copy of what is on screen. */
  snapshot(): ViewState {
    return normalised($state.snapshot({ ...this.viewState, highlight: this.#highlighted }));
  }

  /** Sets the whole picture, so that a step looks the same from whichever side it is reached. */
  show(state: ViewState, isAnimated: boolean): void {
    if (this.isSwitching || (this.session.isLesson && state.session !== this.viewState.session)) {
      if (!this.isSwitching) this.switchTo(state.session);
      this.#awaited = state;
      return;
    }
    const { call, beat, select, ...rest } = viewStateOf(state);
    this.selection.select(select);
    Object.assign(this.viewState, DEFAULT_LOCAL_STATE, rest);
    // A step of another view names no tab, and eviction then starts with one strategy.
    if (state.view !== 'eviction') this.viewState.tab = DEFAULT_VIEW_STATE.tab;
    this.#lastShown = state;
    this.eviction.resetChoices();
    if (isAnimated) this.playhead.stepTo(call - 1, beat);
    else this.playhead.jumpTo(call - 1, beat);
    this.viewState.isFramedByStep = this.session.isLesson;
  }

  /** Returns to a copy of an earlier state. Unlike `show`, it keeps the eviction view's choices. */
  restore(state: LiveViewState): void {
    if (state.session !== this.viewState.session) return this.show(state, false);
    this.selection.select(null);
    Object.assign(this.viewState, state);
    this.playhead.jumpTo(state.call - 1, state.beat);
  }

  /** Asks for another of the lesson's sessions, which arrives as an update. */
  switchTo(session: string | null): void {
    ask('turn_to', { thread: session }).catch(() => (this.#awaited = null));
  }

  apply(update: Update): void {
    const { session, playhead, selection } = this;
    const shown = playhead.index;
    const known = session.blocks.length;
    const { from, items } = update.session.blocks;
    const hasSwitched = update.thread !== session.latest.thread;
    // An unsent block's id is provisional, and a shorter list is another file's.
    const isRenumbered = (this.viewState.select ?? -1) >= known && items.length > 0;
    if (hasSwitched || isRenumbered || from + items.length < known) selection.select(null);
    if (hasSwitched || update.privacy !== session.privacy) this.eviction.clearResults();
    if (hasSwitched) playhead.stop();
    session.apply(update);
    playhead.catchUp(shown);
    this.viewState.session = session.idInLesson;

    const awaited = this.#awaited;
    if (!hasSwitched || !awaited) return;
    this.#awaited = null;
    this.show(awaited, false);
  }

  /** The first and the last position in a range of steps or calls. A position is a lesson's slide, or else a call. */
  boundsOf({ first, last }: Pick<TalkPart, 'first' | 'last'>): [number, number] {
    const { slides } = this.lesson;
    const [from, to] = [first ?? 1, last ?? Infinity];
    if (slides.length === 0) return [from - 1, Math.min(to - 1, this.playhead.last)];
    return [
      slides.findIndex(({ number }) => number >= from),
      slides.findLastIndex(({ number }) => number <= to),
    ];
  }

  stateAt(position: number): ViewState {
    const ofCall = { ...DEFAULT_VIEW_STATE, session: this.viewState.session, call: position + 1 };
    return this.lesson.slides[position]?.state ?? ofCall;
  }

  /** Shows a position without an animation. */
  goTo(position: number): void {
    if (this.lesson.slide) this.lesson.goTo(position, false);
    else this.show(this.stateAt(position), false);
  }

  /** One press of the clicker: a lesson's slide, or else a call. */
  advance(direction: 1 | -1): void {
    if (this.lesson.slide) this.lesson.goTo(this.lesson.position + direction);
    else this.playhead.stepBy(direction);
  }

  /** Selects the next or previous block of the call on screen, its reply included. */
  moveSelection(direction: 1 | -1): void {
    const { frame, index, last } = this.playhead;
    const unsent = index === last ? this.session.unsent : [];
    const blocks = [...(frame?.sequence ?? []), ...(frame?.call.reply ?? []), ...unsent];
    const at = blocks.indexOf(this.selection.block ?? -1);
    const first = direction > 0 ? 0 : (frame?.sequence ?? blocks).length - 1;
    this.selection.select(blocks[at < 0 ? first : clamp(at + direction, 0, blocks.length - 1)]);
  }

  /** Has the backend count the call on screen first, once that is drawn. */
  countVisibleCallFirst(): void {
    if (!this.session.isCounting) return;
    const call = this.playhead.index;
    requestAnimationFrame(() => setTimeout(() => ask('look_at', { call }).catch(() => undefined)));
  }
}
