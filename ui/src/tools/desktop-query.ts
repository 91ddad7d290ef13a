import { askDesktop, type DesktopAnswers, type DesktopQueries } from '../backend';
import { query, type Query } from '../query.svelte';

/** Keeps the app's answer to one kind of request current. The tool shows its failure. */
export function desktopAnswerTo<Kind extends keyof DesktopQueries>(
  kind: Kind,
  readQuery: () => DesktopQueries[Kind] | null,
): Query<DesktopQueries[Kind], DesktopAnswers[Kind]> {
  return query(readQuery, (asked) => askDesktop(kind, asked));
}
