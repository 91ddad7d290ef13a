import { askProgram, type ProgramAnswers, type ProgramQueries } from '../backend';
import { query, type Query } from '../query.svelte';

/** Keeps the program's answer to one kind of request current. The tool shows its failure. */
export function programAnswerTo<Kind extends keyof ProgramQueries>(
  kind: Kind,
  readQuery: () => ProgramQueries[Kind] | null,
): Query<ProgramQueries[Kind], ProgramAnswers[Kind]> {
  return query(readQuery, (asked) => askProgram(kind, asked));
}
