import { tick } from 'svelte';

import type { Privacy, StepView, ViewState } from '../backend';
import type { Viewer } from '../session';
import type { CardWords, SlideRange, Stage } from '../slides';
import { AppState } from './app-state.svelte';

/** Some parts measure themselves and are laid out again, a frame later each time. */
const QUIET_FRAMES = 3;
/** A page that waits for nothing, and still changes after so many frames, is taken as it is. */
const MOST_IDLE_FRAMES = 120;
const MOVING_VIEWS: StepView[] = ['sequence', 'eviction'];

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

/** What the page in a `SlideDrawer`'s frame shows. */
export class StageState implements Stage {
  readonly app = new AppState();
  card = $state.raw<CardWords | null>(null);
  hasCaption = $state(true);

  constructor() {
    this.app.presenter.on = true;
  }

  async open(reference: string, privacy: Privacy): Promise<void> {
    const { app } = this;
    app.presenter.privacy = privacy;
    await app.show(reference, () => undefined, { isLesson: privacy === 'masked' });
    while (app.opening) await nextFrame();
    if (app.notice) throw new Error(app.notice);
  }

  positionsIn(range: SlideRange): number[] {
    const [first, last] = this.#viewer.boundsOf(range);
    return first < 0 ? [] : Array.from({ length: last + 1 - first }, (_, at) => first + at);
  }

  showSlide(position: number): Promise<void> {
    [this.card, this.hasCaption] = [null, true];
    this.#viewer.goTo(position);
    return this.#settle();
  }

  async showState(state: ViewState): Promise<void> {
    [this.card, this.hasCaption] = [null, false];
    // Svelte follows changes only in objects that were made in this frame.
    this.#viewer.show(structuredClone(state), false);
    await this.#settle();
    if (state.session !== this.#viewer.viewState.session)
      throw new Error(`The lesson has no session “${state.session}”. Choose one of its own.`);
  }

  showCard(card: CardWords): Promise<void> {
    this.card = card;
    return this.#settle();
  }

  async showMovement(position: number, elapsed: number): Promise<number> {
    const viewer = this.#viewer;
    const [from, to] = [viewer.stateAt(position - 1), viewer.stateAt(position)];
    if (from.session !== to.session || !MOVING_VIEWS.includes(to.view)) return 0;
    if (to.session !== viewer.viewState.session) await this.showSlide(position);
    [this.card, this.hasCaption] = [null, true];
    viewer.goTo(position);
    const beat = to.view === 'sequence' ? from.beat : null;
    const milliseconds = viewer.playhead.holdStepFrom(from.call - 1, beat, elapsed);
    await this.#settle();
    return milliseconds;
  }

  words(): string {
    return document.querySelector(this.card ? 'main' : '.caption')?.textContent.trim() ?? '';
  }

  get #viewer(): Viewer {
    if (!this.app.viewer) throw new Error('No lesson is open for slides. Open one first.');
    return this.app.viewer;
  }

  async #settle(): Promise<void> {
    let quiet = 0;
    const changes = new MutationObserver(() => (quiet = 0));
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    changes.observe(document.body, all);
    await tick();
    for (let idle = 0; quiet < QUIET_FRAMES && idle < MOST_IDLE_FRAMES;) {
      await nextFrame();
      const isBusy =
        document.querySelector('[data-busy=true]') || document.fonts.status !== 'loaded';
      [quiet, idle] = isBusy ? [0, 0] : [quiet + 1, idle + 1];
    }
    changes.disconnect();
    const trouble = document.querySelector('.trouble')?.textContent;
    if (trouble) throw new Error(`A slide cannot be drawn. ${trouble}`);
  }
}
