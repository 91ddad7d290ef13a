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
