import type { Step, ViewState } from '../backend';
import { clamp } from '../format';
import type { Session } from './session.svelte';
import { isSamePlace } from './view-state';

/** What one press of the clicker shows. A step with a question has two slides. */
interface Slide {
  step: Step;
  /** The step's number, from 1. */
  number: number;
  isQuestion: boolean;
  /** A question is asked over the picture of the step before. */
  state: ViewState;
}

function slidesOf(steps: readonly Step[]): Slide[] {
  return steps.flatMap((step, at) => {
    const slide = { step, number: at + 1, isQuestion: false, state: step };
    if (!step.question) return [slide];
    return [{ ...slide, isQuestion: true, state: steps[at - 1] ?? step }, slide];
  });
}

interface Screen {
  readonly session: Session;
  readonly viewState: ViewState;
  readonly isSwitching: boolean;
  show(state: ViewState, isAnimated: boolean): void;
}

/** Goes through a lesson's steps. A log has none. */
export class LessonPlayer {
  readonly #screen: Screen;
  #wanted = $state(0);

  /** While a student answers an assignment, its panel goes through the steps. */
  isPaused = $state(false);

  readonly slides = $derived.by(() =>
    slidesOf((!this.isPaused && this.#screen.session.steps) || []),
  );
  readonly position = $derived(Math.min(this.#wanted, this.slides.length - 1));
  readonly slide = $derived(this.slides[this.position]);
  /** The slide, unless the user has left it for another call or view. */
  readonly slideOnScreen = $derived.by(() => {
    const { viewState, isSwitching } = this.#screen;
    const isOnScreen = this.slide && (isSwitching || isSamePlace(this.slide.state, viewState));
    return isOnScreen ? this.slide : undefined;
  });

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  goTo(position: number, isAnimated = true): void {
    this.#wanted = clamp(position, 0, this.slides.length - 1);
    if (this.slide) this.#screen.show(this.slide.state, isAnimated);
  }

  /** Goes to the first slide whose state passes the test. Returns whether there is one. */
  goToFirst(test: (state: ViewState) => boolean): boolean {
    const position = this.slides.findIndex(({ state }) => test(state));
    if (position >= 0) this.goTo(position, false);
    return position >= 0;
  }
}
