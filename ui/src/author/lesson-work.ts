import type { LessonStart, Privacy, Step } from '../backend';

/** A lesson while it is made or edited. */
interface LessonWork {
  title: string;
  first: number | null;
  last: number | null;
  steps: Step[];
  privacy: Privacy;
  /** The open lesson's title, steps and number of calls when this work began, as JSON. */
  origin: string;
  /** Where it was last saved. */
  savedAs: string | null;
}

function originOf(lesson: LessonStart | null): string {
  return JSON.stringify(
    lesson && { title: lesson.title, steps: lesson.steps, calls: lesson.calls },
  );
}

/** A lesson keeps its text by default, and a log does not. */
export function freshWork(lesson: LessonStart | null): LessonWork {
  return {
    title: lesson?.title ?? '',
    first: null,
    last: null,
    steps: structuredClone(lesson?.steps ?? []),
    privacy: lesson ? 'full' : 'structure',
    origin: originOf(lesson),
    savedAs: null,
  };
}

/** A draft of release 0.1 holds only the steps that were added, and was masked without being asked. */
export function migrated(
  stored: Partial<LessonWork>,
  lesson: LessonStart | null,
): Partial<LessonWork> {
  if (stored.origin !== undefined) return stored;
  const fresh = freshWork(lesson);
  return {
    ...stored,
    title: stored.title || fresh.title,
    steps: [...fresh.steps, ...(stored.steps ?? [])],
    privacy: stored.privacy === 'masked' ? fresh.privacy : (stored.privacy ?? fresh.privacy),
  };
}

/** Whether the work holds changes that are neither in the lesson that it began from nor in the one that is open. */
export function hasUnsavedChanges(work: LessonWork, lesson: LessonStart | null): boolean {
  const began = JSON.parse(work.origin) as LessonStart | null;
  const words = (each: LessonWork | LessonStart | null): string =>
    JSON.stringify([each?.title, each?.steps]);
  return ![words(began), words(lesson)].includes(words(work));
}
