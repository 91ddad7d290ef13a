import type { Paint } from './paints';
import { NAMES } from './names';
import { estimate } from '../format';

/** What a strip shows, summed by kind in the order in which the kinds first appear. */
export function tableOfStrip(segments: readonly { paint: Paint; tokens: number }[]): string[][] {
  const sums = new Map<Paint, number>();
  for (const { paint, tokens } of segments) sums.set(paint, (sums.get(paint) ?? 0) + tokens);
  const rows = [...sums].filter(([, tokens]) => tokens > 0);
  return [
    ['Kind', 'Tokens'],
    ...rows.map(([paint, tokens]) => [NAMES.get(paint) ?? 'role labels', estimate(tokens)]),
  ];
}
