import { askDesktop, backend, isDesktop, type AppEvent } from '../backend';
import { Library } from '../home/library.svelte';
import { Presenter } from '../presenter/presenter.svelte';
import { messageOf } from '../query.svelte';
import { Viewer } from '../session';
import { AnyText } from '../text/any-text.svelte';
import type { Tool } from '../tools';
import { showAddress } from './page-address';

/** Which screen is shown. */
export class AppState {
  readonly presenter = new Presenter();
  readonly library = new Library();
  readonly text = new AnyText();
  viewer = $state.raw<Viewer | null>(null);
  sheet = $state<'keys' | 'problems' | 'appearance' | null>(null);

  tool = $state<Tool | null>(null);
  /** The open session's ref. */
  reference = $state('');
  /** The refs of the sessions through which this sub-agent was reached, the nearest last. */
  parents = $state.raw<string[]>([]);
  opening = $state(false);
  notice = $state('');
  dragging = $state(false);
  /** Rises with each switch of session, so that the previous one's updates are discarded. */
  #visit = 0;

  async open(reference: string, tool: Tool | null = null, parents: string[] = []): Promise<void> {
    const visit = this.#leave();
    this.reference = reference;
    this.tool = tool;
    this.parents = parents;
    this.opening = true;
    this.notice = '';
    try {
      await backend.openSession(reference, this.presenter.prepareFor(reference), (update) => {
        if (visit !== this.#visit) return;
        this.opening = false;
        if (this.viewer) return this.viewer.apply(update);
        this.viewer = new Viewer(update);
        if (!isDesktop) showAddress(this.viewer);
      });
    } catch (cause) {
      if (visit !== this.#visit) return;
      this.opening = false;
      this.notice = messageOf(cause);
    }
  }

  openSubAgent(reference: string): void {
    void this.open(reference, null, [...this.parents, this.reference]);
  }

  returnToParent(): void {
    void this.open(this.parents.at(-1) ?? this.reference, null, this.parents.slice(0, -1));
  }

  present(): void {
    if (!this.viewer || this.presenter.on) return;
    const { session, viewState, lesson } = this.viewer;
    // What the lecturer searched for may be private itself.
    if (!lesson.slideOnScreen) [viewState.find, viewState.hiddenFind] = [[], []];
    this.presenter.start(session.isLesson);
  }

  close(): void {
    if (this.presenter.on || !isDesktop) return;
    this.#leave();
    void askDesktop('close_session', {});
  }

  #leave(): number {
    this.viewer?.playhead.stop();
    this.viewer = this.tool = null;
    this.opening = false;
    return ++this.#visit;
  }

  receive(event: AppEvent): void {
    switch (event.type) {
      case 'places':
        this.library.setPlaces(event.places);
        break;
      case 'listing':
        this.library.listing = event.listing;
        this.library.unread = event.unread;
        break;
      case 'show':
        // While presenting, only the lecturer's keys change the screen.
        if (this.presenter.on) break;
        if (event.reference === null) {
          this.library.tab = 'sessions';
          this.close();
        } else void this.open(event.reference);
        break;
      case 'notice':
        this.notice = event.message;
        break;
      case 'dragging':
        this.dragging = event.over && !this.presenter.on;
    }
  }
}
