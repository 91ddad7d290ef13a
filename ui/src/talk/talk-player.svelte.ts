import { askProgram, type CheckedPart, type Talk } from '../backend';
import { messageOf } from '../query.svelte';
import type { Viewer } from '../session';
import { nameOfPart } from './parts';

/** What a talk needs of the app. */
interface Screen {
  readonly viewer: Viewer | null;
  readonly opening: boolean;
  readonly notice: string;
  show(
    reference: string,
    onopen: (viewer: Viewer) => unknown,
    how: { isLesson: boolean },
  ): Promise<void>;
  leave(): unknown;
}

export interface TalkSource {
  /** The talk's file, if it has one. */
  path: string | null;
  /** A live demonstration by itself, with nothing before or after it. */
  isBare: boolean;
}

/** Goes through a talk. Each part starts with a card that names it, and after the last comes one more. */
export class TalkPlayer {
  readonly #screen: Screen;
  readonly talk: Talk;
  readonly path: string | null;
  readonly isBare: boolean;
  /** The session that each demonstration has found, by its part. */
  readonly #found: string[] = $state([]);
  #hasAskedToWait = false;

  checked: CheckedPart[];
  part = $state(0);
  /** The position of a lesson's slide or the index of a session's call. Null on the part's card. */
  position = $state<number | null>(null);
  /** False while the lecturer looks at something else. */
  isOnScreen = $state(true);
  /** Whether a session that began now would be seen. */
  isWaiting = $state(false);

  constructor(screen: Screen, talk: Talk, checked: CheckedPart[], { path, isBare }: TalkSource) {
    this.#screen = screen;
    this.talk = talk;
    this.path = path;
    this.isBare = isBare;
    this.checked = $state(checked);
    this.#showCard(0);
  }

  /** Undefined for a part that has nothing to show, or not yet. */
  referenceOf(part: number): string | undefined {
    if (this.checked[part]?.problem) return undefined;
    return this.talk.parts[part]?.ref ?? this.#found[part];
  }

  nameOf(part: number): string {
    return nameOfPart(this.talk, this.checked, part);
  }

  /** The first and the last position of the part, which `viewer` has open. */
  boundsIn(viewer: Viewer): [number, number] {
    return viewer.boundsOf(this.talk.parts[this.part] ?? {});
  }

  advance(direction: 1 | -1): void {
    const { viewer, opening } = this.#screen;
    if (opening) return;
    if (viewer) return this.#advanceIn(viewer, direction);
    const part = direction > 0 ? this.part : this.part - 1;
    if (this.referenceOf(part))
      this.#enter(part, (viewer) => this.boundsIn(viewer)[direction > 0 ? 0 : 1]);
    else if (!this.isBare && this.talk.parts[part]) this.#showCard(this.part + direction);
  }

  /** Shows the place again, as the last press left it. */
  resume(): void {
    const [{ viewer }, { position }] = [this.#screen, this];
    const placeIn = (viewer: Viewer): number =>
      this.#found[this.part] ? viewer.playhead.last : (position ?? 0);
    if (position === null) this.#showCard(this.part);
    else if (viewer && this.isOnScreen) this.#goTo(viewer, placeIn(viewer));
    else this.#enter(this.part, placeIn);
  }

  leave(): void {
    this.stopWaiting();
    this.isOnScreen = false;
  }

  /** Shows the session that the demonstration on screen has waited for. */
  follow(reference: string): void {
    if (!this.#hasAskedToWait) return;
    this.stopWaiting();
    this.#found[this.part] = reference;
    this.position = 0;
    void this.#screen.show(reference, ({ playhead }) => playhead.followFromStart(), {
      isLesson: false,
    });
  }

  stopWaiting(): void {
    if (this.#hasAskedToWait) void askProgram('wait_for_session', { folder: null });
    this.#hasAskedToWait = this.isWaiting = false;
  }

  #advanceIn(viewer: Viewer, direction: 1 | -1): void {
    const [first, last] = this.boundsIn(viewer);
    const { lesson, playhead } = viewer;
    const next = (lesson.slide ? lesson.position : playhead.index) + direction;
    if (direction > 0 ? next <= last : next >= first) {
      viewer.advance(direction);
      this.position = next;
    } else if (!this.isBare) this.#showCard(direction > 0 ? this.part + 1 : this.part);
  }

  #showCard(part: number): void {
    this.stopWaiting();
    this.#screen.leave();
    [this.part, this.position, this.isOnScreen] = [part, null, true];
    const folder = this.talk.parts[part]?.folder;
    if (!folder || this.checked[part]?.problem || this.#found[part]) return;
    this.#hasAskedToWait = true;
    askProgram('wait_for_session', { folder }).then(
      () => (this.isWaiting = this.#hasAskedToWait && part === this.part),
      (cause) => this.#fail(part, messageOf(cause)),
    );
  }

  #enter(part: number, positionIn: (viewer: Viewer) => number): void {
    this.stopWaiting();
    [this.part, this.isOnScreen] = [part, true];
    const how = { isLesson: this.checked[part]?.is_lesson ?? false };
    const shown = this.#screen.show(
      this.referenceOf(part) ?? '',
      (viewer) => this.#goTo(viewer, positionIn(viewer)),
      how,
    );
    void shown.then(() => this.#screen.notice && this.#fail(part, this.#screen.notice));
  }

  #goTo(viewer: Viewer, position: number): void {
    this.position = position;
    viewer.goTo(position);
  }

  #fail(part: number, problem: string): void {
    const checked = this.checked[part];
    if (checked) checked.problem = problem;
    if (part === this.part) this.position = null;
  }
}
