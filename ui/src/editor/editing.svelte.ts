import { untrack } from 'svelte';

import { askProgram, type EditorStart, type Plan, type SessionNames, type Step } from '../backend';
import { pause, query, type Query } from '../query.svelte';
import type { Viewer } from '../session';
import { programAnswerTo, Draft, storedWork } from '../tools';
import { History } from './history.svelte';
import {
  contentOf,
  freshWork,
  migrated,
  named,
  newId,
  numbered,
  SAVED_IN_PLACE,
  type LessonContent,
  type LessonWork,
  type NamedState,
  type NamedStep,
} from './work';

const FILE_CHANGED = 'The file has changed, so your changes are set aside.';
/** Each change to a block has the whole lesson read again, so typing waits for a pause. */
const PAUSE_MILLISECONDS = 200;

/** What the editor was opened on. */
export interface EditorSource {
  /** Null for a session that is written from nothing. */
  reference: string | null;
  start: EditorStart;
  /** For such a session, the draft of release 0.1 that it goes on from. */
  earlierName: string;
}

/** The work in the lesson editor, and what is done with it. To be made while a component starts. */
export class Editing {
  readonly draft: Draft<LessonWork>;
  readonly history = new History<string>();
  readonly start: EditorStart;
  readonly #viewer: () => Viewer | null;
  readonly #applied: Query<unknown, SessionNames[]>;
  /** The content that the history has last seen. */
  #recorded = '';

  /** Of the lesson as it is on screen. */
  names = $state.raw<SessionNames[]>([]);
  /** Rises whenever changed blocks are on screen. */
  revision = $state(0);
  /** The index of the step that is edited. */
  wanted = $state(0);
  /** While the saved lesson is on screen in place of the edited one. */
  isPreviewing = $state(false);

  readonly work = $derived.by(() => this.draft.work);
  readonly chosen = $derived(Math.min(this.wanted, this.work.steps.length - 1));
  readonly step = $derived(this.work.steps[this.chosen]);
  readonly hasTasks = $derived(this.work.steps.some((step) => step.tasks.length > 0));
  readonly isSaved = $derived(contentOf(this.work) === this.work.saved);
  readonly steps: Step[] = $derived(this.work.steps.map((step) => numbered(step, this.names)));
  readonly checked = programAnswerTo('check_steps', () =>
    this.revision > 0 ? { steps: this.steps } : null,
  );

  constructor({ reference, start, earlierName }: EditorSource, viewer: () => Viewer | null) {
    [this.start, this.names, this.#viewer] = [start, start.names, viewer];
    this.draft = new Draft(`lesson ${start.key || earlierName}`, () => freshWork(start), {
      earlier: () => storedWork([reference === null ? earlierName : `lesson ${reference}`]),
      convert: (stored) => migrated(stored, start),
    });
    const blocks = $derived(
      this.draft.isLoaded ? JSON.stringify([this.work.edits, this.work.model]) : null,
    );
    this.#applied = query(
      () => (this.isPreviewing ? null : blocks),
      async (_, replaced) => {
        if (this.revision > 0) await pause(PAUSE_MILLISECONDS);
        replaced.throwIfAborted();
        const { edits, model } = $state.snapshot(this.work);
        return askProgram('edit_blocks', { edits, model });
      },
      { onanswer: (names) => ([this.names, this.revision] = [names, this.revision + 1]) },
    );
    $effect(() => {
      if (this.draft.isLoaded) untrack(() => this.#fitToSource());
    });
    $effect(() => {
      if (this.draft.isLoaded) this.#record(contentOf(this.work));
    });
  }

  get error(): string {
    return this.#applied.error;
  }

  /** Whether the picture shows the blocks as they now are. */
  get isCurrent(): boolean {
    return this.#applied.isCurrent && this.revision > 0;
  }

  /** Work on a file that has changed since may name other calls and blocks. */
  #fitToSource(): void {
    const fresh = freshWork(this.start);
    const { origin, savedAs } = this.work;
    if (origin === fresh.origin) return;
    if (this.isSaved) this.draft.work = { ...fresh, savedAs };
    else if (origin === SAVED_IN_PLACE) this.work.origin = fresh.origin;
    else this.draft.replace(FILE_CHANGED, fresh);
  }

  /** All that is typed into one field without a pause is undone together. */
  #record(content: string): void {
    const field = document.activeElement?.closest('input:not([type]), textarea');
    const kind = field ? `${field.ariaLabel} ${untrack(() => this.chosen)}` : '';
    if (this.#recorded && content !== this.#recorded)
      untrack(() => this.history.record(this.#recorded, kind));
    this.#recorded = content;
  }

  readonly undo = (): void => this.#restore(this.history.undo(this.#recorded));
  readonly redo = (): void => this.#restore(this.history.redo(this.#recorded));

  #restore(content: string): void {
    const before = this.work.steps.map((step) => JSON.stringify(step));
    this.#recorded = content;
    Object.assign(this.work, JSON.parse(content) as LessonContent);
    const changed = this.work.steps.findIndex((step, at) => JSON.stringify(step) !== before[at]);
    if (changed >= 0) this.choose(changed);
  }

  /** What is on screen. A step names the budget, even if the backend chose it. */
  picture(): NamedState | null {
    const viewer = this.#viewer();
    if (!viewer?.playhead.frame) return null;
    const state = viewer.snapshot();
    const budget = (state.view === 'eviction' && viewer.eviction.budget) || null;
    // A lesson holds no rule of the user's.
    const strategies = state.strategies.filter((name) => name !== 'rule');
    return named({ ...state, budget, strategies }, this.names);
  }

  choose(at: number): void {
    this.wanted = at;
    const step = this.steps[at];
    if (step) this.#viewer()?.show($state.snapshot(step), false);
  }

  /** Puts a step after the chosen one. */
  insert(step: NamedStep): void {
    const at = this.chosen + 1;
    this.work.steps.splice(at, 0, step);
    this.wanted = at;
  }

  duplicate(step: NamedStep): void {
    const copy = $state.snapshot(step);
    this.insert({ ...copy, tasks: copy.tasks.map((task) => ({ ...task, id: newId() })) });
  }

  move(from: number, to: number): void {
    this.work.steps.splice(to, 0, ...this.work.steps.splice(from, 1));
    this.wanted = to;
  }

  remove(at: number): void {
    this.draft.replace(`Step ${at + 1} is removed.`, { steps: this.work.steps.toSpliced(at, 1) });
    this.choose(this.chosen);
  }

  plan(isForStudents: boolean): Plan {
    const { privacy, title, description, first, last, assignment, allowsOwnSession } = this.work;
    const calls = this.calls;
    return {
      privacy,
      title,
      description,
      calls: (first ?? last) === null ? null : [first ?? 1, last ?? calls],
      steps: $state.snapshot(this.steps),
      assignment: { id: assignment, own_session: allowsOwnSession, for_students: false },
      for_students: isForStudents,
    };
  }

  /** How many calls the first session has. A written one gains a call with each reply. */
  get calls(): number {
    const session = this.#viewer()?.session;
    return session?.idInLesson === null && !this.isPreviewing
      ? session.calls.length
      : this.start.calls;
  }

  noteSaved(path: string): void {
    const { work } = this;
    [work.savedAs, work.saved] = [path, contentOf(work)];
    if (path !== this.start.path) return;
    const isWhole = work.privacy === 'full' && (work.first ?? work.last) === null;
    work.origin = isWhole ? SAVED_IN_PLACE : '';
  }
}
