import { files } from '../backend/files';

export interface Draft<Work> {
  /** Deeply reactive. Each change is on the disk a moment later. */
  work: Work;
  /** False until any earlier work has been read. */
  readonly isLoaded: boolean;
  /** Whether it is the work of an earlier visit. */
  readonly isRestored: boolean;
  /** Why it cannot be kept, if it cannot. */
  readonly error: string;
  discard: () => void;
}

/** Unsaved work that survives a crash. To be called while a component starts. */
export function draftOf<Work extends object>(name: string, fresh: () => Work): Draft<Work> {
  const draft = $state({
    work: fresh(),
    isLoaded: false,
    isRestored: false,
    error: '',
    discard: (): void => {
      draft.work = fresh();
      draft.isRestored = false;
    },
  });
  let onDisk = JSON.stringify(draft.work);
  let wanted = onDisk;
  let writing = Promise.resolve();
  const complain = (cause: unknown): void => void (draft.error = String(cause));

  files
    .loadDraft(name)
    .then((earlier) => {
      // Fields that a later release adds get their usual values.
      const work = { ...fresh(), ...(earlier as Partial<Work> | null) };
      draft.isRestored = JSON.stringify(work) !== onDisk;
      onDisk = JSON.stringify(work);
      draft.work = work;
    }, complain)
    .finally(() => (draft.isLoaded = true));

  $effect(() => {
    if (!draft.isLoaded) return;
    wanted = JSON.stringify(draft.work);
    // One write at a time, and always of the newest state.
    writing = writing.then(async () => {
      if (wanted === onDisk) return;
      onDisk = wanted;
      await files.keepDraft(name, JSON.parse(wanted)).catch(complain);
    });
  });

  return draft;
}
