import { backend, type HomeEvent, type LessonEntry, type Listing } from './backend';
import { Stage } from './session/stage.svelte';

/** Which screen is shown, and what the start screen lists. */
export class AppState {
  lessons = $state.raw<LessonEntry[]>([]);
  places = $state.raw<string[]>([]);
  /** Null while the places are being read. */
  listing = $state.raw<Listing | null>(null);
  stage = $state.raw<Stage | null>(null);
  opening = $state(false);
  notice = $state('');
  dragging = $state(false);
  /** Rises with each switch of session, so that the previous one's updates are discarded. */
  #visit = 0;

  async start(): Promise<void> {
    this.lessons = await backend.start((event) => this.#receive(event));
  }

  async open(reference: string): Promise<void> {
    const visit = this.#leave();
    this.opening = true;
    this.notice = '';
    try {
      await backend.openSession(reference, (update) => {
        if (visit !== this.#visit) return;
        this.opening = false;
        if (this.stage) this.stage.apply(update);
        else this.stage = new Stage(update);
      });
    } catch (cause) {
      if (visit !== this.#visit) return;
      this.opening = false;
      this.notice = String(cause);
    }
  }

  close(): void {
    this.#leave();
    void backend.closeSession();
  }

  #leave(): number {
    this.stage?.playhead.stop();
    this.stage = null;
    this.opening = false;
    return ++this.#visit;
  }

  #receive(event: HomeEvent): void {
    switch (event.type) {
      case 'places':
        this.places = event.places;
        if (this.listing?.sessions.length === 0) this.listing = null;
        break;
      case 'listing':
        this.listing = event.listing;
        break;
      case 'show':
        if (event.reference === null) this.close();
        else void this.open(event.reference);
        break;
      case 'notice':
        this.notice = event.message;
        break;
      case 'dragging':
        this.dragging = event.over;
        break;
    }
  }
}
