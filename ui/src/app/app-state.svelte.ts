import { askProgram, backend, isPage, type AppEvent, type Talk, type Update } from '../backend';
import type { EditorSource } from '../editor/editing.svelte';
import { Library } from '../home/library.svelte';
import { Presenter } from '../presenter/presenter.svelte';
import { messageOf } from '../query.svelte';
import { Viewer, type LiveViewState } from '../session';
import { TalkPlayer, type TalkSource } from '../talk/talk-player.svelte';
import { AnyText } from '../text/any-text.svelte';
import { EDITED_LESSON, type Tool } from '../tools';
import { keepAddress, showAddress } from './page-address';

const LONGEST_TRAIL = 100;

/** The sheets that are about the open session, and close with it. */
const SESSION_SHEETS = ['call', 'export', 'masking'] as const;
type SessionSheet = (typeof SESSION_SHEETS)[number];

/** A screen that Back returns to. */
interface Stop {
  reference: string;
  state: LiveViewState;
}

interface Opening {
  tool?: Tool | null;
  isLesson?: boolean;
}

export function isBundledRef(reference: string): boolean {
  return /^(lesson|lab):/.test(reference);
}

/** Which screen is shown. */
export class AppState {
  readonly presenter = new Presenter();
  readonly library = new Library();
  readonly text = new AnyText();
  viewer = $state.raw<Viewer | null>(null);
  sheet = $state<'keys' | 'problems' | 'appearance' | SessionSheet | null>(null);

  tool = $state<Tool | null>(null);
  /** What the lesson editor was opened on, while that is the tool. */
  editorSource = $state.raw<EditorSource | null>(null);
  editor = $state.raw<{ isPreviewing(): boolean; preview(): void }>();
  /** The ref of the assignment that is answered, while that is the tool. */
  assignment = $state('');
  /** Whether the picture stands still, as a student has yet to lock a prediction. */
  isHeld = $state(false);
  /** The open session's ref. */
  reference = $state('');
  /** The screens that were left by a link since a session was opened, the latest last. */
  trail = $state.raw<Stop[]>([]);
  talk = $state.raw<TalkPlayer | null>(null);
  /** A talk that is to be edited, until the editor has taken it. */
  openedTalk = $state.raw<{ talk: Talk; path: string | null } | null>(null);
  opening = $state(false);
  /** How much of the file that is opening has been read, where the backend tells. */
  progress = $state(0);
  notice = $state('');
  dragging = $state(false);
  /** Rises with each switch of session, so that the previous one's updates are discarded. */
  #visit = 0;

  /** Whether a tool shares the screen with the picture. */
  get isBesidePicture(): boolean {
    return (
      this.presenter.privacy === 'full' && (this.tool === 'editor' || this.tool === 'assignment')
    );
  }

