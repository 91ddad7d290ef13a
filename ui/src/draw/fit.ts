interface Extent {
  top: number;
  bottom: number;
  lit: boolean;
}

/** The first row to show and the one after the last, as near the kept end as the lit rows allow. */
export function visibleRange(
  rows: readonly Extent[],
  room: number,
  keep: 'start' | 'end',
): [number, number] {
  const firstToReach = (last: number): number =>
    rows.findIndex((row, at) => at === last || (rows[last]?.bottom ?? 0) - row.top <= room);
  const firstLit = rows.findIndex((row) => row.lit);
  const wantedLast = keep === 'end' ? rows.length - 1 : rows.findLastIndex((row) => row.lit);
  const first = Math.max(
    0,
    Math.min(firstToReach(Math.max(0, wantedLast)), firstLit < 0 ? Infinity : firstLit),
  );
  const top = rows[first]?.top ?? 0;
  const end = rows.findIndex((row, at) => at > first && row.bottom - top > room);
  return [first, end < 0 ? rows.length : end];
}
