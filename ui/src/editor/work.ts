// A lesson while it is made or edited, as its draft keeps it.
import type {
  BlockEdit,
  BlockId,
  EditorStart,
  Privacy,
  SessionNames,
  Step,
  Task,
  ViewState,
  WrittenWindow,
} from '../backend';
import { emptyContent } from './blocks';

/** The fields of a picture that point at blocks. */
interface Pointers<Block> {
  highlight: Block[];
  select: Block | null;
  place: { block: Block | null; token: number } | null;
}

/** Ids shift when blocks come and go, so the work holds the names that blocks have in the file. */
export type NamedState = Omit<ViewState, keyof Pointers<string>> & Pointers<string>;
export type NamedStep = NamedState & Omit<Step, keyof ViewState | 'tasks'> & { tasks: Task[] };

/** All that Undo covers. */
export interface LessonContent {
  title: string;
  description: string;
  first: number | null;
  last: number | null;
  steps: NamedStep[];
  edits: BlockEdit[];
  /** Null for the lesson's own. */
  model: string | null;
  allowsOwnSession: boolean;
}

export interface LessonWork extends LessonContent {
  privacy: Privacy;
  /** What hand-ins call the assignment. Empty until it is first needed. */
  assignment: string;
  /** The source's title, steps and number of calls when this work began, as JSON. */
  origin: string;
  /** The content as it began or was last saved, as JSON. */
  saved: string;
  savedAs: string | null;
}

/** The origin of work that was saved whole in its source's place, and so still fits it. */
export const SAVED_IN_PLACE = 'saved in place';

export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(5));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function namesIn(all: SessionNames[], session: string | null): string[] {
  return all.find((each) => each.session === session)?.blocks ?? [];
}

function pointers<From, To>(from: Pointers<From>, find: (block: From) => To | null): Pointers<To> {
  const { highlight, select, place } = from;
  const placed = place && place.block !== null ? find(place.block) : null;
  return {
    highlight: highlight.map(find).filter((block) => block !== null),
    select: select === null ? null : find(select),
    place: place && (place.block === null || placed !== null) ? { ...place, block: placed } : null,
  };
}

export function named(state: ViewState | NamedState, all: SessionNames[]): NamedState {
  const names = namesIn(all, state.session);
  const find = (block: BlockId | string): string | null =>
    typeof block === 'string' ? block : (names[block] ?? null);
  return { ...state, ...pointers<BlockId | string, string>(state, find) };
}

/** A block that is switched off is left out. */
export function numbered(step: NamedStep, all: SessionNames[]): Step {
  const names = namesIn(all, step.session);
  const find = (name: string): BlockId | null =>
    names.includes(name) ? names.indexOf(name) : null;
  return { ...step, ...pointers(step, find) };
}

function namedStep(step: Step | NamedStep, all: SessionNames[]): NamedStep {
  return { ...step, ...named(step, all), tasks: step.tasks ?? [] };
}

export function contentOf(work: LessonContent): string {
  const { title, description, first, last, steps, edits, model, allowsOwnSession } = work;
  return JSON.stringify({ title, description, first, last, steps, edits, model, allowsOwnSession });
}

/** A lesson keeps its text by default, and a log does not. */
export function freshWork(start: EditorStart): LessonWork {
  const { title, description, steps, calls, assignment, is_lesson: isLesson } = start;
  const isBlank = start.key === '';
  const blocks = (['system', 'user'] as const).map(emptyContent);
  const content: LessonContent = {
    title,
    description,
    first: null,
    last: null,
    steps: steps.map((step) => namedStep(structuredClone(step), start.names)),
    edits: isBlank
      ? additionsOf(blocks.map((block) => ({ ...block, on: true, copied: null })))
      : [],
    model: null,
    allowsOwnSession: assignment?.own_session ?? false,
  };
  return {
    ...content,
    privacy: isLesson || isBlank ? 'full' : 'structure',
    // A copy of a bundled lab must not be graded by the bundled key.
    assignment: (start.path && assignment?.id) || '',
    origin: JSON.stringify(isLesson ? { title, steps, calls } : null),
    saved: contentOf(content),
    savedAs: null,
  };
}

function additionsOf(blocks: WrittenWindow['blocks']): BlockEdit[] {
  return blocks.flatMap(({ on, copied, ...content }, at): BlockEdit[] => {
    const [block, after] = [`written-${at + 1}`, at === 0 ? null : `written-${at}`];
    const isCopied = copied !== null;
    const tokens = copied?.tokens ?? null;
    const added: BlockEdit = {
      session: null,
      block,
      kind: 'add',
      after,
      content,
      tokens,
      is_copied: isCopied,
    };
    return on ? [added] : [added, { session: null, block, kind: 'switch', on }];
  });
}

/** What earlier releases kept: a lesson's steps, or a window that was written or copied. */
type EarlierWork = Partial<LessonWork> & { written?: (WrittenWindow & { title: string }) | null };

export function migrated(stored: EarlierWork, start: EditorStart): Partial<LessonWork> {
  if (stored.saved !== undefined) return stored;
  const { written, ...rest } = stored;
  if (written) {
    const privacy = written.blocks.some((block) => block.copied) ? 'structure' : 'full';
    return {
      title: written.title,
      model: written.model,
      edits: additionsOf(written.blocks),
      privacy,
    };
  }
  const fresh = freshWork(start);
  const steps = (stored.steps ?? []).map((step) => namedStep(step, start.names));
  if (stored.origin !== undefined) return { ...rest, steps };
  // A draft of release 0.1 holds only the steps that were added, and was masked without being asked.
  return {
    ...rest,
    title: stored.title || fresh.title,
    steps: [...fresh.steps, ...steps],
    privacy: stored.privacy === 'masked' ? fresh.privacy : (stored.privacy ?? fresh.privacy),
  };
}
