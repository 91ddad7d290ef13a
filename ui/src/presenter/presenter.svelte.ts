import { ask, askDesktop, isDesktop, type Privacy } from '../backend';

/** Presenter mode, and the masking, which outlasts it: a clicker's Esc must not unmask the screen. */
export class Presenter {
  on = $state(false);
  blank = $state(false);
  /** Nothing is drawn until the session's words are masked for this. */
  privacy = $state<Privacy>('full');

  start(isLesson: boolean): void {
    this.#mask(isLesson ? 'masked' : 'structure');
    this.#setPresenting(true);
  }

  stop(): void {
    if (this.on) this.#setPresenting(false);
  }

  toggleText(): void {
    if (this.privacy !== 'full') this.#mask(this.privacy === 'masked' ? 'structure' : 'masked');
  }

  unmask(): void {
    this.#mask('full');
  }

  /** A session that is opened while the screen is masked starts masked too. */
  prepareFor(reference: string): Privacy {
    if (this.privacy !== 'full')
      this.privacy = reference.startsWith('lesson:') ? 'masked' : 'structure';
    return this.privacy;
  }

  #setPresenting(on: boolean): void {
    this.on = on;
    this.blank = false;
    // If the full screen is refused, presenting goes on without it.
    askDesktop('present', { on }).catch(() => undefined);
  }

  #mask(privacy: Privacy): void {
    // A page was masked when it was exported.
    if (!isDesktop) return;
    this.privacy = privacy;
    // This fails only when no session is open.
    ask('set_privacy', { privacy }).catch(() => undefined);
  }
}
