const MOST_STATES = 200;
const TYPING_PAUSE_MILLISECONDS = 1500;

/** Undo and redo, for states that are never changed in place. */
export class History<State> {
  #past = $state.raw<State[]>([]);
  #future = $state.raw<State[]>([]);
  #last = { kind: '', time: 0 };

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** To be called before each change. Changes of one `kind` in quick succession are undone together. */
  record(state: State, kind = ''): void {
    const time = performance.now();
    const goesOn =
      kind !== '' && kind === this.#last.kind && time - this.#last.time < TYPING_PAUSE_MILLISECONDS;
    if (!goesOn) this.#past = [...this.#past.slice(-MOST_STATES), state];
    this.#future = [];
    this.#last = { kind, time };
  }

  undo(state: State): State {
    const earlier = this.#past.at(-1);
    if (earlier === undefined) return state;
    this.#past = this.#past.slice(0, -1);
    this.#future = [...this.#future, state];
    this.#last.kind = '';
    return earlier;
  }

  redo(state: State): State {
    const later = this.#future.at(-1);
    if (later === undefined) return state;
    this.#future = this.#future.slice(0, -1);
    this.#past = [...this.#past, state];
    return later;
  }
}

/** Undoes or redoes on Ctrl+Z, Ctrl+Shift+Z and Ctrl+Y. */
export function handleUndoKey(event: KeyboardEvent, undo: () => void, redo: () => void): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !['z', 'y'].includes(key)) return;
  event.preventDefault();
  (key === 'y' || event.shiftKey ? redo : undo)();
}
