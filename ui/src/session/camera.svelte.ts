import type { Place, Zoom } from '../backend';
import { clamp } from '../format';
import { pieceAt, pieceOf, sumOfTokens, type Piece } from '../layout';
import type { Playhead } from './playhead.svelte';
import type { Selection } from './selection.svelte';
import type { Session } from './session.svelte';
import type { LiveViewState, Point } from './view-state';

/** How much one press of a key or button zooms. */
export const ZOOM_STEP = 3;
/** From the farthest to the closest. */
const DEPTHS: Zoom[] = ['whole', 'text', 'tokens'];
/** How far a gesture must push, as the logarithm of its factor, to reach the next of those. */
const PUSH_TO_NEXT = 0.7;
/** A smaller push the other way is a shaking finger. */
const TREMOR = 0.1;
const SMALLEST_WINDOW = 1000;
const ROUND_STEPS = [1, 1.2, 1.5, 2, 3, 4, 6, 8, 10];

/** How the zoom that is on screen maps points to tokens. */
export interface Locator {
  tokenAt(point: Point): number;
  /** Null if the token is out of view. */
  pointOf(token: number): Point | null;
  /** Moves on by a share of the view's height. */
  scrollBy(share: number): void;
}

/** Which part of the picture is in view, and how close. */
export class Camera {
  readonly #session: Session;
  readonly #viewState: LiveViewState;
  readonly #playhead: Playhead;
  readonly #selection: Selection;
  #pushed = 0;

  locator: Locator | null = null;
  /** How many tokens fill the picture when their text has nearly reached reading size. */
  readableSpan = $state(1);
  /** The first and last tokens in view. */
  inView = $state.raw<[number, number]>([0, 0]);
  isMoving = $state(false);

