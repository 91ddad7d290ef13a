export interface Latest<Value> {
  /** The last one stays until the next comes. */
  readonly value: Value | null;
  readonly error: string;
  /** Whether it is the answer to the question as it stands. */
  readonly isCurrent: boolean;
}

/** Keeps an answer current with its question, which is null while there is none. One is under way at a time. */
export function latest<Question, Value>(
  question: () => Question | null,
  ask: (question: Question) => Promise<Value>,
): Latest<Value> {
  let outcome = $state.raw<{ value: Value | null; error: string }>({ value: null, error: '' });
  let isCurrent = $state(false);
  let underWay = Promise.resolve();

  $effect(() => {
    const asked = $state.snapshot(question()) as Question | null;
    let isStale = false;
    isCurrent = false;
    underWay = underWay.then(async () => {
      if (isStale) return;
      try {
        outcome = { value: asked === null ? null : await ask(asked), error: '' };
      } catch (cause) {
        outcome = { value: null, error: String(cause) };
      }
      isCurrent = !isStale;
    });
    return () => (isStale = true);
  });

  return {
    get value() {
      return outcome.value;
    },
    get error() {
      return outcome.error;
    },
    get isCurrent() {
      return isCurrent;
    },
  };
}
