// What is drawn over the layers.
import type { CallView } from '../backend';
import type { Calls } from '../layout';

/** A limit that is further above the largest call would flatten the layers. */
const MOST_HEADROOM = 2;
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export interface LimitRun extends Calls {
  window: number;
  isAssumed: boolean;
}

/** Such as "150k". */
export function briefly(tokens: number): string {
  return COMPACT.format(tokens).replace('K', 'k');
}

/** Where a call starts, as a CSS percentage of the chart's width. */
export function leftOf(call: number, { first, end }: Calls): string {
  return `${(100 * (call - first)) / (end - first)}%`;
}

/** The stretches of calls that have one limit. */
export function limitRuns(all: readonly CallView[], { first, end }: Calls): LimitRun[] {
  const runs: LimitRun[] = [];
  for (let call = first; call < end; call++) {
    const [limit, last] = [all[call]?.limit, runs.at(-1)];
    if (!limit) continue;
    if (last?.window === limit.window) last.end = call + 1;
    else
      runs.push({
        first: call,
        end: call + 1,
        window: limit.window,
        isAssumed: limit.source === 'assumed',
      });
  }
  return runs;
}

/** The tokens at the chart's upper edge. */
export function topOf(peak: number, limits: readonly LimitRun[]): number {
  const near = limits.filter(({ window }) => window <= MOST_HEADROOM * peak);
  return near.reduce((top, { window }) => Math.max(top, window), Math.max(1, peak));
}

/** The compactions that are at least `least` calls apart, each with the calls up to the next. */
export function compactionMarks(
  all: readonly CallView[],
  { first, end }: Calls,
  least: number,
): Calls[] {
  const marks: Calls[] = [];
  for (let call = first; call < end; call++) {
    const last = marks.at(-1);
    if (!all[call]?.compacted || (last && call - last.first < least)) continue;
    if (last) last.end = call;
    marks.push({ first: call, end });
  }
  return marks;
}