  /** The most that any call reaches, with its reply. */
  readonly extent = $derived.by(() => {
    const { calls, peak, block, unsent } = this.#session;
    const last = calls.at(-1);
    const beyond = [...(last?.reply ?? []), ...unsent].map(block);
    return peak + sumOfTokens(beyond) + (last?.label_tokens ?? 0) * beyond.length;
  });
  /** The tokens of the whole picture. It is the same for every call, so that growth is seen. */
  readonly capacity = $derived.by(() => {
    const { calls, peak } = this.#session;
    const window = calls.reduce((most, { limit }) => Math.max(most, limit?.window ?? 0), 0);
    return window > 0 && window >= peak ? window : roundedUp(this.extent);
  });
  readonly closest = $derived(Math.min(this.readableSpan, this.capacity));
  /** The logarithm of the zoom from the whole to the closest that the grid goes. */
  readonly range = $derived(Math.log(this.capacity / this.closest));
  /** The tokens that Whole has in view. */
  readonly span = $derived.by(() =>
    clamp(this.#viewState.span ?? Infinity, this.closest, this.capacity),
  );
  readonly isAtWhole = $derived.by(
    () => this.#viewState.zoom === 'whole' && this.span === this.capacity,
  );

  /** The token that the view is about, and how far down the view it belongs without an anchor. */
  readonly focus = $derived.by(() => {
    const { scene } = this.#playhead;
    const { place } = this.#viewState;
    if (place?.block === null) return { token: place.token, y: 0.4 };
    const placed = place && pieceOf(scene, place.block);
    if (placed) {
      const token = placed.start + Math.min(place.token, placed.tokens);
      return { token, y: place.token > 0 ? 0.4 : 0.15 };
    }
    const marked = this.#selection.marked.map((id) => pieceOf(scene, id)).find(Boolean);
    if (!marked) return this.#usualFocus();
    const [hit] = this.hitsIn(marked);
    return hit ? { token: hit[0], y: 0.35 } : { token: marked.start, y: 0.15 };
  });

  constructor(
    session: Session,
    viewState: LiveViewState,
    playhead: Playhead,
    selection: Selection,
  ) {
    this.#session = session;
    this.#viewState = viewState;
    this.#playhead = playhead;
    this.#selection = selection;
  }

  /** Where the search hits lie in a piece, in tokens. Its text is spread evenly over them. */
  hitsIn({ block, start, size }: Piece): [number, number][] {
    const length = this.#session.texts.get(block)?.length;
    const ranges = block === undefined ? undefined : this.#selection.hits.get(block);
    if (!length || !ranges) return [];
    const tokenAt = (offset: number): number => start + (offset / length) * size;
    return ranges.map(([from, to]) => [tokenAt(from), tokenAt(to)]);
  }

  /** Zooms about the point, or else about the selection or the place. */
  zoomBy(factor: number, point?: Point): void {
    const state = this.#viewState;
    if (state.zoom === 'blocks') return this.zoomTo('whole');
    this.#aim(point);
    if (state.zoom === 'whole' && (factor < 1 || this.span > this.closest)) {
      this.#pushed = 0;
      return this.#setSpan(this.span / factor);
    }
    const push = Math.log(factor);
    const turnsBack = push * this.#pushed < 0 && Math.abs(push) > TREMOR;
    this.#pushed = turnsBack ? push : this.#pushed + push;
    if (Math.abs(this.#pushed) < PUSH_TO_NEXT) return;
    this.#pushed = 0;
    state.zoom = DEPTHS[DEPTHS.indexOf(state.zoom) + Math.sign(push)] ?? state.zoom;
    if (state.zoom === 'whole') this.#setSpan(this.closest);
  }

  zoomTo(zoom: Zoom, point?: Point): void {
    this.#aim(point);
    this.#viewState.zoom = zoom;
    this.#viewState.span = null;
  }

  /** The next closer zoom. After the closest comes the whole again. */
  zoomOn(point?: Point): void {
    this.zoomTo(DEPTHS[DEPTHS.indexOf(this.#viewState.zoom) + 1] ?? 'whole', point);
  }

  /** Shows the part of the window that the session uses, or else all of it again. */
  toggleFit(): void {
    const fits = this.isAtWhole;
    this.#viewState.zoom = 'whole';
    this.#setSpan(fits ? roundedUp(this.extent) : Infinity);
    if (fits) this.moveTo(0);
  }

  /** Zooms until these tokens take about half of the view. */
  frame(from: number, to: number): void {
    this.#setSpan(Math.min(2 * (to - from), this.span / ZOOM_STEP));
    this.moveTo((from + to) / 2);
  }

  /** Keeps this token at the anchor from now on. */
  moveTo(token: number, anchor: Point | null = null): void {
    this.#viewState.place = this.#placeOf(Math.max(0, token));
    this.#viewState.anchor = anchor;
    this.#viewState.isFramedByStep = false;
  }

  /** Keeps the view where it is, whatever is selected from now on. */
  hold(): void {
    if (this.isAtWhole || this.#viewState.place || !this.locator) return;
    const { token } = this.focus;
    this.moveTo(token, this.locator.pointOf(token));
  }

  /** Selects a piece that is in view, or deselects it, and moves nothing. */
  pick(piece: Piece | undefined): void {
    this.hold();
    const { place, anchor } = this.#viewState;
    const block = piece?.block ?? piece?.opens;
    if (piece?.paint === 'remainder') this.#selection.selectUnlogged();
    else if (block === undefined) this.#selection.select(null);
    else this.#selection.toggle(block);
    if (!this.isAtWhole) Object.assign(this.#viewState, { place, anchor });
  }

  /** What a compaction takes or brings, while it does. Else the end of what is sent. */
  #usualFocus(): { token: number; y: number } {
    const { scene, hasRemoval, phases } = this.#playhead;
    const isChanging = ({ state, fresh, paint }: Piece): boolean =>
      state === 'struck' || (fresh && paint === 'summary');
    const changing = hasRemoval && phases.send === 0 ? scene.pieces.find(isChanging) : undefined;
    if (changing) return { token: changing.start, y: 0.3 };
    // A counting difference has nothing to read.
    const last = pieceAt(scene, scene.frontier - 0.5);
    const isBlank = last?.paint === 'difference' && this.#viewState.zoom === 'whole';
    return { token: isBlank ? last.start : scene.frontier, y: 0.6 };
  }

  #aim(point?: Point): void {
    const state = this.#viewState;
    if (!point || !this.locator) {
      const { block } = this.#selection;
      const isElsewhere = block !== null && state.place?.block !== block;
      if (isElsewhere) state.place = null;
      if (isElsewhere || this.isAtWhole || state.zoom === 'blocks') state.anchor = null;
      return;
    }
    // While the pointer rests, the place stays the same however the lines are broken.
    if (state.anchor && Math.hypot(state.anchor.x - point.x, state.anchor.y - point.y) < 0.01)
      return;
    const [token, last] = [this.locator.tokenAt(point), this.#playhead.scene.end - 1];
    // The free room has nothing to zoom in on.
    if (token <= last) this.moveTo(token, point);
    else this.moveTo(last, this.locator.pointOf(last) ?? point);
  }

  #setSpan(span: number): void {
    this.#viewState.span = span >= this.capacity ? null : Math.max(span, this.closest);
    this.#viewState.isFramedByStep = false;
  }

  #placeOf(token: number): Place {
    const piece = pieceAt(this.#playhead.scene, token);
    if (piece?.block === undefined) return { block: null, token };
    return { block: piece.block, token: token - piece.start };
  }
}

/** A round size, so that a growing session seldom changes the scale. */
function roundedUp(tokens: number): number {
  const least = Math.max(tokens, SMALLEST_WINDOW);
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * (ROUND_STEPS.find((step) => step * unit >= least) ?? 10);
}
