/** The words that the user is shown for any failure. */
export function messageOf(failure: unknown): string {
  const hasMessage = typeof failure === 'object' && failure !== null && 'message' in failure;
  return String(hasMessage ? failure.message : failure);
}

interface Outcome<Input, Value> {
  /** The last answer stays until the next comes, so that nothing flickers. */
  value: Value | null;
  /** The input that `value` answers. */
  input: Input | null;
  error: string;
}

export interface Query<Input, Value> extends Readonly<Outcome<Input, Value>> {
  /** Whether the input as it now stands has been answered. */
  readonly isCurrent: boolean;
}

export interface QueryOptions<Input, Value> {
  /** How long a request may hold up the next one. Without this, one runs at a time. */
  waitMilliseconds?: number;
  onanswer?: (value: NonNullable<Value>, input: Input) => void;
}

/**
 * Asks again whenever anything that `readInput` reads changes. A null input has a null answer.
 *
 * Inputs that are replaced while they wait are never asked. An answer is shown unless a newer one
 * already is, so that the picture follows a drag. Nothing arrives once the calling component is gone.
 */
export function query<Input, Value>(
  readInput: () => Input | null,
  ask: (input: Input, replaced: AbortSignal) => Promise<Value>,
  { waitMilliseconds, onanswer }: QueryOptions<Input, Value> = {},
): Query<Input, Value> {
  let outcome = $state.raw<Outcome<Input, Value>>({ value: null, input: null, error: '' });
  let isCurrent = $state(false);
  let [lastAsked, lastShown] = [0, 0];
  let queue = Promise.resolve();

  async function run(input: Input | null, number: number, replaced: AbortSignal): Promise<void> {
    const next: Outcome<Input, Value> = { value: null, input, error: '' };
    try {
      if (input !== null) next.value = await ask(input, replaced);
    } catch (failure) {
      next.error = messageOf(failure);
    }
    // A replaced request that has no answer may have been cancelled by its successor.
    if (number < lastShown || (replaced.aborted && next.value === null)) return;
    lastShown = number;
    outcome = next;
    isCurrent = !replaced.aborted;
    if (input !== null && next.value != null) onanswer?.(next.value, input);
  }

  $effect(() => {
    const input = $state.snapshot(readInput()) as Input | null;
    const number = ++lastAsked;
    const request = new AbortController();
    isCurrent = false;
    queue = queue.then(() => {
      if (request.signal.aborted) return;
      const running = run(input, number, request.signal);
      if (waitMilliseconds === undefined) return running;
      return Promise.race([running, pause(waitMilliseconds)]);
    });
    return () => request.abort();
  });
  $effect(() => () => (lastShown = Infinity));

  return {
    get value() {
      return outcome.value;
    },
    get input() {
      return outcome.input;
    },
    get error() {
      return outcome.error;
    },
    get isCurrent() {
      return isCurrent;
    },
  };
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((done) => setTimeout(done, milliseconds));
}

/** Work that the user starts, such as saving, and why it last failed. */
export class Action {
  isRunning = $state(false);
  error = $state('');

  async run(work: () => Promise<unknown>): Promise<void> {
    this.isRunning = true;
    this.error = '';
    try {
      await work();
    } catch (failure) {
      this.error = messageOf(failure);
    }
    this.isRunning = false;
  }
}
