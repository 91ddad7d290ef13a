// Queries about the open session. They follow its updates, and the screen shows their failures.
import { createContext } from 'svelte';

import { backend, type Answers, type QuestionOf } from '../backend';
import { query, type Query, type QueryOptions } from '../query.svelte';
import type { Session } from './session.svelte';

export interface QueryScope {
  session: Session;
  /** The queries of the components on screen. */
  queries: Set<Query<unknown, unknown>>;
}

export const [getQueryScope, setQueryScope] = createContext<QueryScope>();

export function sessionQuery<Input, Value>(
  readInput: () => Input | null,
  ask: (input: Input, replaced: AbortSignal) => Promise<Value>,
  options?: QueryOptions<Input, Value>,
): Query<Input, Value> {
  const { session, queries } = getQueryScope();
  const readWithRevision = (): Input | null => {
    void session.latest.revision;
    return readInput();
  };
  const result = query(readWithRevision, ask, options);
  $effect(() => {
    queries.add(result);
    return () => queries.delete(result);
  });
  return result;
}

export function explain<Kind extends keyof Answers>(
  question: () => QuestionOf<Kind>,
): Query<QuestionOf<Kind>, Answers[Kind]> {
  return sessionQuery(question, (asked) => backend.explain<Kind>(asked));
}
