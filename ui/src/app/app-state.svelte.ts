import { askDesktop, backend, isDesktop, type AppEvent, type Talk } from '../backend';
import { Library } from '../home/library.svelte';
import { Presenter } from '../presenter/presenter.svelte';
import { messageOf } from '../query.svelte';
import { Viewer, type LiveViewState } from '../session';
import { TalkPlayer, type TalkSource } from '../talk/talk-player.svelte';
import { AnyText } from '../text/any-text.svelte';
import type { Tool } from '../tools';
import { keepAddress, showAddress } from './page-address';

const LONGEST_TRAIL = 100;

/** A screen that Back returns to. */
interface Stop {
  reference: string;
  state: LiveViewState;
}

interface Opening {
  tool?: Tool | null;
  isLesson?: boolean;
}

/** Which screen is shown. */
export class AppState {
  readonly presenter = new Presenter();
  readonly library = new Library();
  readonly text = new AnyText();
  viewer = $state.raw<Viewer | null>(null);
  sheet = $state<'keys' | 'problems' | 'appearance' | 'call' | null>(null);

  tool = $state<Tool | null>(null);
  /** The open session's ref. */
  reference = $state('');
  /** The screens that were left by a link since a session was opened, the latest last. */
  trail = $state.raw<Stop[]>([]);
  talk = $state.raw<TalkPlayer | null>(null);
  /** A talk that is to be edited, until the editor has taken it. */
  openedTalk = $state.raw<{ talk: Talk; path: string | null } | null>(null);
  opening = $state(false);
  notice = $state('');
  dragging = $state(false);
  /** Rises with each switch of session, so that the previous one's updates are discarded. */
  #visit = 0;

  async open(reference: string, tool: Tool | null = null): Promise<void> {
    this.trail = [];
    this.#leaveTalk();
    await this.show(reference, (viewer) => isDesktop || showAddress(viewer), { tool });
  }

  /** Opens a session without ending a talk or the trail. `onopen` gets it before it is drawn. */
  async show(
    reference: string,
    onopen: (viewer: Viewer) => unknown,
    { tool = null, isLesson = reference.startsWith('lesson:') }: Opening = {},
  ): Promise<void> {
    const visit = this.leave();
    this.reference = reference;
    this.tool = tool;
    this.opening = true;
    this.notice = '';
    try {
      await backend.openSession(reference, this.presenter.prepareFor(isLesson), (update) => {
        if (visit !== this.#visit) return;
        this.opening = false;
        if (this.viewer) return this.viewer.apply(update);
        this.viewer = new Viewer(update);
        onopen(this.viewer);
      });
    } catch (cause) {
      if (visit !== this.#visit) return;
      this.opening = false;
      this.notice = messageOf(cause);
    }
  }

  /** Opens a parent or a sub-agent at its profile. */
  openRelative(reference: string): void {
    this.remember();
    void this.show(reference, ({ viewState }) => (viewState.view = 'profile'));
  }

  remember(): void {
    if (!this.viewer) return;
    if (!isDesktop) return keepAddress(this.viewer);
    const stop = { reference: this.reference, state: $state.snapshot(this.viewer.viewState) };
    this.trail = [...this.trail, stop].slice(-LONGEST_TRAIL);
  }

  back(): void {
    const stop = this.trail.at(-1);
    if (!stop) return;
    this.trail = this.trail.slice(0, -1);
    if (stop.reference === this.reference) this.viewer?.restore(stop.state);
    else void this.show(stop.reference, (viewer) => viewer.restore(stop.state));
  }

  /** A talk is for a room, so it is masked even before F5. `path` is that of its file. */
  async startTalk(
    talk: Talk,
    { path = null, isBare = false }: Partial<TalkSource> = {},
  ): Promise<void> {
    const checked = await askDesktop('check_talk', { talk });
    this.talk?.stopWaiting();
    this.presenter.hideText();
    this.trail = [];
    this.talk = new TalkPlayer(this, talk, checked, { path, isBare });
  }

  editTalk(): void {
    const { talk, path = null } = this.talk ?? {};
    this.endTalk();
    this.presenter.unmask();
    [this.openedTalk, this.tool] = [talk ? { talk, path } : null, 'talk'];
  }

  /** Waits for the next session in a folder, in a window that leaves room for a terminal. */
  async demonstrate(folder: string): Promise<void> {
    await this.startTalk({ title: '', parts: [{ folder }] }, { isBare: true });
    this.presenter.inWindow = true;
    this.present();
  }

  endTalk(): void {
    this.talk?.stopWaiting();
    this.talk = null;
    this.presenter.stop();
    this.close();
  }

  /** One press of the clicker. */
  advance(direction: 1 | -1): void {
    if (this.talk?.isOnScreen) this.talk.advance(direction);
    else this.viewer?.advance(direction);
  }

  /** A talk keeps its place meanwhile. A demonstration by itself ends. */
  #leaveTalk(): void {
    this.talk?.leave();
    if (this.talk?.isBare) this.talk = null;
  }

  present(): void {
    if (this.presenter.on) return;
    if (!this.viewer) return this.talk?.isOnScreen ? this.presenter.start(false) : undefined;
    const { session, viewState, lesson } = this.viewer;
    // What the lecturer searched for may be private itself.
    const states = this.trail.map(({ state }) => state);
    for (const state of lesson.slideOnScreen ? states : [...states, viewState])
      Object.assign(state, { find: [], hiddenFind: [], promptSearch: '' });
    this.presenter.start(session.isLesson);
  }

  close(): void {
    if (this.presenter.on || !isDesktop) return;
    this.#leaveTalk();
    this.leave();
    void askDesktop('close_session', {});
  }

  /** Takes the session off the screen. */
  leave(): number {
    this.viewer?.playhead.stop();
    this.viewer = this.tool = null;
    if (this.sheet === 'call') this.sheet = null;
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
      case 'talk':
        if (!this.presenter.on) void this.startTalk(event.talk, event);
        break;
      case 'session_began':
        this.talk?.follow(event.reference);
        break;
      case 'notice':
        this.notice = event.message;
        break;
      case 'dragging':
        this.dragging = event.over && !this.presenter.on;
    }
  }
}
