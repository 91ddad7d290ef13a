// Queries about the open session. They follow its updates, and the screen shows their failures.
import { createContext } from 'svelte';

import { ask, type Answers, type BlockId, type PanelAnswer, type Queries } from '../backend';
import type { Piece } from '../layout';
import { query, type Query, type QueryOptions } from '../query.svelte';
import type { BlockStore } from './block-store.svelte';
import type { Session } from './session.svelte';

interface QueryScope {
  session: Session;
  /** The queries of the components on screen. */
  queries: Set<Query<unknown, unknown>>;
}

export const [getQueryScope, setQueryScope] = createContext<QueryScope>();

export function sessionQuery<Input, Value>(
  readInput: () => Input | null,
  request: (input: Input, replaced: AbortSignal) => Promise<Value>,
  options?: QueryOptions<Input, Value>,
): Query<Input, Value> {
  const { session, queries } = getQueryScope();
  const readWithRevision = (): Input | null => {
    void session.latest.revision;
    return readInput();
  };
  const result = query(readWithRevision, request, options);
  $effect(() => {
    queries.add(result);
    return () => queries.delete(result);
  });
  return result;
}

export function answerTo<Kind extends keyof Queries>(
  kind: Kind,
  readQuery: () => Queries[Kind] | null,
): Query<Queries[Kind], Answers[Kind]> {
  return sessionQuery(readQuery, (query) => ask(kind, query));
}

/** Fetches into the store what it lacks of these pieces, a batch at a time. */
export function keepFetched<Value>(
  store: BlockStore<Value>,
  readPieces: () => readonly Piece[],
  request: (blocks: BlockId[]) => Promise<Value[]>,
): void {
  // A request may start after its component has gone, when the pieces can no longer be read.
  let wanted: readonly Piece[] = [];
  sessionQuery(
    () => store.nextBatch((wanted = readPieces())),
    (batch) => store.fetch(batch, wanted, request),
  );
}

type PanelAnswers = { [Each in PanelAnswer as Each['kind']]: Each['value'] };

export function panelAnswer<Kind extends keyof PanelAnswers>(
  panel: Kind,
  readCall: () => number,
): Query<number, PanelAnswers[Kind] | null> {
  return sessionQuery(readCall, async (call) => {
    const answer = await ask('panel', { panel, call });
    return (answer?.value as PanelAnswers[Kind] | undefined) ?? null;
  });
}
