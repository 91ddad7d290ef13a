// Where each row is at any moment of a step. Places are in rows from the top.
import type { BlockId } from '../backend';
import { ease, mix, pairUp, type Motion, type Phases } from '../layout';
import type { Row } from './rows';

/** How far below the last row the reply stands. */
export const REPLY_OFFSET = 0.8;

export interface Pose {
  row: Row;
  place: number;
  /** Sideways, as a share of the row's width. */
  shift: number;
  opacity: number;
  struck: number;
}

/** Prepares a step, and returns the rows' poses for any of its moments. */
export function animateRows(
  motion: Motion,
  earlier: Row[],
  later: Row[],
): (phases: Phases) => Pose[] {
  const [before, after] = [placesOf(earlier), placesOf(later)];
  const reply = new Set(motion.earlier.call.reply);
  const placeIn = (places: Map<BlockId, number>, row: Row): number | undefined =>
    row.blocks.map((id) => places.get(id)).find((place) => place !== undefined);

  const pairs = pairUp(earlier, later);
  const arrivals = later.filter(
    (row) => !earlier.some(({ key }) => key === row.key) && placeIn(before, row) === undefined,
  );
  const animations = pairs.flatMap((pair): ((phases: Phases) => Pose)[] => {
    const row = pair.later ?? pair.earlier;
    if (!row) return [];
    const still = { row, shift: 0, opacity: 1, struck: 0 };
    const from = pair.earlier ? earlier.indexOf(pair.earlier) : placeIn(before, row);
    const to = pair.later ? later.indexOf(pair.later) : placeIn(after, row);

    if (from !== undefined && to !== undefined) {
      // The row stays, or slides into or out of a fold.
      const [start, end] = [pair.earlier ? 1 : 0, pair.later ? 1 : 0];
      return [
        ({ join }) => ({
          ...still,
          row: join < 0.5 ? (pair.earlier ?? row) : row,
          place: mix(from, to, join),
          opacity: mix(start, end, join),
        }),
      ];
    }
    if (from !== undefined) {
      return [
        ({ strike, leave }) => ({
          ...still,
          place: from,
          shift: -0.3 * leave,
          opacity: 1 - leave,
          struck: strike,
        }),
      ];
    }
    const place = to ?? 0;
    if (row.blocks.some((id) => reply.has(id))) {
      const start = earlier.length + REPLY_OFFSET;
      return [
        ({ join }) => ({ ...still, place: mix(start, place, join), opacity: ease(join, 0, 0.25) }),
      ];
    }
    const delay = (0.5 * arrivals.indexOf(row)) / arrivals.length;
    return [
      ({ arrive }) => {
        const own = ease(arrive, delay, delay + 0.5);
        return { ...still, place, shift: 0.3 * (1 - own), opacity: own };
      },
    ];
  });
  return (phases) => animations.map((poseAt) => poseAt(phases));
}

function placesOf(rows: Row[]): Map<BlockId, number> {
  const places = new Map<BlockId, number>();
  rows.forEach((row, place) => row.blocks.forEach((id) => places.set(id, place)));
  return places;
}