  /** An assignment opens with its questions. */
  async open(reference: string): Promise<void> {
    await this.#open(reference, null, (viewer) => {
      if (isPage) showAddress(viewer);
      else if (viewer.session.latest.is_assignment)
        [this.assignment, this.tool] = [reference, 'assignment'];
    });
  }

  async #open(
    reference: string,
    tool: Tool | null,
    onopen: (viewer: Viewer) => unknown,
  ): Promise<void> {
    this.trail = [];
    this.#leaveTalk();
    await this.show(reference, onopen, { tool });
  }

  /** `own` is the ref of the student's session, or null for the assignment's. */
  answer(assignment: string, own: string | null): void {
    this.assignment = assignment;
    if ((own ?? assignment) === this.reference && this.viewer) this.tool = 'assignment';
    else void this.#open(own ?? assignment, 'assignment', () => undefined);
  }

  /** Opens the editor on a session or a lesson, at the picture on screen. Null starts from nothing. */
  async edit(reference: string | null, earlierName = 'editor'): Promise<void> {
    const state = reference === null ? null : this.viewer?.snapshot();
    const visit = this.leave();
    [this.opening, this.notice] = [true, ''];
    try {
      const start = await askProgram('start_editing', { reference });
      if (visit !== this.#visit) return;
      this.editorSource = { reference, start, earlierName };
      await this.#open(EDITED_LESSON, 'editor', (viewer) => state && viewer.show(state, false));
    } catch (cause) {
      if (reference !== null) await this.open(reference);
      [this.opening, this.notice] = [false, messageOf(cause)];
    }
  }

  /** For the editor's preview, and for the way back from it. */
  reopenEdited(isPresented: boolean, onopen: (viewer: Viewer) => unknown): Promise<void> {
    this.presenter.privacy = isPresented ? 'masked' : 'full';
    const opened = (viewer: Viewer): void => {
      onopen(viewer);
      if (isPresented) this.presenter.start(true);
    };
    return this.show(EDITED_LESSON, opened, { tool: 'editor', isLesson: true });
  }

  closeEditor(): void {
    const reference = this.editorSource?.reference ?? null;
    if (reference === null) this.close();
    else void this.#open(reference, null, () => undefined);
  }

  /** Opens a session without ending a talk or the trail. `onopen` gets it before it is drawn. */
  async show(
    reference: string,
    onopen: (viewer: Viewer) => unknown,
    { tool = null, isLesson = isBundledRef(reference) }: Opening = {},
  ): Promise<void> {
    const visit = this.leave();
    this.reference = reference;
    this.tool = tool;
    this.opening = true;
    this.progress = 0;
    this.notice = '';
    try {
      const receive = (update: Update): void => {
        if (visit !== this.#visit) return;
        this.opening = false;
        if (this.viewer) return this.viewer.apply(update);
        this.viewer = new Viewer(update);
        onopen(this.viewer);
      };
      const privacy = this.presenter.prepareFor(isLesson);
      await backend.openSession(reference, privacy, receive, (share) => (this.progress = share));
    } catch (cause) {
      if (visit !== this.#visit) return;
      this.opening = false;
      if (tool === 'assignment') this.tool = null;
      this.notice = messageOf(cause);
    }
  }

  /** Opens a parent or a sub-agent at its profile. */
  openRelative(reference: string): void {
    // A tool belongs to the whole lesson, and stays open.
    if (this.tool && this.viewer?.session.isLesson)
      return this.viewer.switchTo(/#([^#/\\]+)$/.exec(reference)?.[1] ?? null);
    this.remember();
    void this.show(reference, ({ viewState }) => (viewState.view = 'profile'));
  }

  remember(): void {
    if (!this.viewer) return;
    if (isPage) return keepAddress(this.viewer);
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
    const checked = await askProgram('check_talk', { talk });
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
    // The editor's lesson has the session's words, which only its preview hides as the author chose.
    if (this.editor && !this.editor.isPreviewing()) return this.editor.preview();
    if (!this.viewer) return this.talk?.isOnScreen ? this.presenter.start(false) : undefined;
    const { session, viewState, lesson } = this.viewer;
    // What the lecturer searched for may be private itself.
    const states = this.trail.map(({ state }) => state);
    for (const state of lesson.slideOnScreen ? states : [...states, viewState])
      Object.assign(state, { find: [], hiddenFind: [], promptSearch: '' });
    this.presenter.start(session.isLesson);
  }

  close(): void {
    if (this.presenter.on || isPage) return;
    this.#leaveTalk();
    this.leave();
    void askProgram('close_session', {});
  }

  /** Takes the session off the screen. */
  leave(): number {
    this.viewer?.playhead.stop();
    this.viewer = this.tool = null;
    if (SESSION_SHEETS.some((each) => each === this.sheet)) this.sheet = null;
    this.opening = false;
    return ++this.#visit;
  }

  /** A later conversation is shown only to someone who follows its file. Blocks names what was hatched. */
  #showRecording(reference: string, isFirst: boolean): void {
    const fileOf = (each: string): string => each.replace(/#\d+$/, '');
    const isFollowed =
      this.viewer?.playhead.following && fileOf(this.reference) === fileOf(reference);
    if (this.presenter.on || !(isFirst || isFollowed)) return;
    const zoom = isFirst ? 'blocks' : (this.viewer?.viewState.zoom ?? 'blocks');
    this.trail = [];
    this.#leaveTalk();
    void this.show(reference, ({ viewState }) => (viewState.zoom = zoom));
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
      case 'recording':
        this.#showRecording(event.reference, event.is_first);
        break;
      case 'notice':
        this.notice = event.message;
        break;
      case 'dragging':
        this.dragging = event.over && !this.presenter.on;
    }
  }
}
