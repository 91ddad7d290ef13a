import type { SessionEntry, SessionFigures } from '../backend';
import { dollars } from '../format';
import type { ListedSession, Project } from './projects';

export type Column = 'calls' | 'peak' | 'cost' | 'date';

/** The largest or the newest comes first, unless it is reversed. */
export interface Order {
  by: Column;
  isReversed: boolean;
}

type FiguresOf = (reference: string) => SessionFigures | null | undefined;

export interface Cost {
  dollars: number;
  text: string;
}

/** Gives a session's cost with that of all its sub-agents, as its profile does. Null if none is known. */
export function costsOf(
  sessions: readonly SessionEntry[],
  figuresOf: FiguresOf,
): (reference: string) => Cost | null {
  const children: Record<string, string[]> = Object.create(null);
  for (const { ref, parent } of sessions) if (parent !== null) (children[parent] ??= []).push(ref);
  return (reference) => {
    // A set is iterated as it grows, and ends among sessions that name each other as parents.
    const family = new Set([reference]);
    for (const member of family) children[member]?.forEach((child) => family.add(child));
    const bills = [...family].map(
      (ref) => figuresOf(ref)?.[ref === reference ? 'bill' : 'own_bill'],
    );
    if (bills.every((bill) => typeof bill?.cost !== 'number')) return null;
    const sum = bills.reduce((sum, bill) => sum + (bill?.cost ?? 0), 0);
    const isPart = bills.some(
      (bill) => !bill || bill.unknown_calls + bill.calls_lacking_output > 0,
    );
    const isComputed = bills.some((bill) => bill?.computed_calls);
    const mark = isPart ? '≥' : isComputed ? '≈' : '';
    return {
      dollars: sum,
      text: `${mark}${dollars(sum, Math.max(100 * sum, 0.1))}`,
    };
  };
}

/** The projects' sessions without their sub-agents, as one list. Those that lack the figure come last. */
export function sorted(
  projects: readonly Project[],
  { isReversed }: Order,
  figureOf: (session: SessionEntry) => number | undefined,
): ListedSession[] {
  const tops = projects.flatMap(({ sessions }) => sessions.filter(({ depth }) => depth === 0));
  const keyed = tops.map((listed) => {
    const figure = figureOf(listed.session);
    return { listed, key: figure === undefined ? Number.MAX_VALUE : isReversed ? figure : -figure };
  });
  return keyed.sort((a, b) => a.key - b.key).map(({ listed }) => listed);
}
