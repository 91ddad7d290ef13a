import { untrack } from 'svelte';

import { backend, type Answers, type QuestionOf } from '../backend';
import type { Stage } from './stage.svelte';

export interface Answered<Kind extends keyof Answers> {
  /** The last answer stays until the next one comes, so that nothing flickers. */
  value: Answers[Kind] | null;
  error: string;
}

/** Keeps an answer current with its question and the session. One question is under way at a time. */
export function answerTo<Kind extends keyof Answers>(
  stage: () => Stage,
  question: () => QuestionOf<Kind>,
): Readonly<Answered<Kind>> {
  let answered = $state.raw<Answered<Kind>>({ value: null, error: '' });
  let underWay: Promise<unknown> = Promise.resolve();

  $effect(() => {
    const asked = question();
    void stage().session.latest.revision;
    let isStale = false;
    underWay = underWay.then(async () => {
      if (isStale) return;
      answered = await backend.explain<Kind>(asked).then(
        (value) => ({ value, error: '' }),
        (cause) => ({ value: null, error: String(cause) }),
      );
    });
    untrack(() => stage().waitFor(underWay));
    return () => (isStale = true);
  });

  $effect(() => {
    const own = stage();
    own.refusal = answered.error;
    return () => (own.refusal = '');
  });

  return {
    get value() {
      return answered.value;
    },
    get error() {
      return answered.error;
    },
  };
}
