import { backend, desktop, type Privacy } from '../backend';
import type { Stage } from '../session/stage.svelte';

/** Presenter mode, and the masking, which outlasts it: a clicker's Esc must not bare the screen. */
export class Presenter {
  on = $state(false);
  blank = $state(false);
  /** Nothing is drawn until the session's words are masked for this. */
  privacy = $state<Privacy>('full');

  start(stage: Stage): void {
    if (this.on) return;
    const { isLesson } = stage.session;
    // What the lecturer searched for, or compared with, may be private itself.
    if (!isLesson || !stage.tour.current) {
      stage.phrases = [];
      stage.eviction.phrase = '';
    }
    this.#mask(isLesson ? 'masked' : 'structure');
    this.#turn(true);
  }

  stop(): void {
    if (this.on) this.#turn(false);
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

  #turn(on: boolean): void {
    this.on = on;
    this.blank = false;
    // Without a full screen it still presents, in the window.
    backend.present(on).catch(() => undefined);
  }

  #mask(privacy: Privacy): void {
    // A page was masked when it was exported.
    if (!desktop) return;
    this.privacy = privacy;
    // It fails only when no session is open.
    desktop.setPrivacy(privacy).catch(() => undefined);
  }
}
