import { backend, desktop, type Course, type HomeEvent, type Listing } from './backend';
import { Presenter } from './presenter/presenter.svelte';
import { runCommand, runKey } from './session/keys';
import { Stage } from './session/stage.svelte';
import type { Tool } from './workbench/tools';

/** Which screen is shown, and what the start screen lists. */
export class AppState {
  readonly presenter = new Presenter();
  courses = $state.raw<Course[]>([]);
  places = $state.raw<string[]>([]);
  /** Null while the places are being read. */
  listing = $state.raw<Listing | null>(null);
  /** How many files have yet to be read for the listing. */
  unread = $state(0);
  stage = $state.raw<Stage | null>(null);
  sheet = $state<'keys' | 'problems' | 'appearance' | null>(null);
  /** What the start screen lists. Null until the user chooses. */
  tab = $state<'lessons' | 'labs' | 'sessions' | null>(null);
  tool = $state<Tool | null>(null);
  /** The open session's ref. */
  reference = '';
  /** The refs of the sessions through which this sub-agent was reached, the nearest last. */
  parents = $state.raw<string[]>([]);
  opening = $state(false);
  notice = $state('');
  dragging = $state(false);
  /** Rises with each switch of session, so that the previous one's updates are discarded. */
  #visit = 0;

  async start(): Promise<void> {
    this.courses = await backend.start((event) => this.#receive(event));
  }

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
        if (this.stage) this.stage.apply(update);
        else this.stage = new Stage(update);
      });
    } catch (cause) {
      if (visit !== this.#visit) return;
      this.opening = false;
      this.notice = String(cause);
    }
  }

  openSubAgent(reference: string): void {
    void this.open(reference, null, [...this.parents, this.reference]);
  }

  returnToParent(): void {
    void this.open(this.parents.at(-1) ?? this.reference, null, this.parents.slice(0, -1));
  }

  leaveTool(): void {
    this.tool = null;
  }

  findSessions(): void {
    this.tab = 'sessions';
    void desktop?.findSessions();
  }

  close(): void {
    if (this.presenter.on || !desktop) return;
    this.#leave();
    void desktop?.closeSession();
  }

  #leave(): number {
    this.stage?.playhead.stop();
    this.stage = this.tool = null;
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
        this.unread = event.unread;
        break;
      case 'show':
        // Only the lecturer's keys change what is on the wall.
        if (this.presenter.on) break;
        if (event.reference === null) {
          this.tab = 'sessions';
          this.close();
        } else void this.open(event.reference);
        break;
      case 'notice':
        this.notice = event.message;
        break;
      case 'dragging':
        this.dragging = event.over && !this.presenter.on;
        break;
      case 'command':
        runCommand(this, event.command);
        break;
      case 'key':
        runKey(this, event.key);
        break;
    }
  }
}
