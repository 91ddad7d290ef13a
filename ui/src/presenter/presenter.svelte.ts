import { ask, askProgram, isPage, type Privacy } from '../backend';

/** Presenter mode, and the masking, which outlasts it: a clicker's Esc must not unmask the screen. */
export class Presenter {
  on = $state(false);
  blank = $state(false);
  /** Whether presenting leaves the rest of the screen free, such as for a terminal. */
  inWindow = $state(false);
  /** When presenting first began, in milliseconds since 1970. */
  began = $state<number | null>(null);
  /** Nothing is drawn until the session's words are masked for this. */
  privacy = $state<Privacy>('full');

  start(isLesson: boolean): void {
    this.#mask(isLesson ? 'masked' : 'structure');
    this.#setPresenting(true);
  }

  stop(): void {
    if (this.on) this.#setPresenting(false);
  }

  toggleWindow(): void {
    this.inWindow = !this.inWindow;
    if (this.on) this.#setPresenting(true);
  }

  toggleText(): void {
    if (this.privacy !== 'full') this.#mask(this.privacy === 'masked' ? 'structure' : 'masked');
  }

  hideText(): void {
    this.#mask('structure');
  }

  unmask(): void {
    this.#mask('full');
  }

  /** A session that is opened while the screen is masked starts masked too. */
  prepareFor(isLesson: boolean): Privacy {
    if (this.privacy !== 'full') this.privacy = isLesson ? 'masked' : 'structure';
    return this.privacy;
  }

  #setPresenting(on: boolean): void {
    this.on = on;
    this.blank = false;
    this.began ??= Date.now();
    // If the full screen is refused, presenting goes on without it.
    askProgram('present', { on, in_window: this.inWindow }).catch(() => undefined);
  }

  #mask(privacy: Privacy): void {
    // A page was masked when it was exported.
    if (isPage) return;
    this.privacy = privacy;
    // This fails only when no session is open.
    ask('set_privacy', { privacy }).catch(() => undefined);
  }
}
