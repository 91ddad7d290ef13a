import type { Lane } from '../backend';

/** Each call that misses something, with the first call at which any of that was removed. */
export function missMarksOf(lanes: readonly Lane[]): { call: number; wentAt: number }[] {
  const earliest = new Map<number, number>();
  for (const { misses, simulation } of lanes) {
    const wentAt = new Map(misses.map(({ block, call }) => [block, call]));
    for (const { call, blocks } of misses.length > 0 ? simulation.removals : []) {
      for (const block of blocks) if (call < (wentAt.get(block) ?? 0)) wentAt.set(block, call);
    }
    for (const { call, block } of misses)
      earliest.set(call, Math.min(earliest.get(call) ?? call, wentAt.get(block) ?? call));
  }
  return [...earliest].map(([call, wentAt]) => ({ call, wentAt }));
}
