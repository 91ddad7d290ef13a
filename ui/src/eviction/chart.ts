const COLOURS = ['var(--accent)', '#d97400', 'var(--live)', '#c0208c', 'var(--ink)'];
const DASHES = ['none', '10 5', '3 4', '14 4 3 4'];

/** The line of the shown strategy at `rank`. Strategies that are not shown have the rank -1. */
export function lineStyle(rank: number): { colour: string; dashes: string; weight: number } {
  return {
    colour: COLOURS[rank % COLOURS.length] ?? 'var(--line)',
    dashes: DASHES[rank % DASHES.length] ?? 'none',
    weight: rank < 0 ? 0.06 : 0.15,
  };
}

/** Round ticks from 0 to at least `highest`. */
export function roundScale(highest: number): number[] {
  const magnitude = 10 ** Math.floor(Math.log10(highest / 4));
  const step =
    [1, 2, 5, 10].map((round) => round * magnitude).find((step) => 5 * step >= highest) ?? highest;
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => index * step);
}

export function roundTicksBetween(lowest: number, highest: number): number[] {
  const offsets = roundScale(Math.max(5, highest - lowest));
  const step = offsets[1] ?? 1;
  const first = Math.ceil(lowest / step) * step;
  return offsets.map((offset) => first + offset).filter((tick) => tick <= highest);
}
