// A call laid out at true scale, as the gauge and the map draw it.
import type { BlockId } from '../backend';
import type { Paint } from '../draw/paints';
import { pairUp, startsMessage, type BlockLookup, type Frame, type Pair } from './frame';
import { mix } from './motion';
import { perBlock } from './per-block';

export interface Segment {
  key: string;
  paint: Paint;
  tokens: number;
  block?: BlockId;
  fresh?: boolean;
}

export const segmentOfBlock = perBlock((id, lookUp): Segment => {
  const { category, tokens } = lookUp(id);
  return { key: `${id}`, paint: category, tokens, block: id, fresh: false };
});

const labelKeys = perBlock((id) => `label ${id}`);

export function segmentsOf(frame: Frame, lookUp: BlockLookup): Segment[] {
  const [segmentOf, labelKeyOf] = [segmentOfBlock(lookUp), labelKeys(lookUp)];
  const label = frame.call.label_tokens;
  const segments: Segment[] = [];
  let previous;
  for (const id of frame.sequence) {
    const block = lookUp(id);
    const fresh = frame.fresh.has(id);
    if (startsMessage(block, previous))
      segments.push({
        key: labelKeyOf(id),
        paint: 'role_labels',
        tokens: label,
        block: undefined,
        fresh,
      });
    segments.push(fresh ? { ...segmentOf(id), fresh } : segmentOf(id));
    previous = block;
  }
  // What a log leaves out is mostly the head of the request.
  const remainder = frame.call.remainder;
  const tokens = Math.max(0, remainder?.tokens ?? 0);
  if (remainder?.unlogged) segments.unshift({ key: 'unlogged', paint: 'remainder', tokens });
  else segments.push({ key: 'difference', paint: 'remainder', tokens });
  return segments;
}

export interface Blend {
  /** The segments for any progress of leaving and of growing. */
  at: (leave: number, grow: number) => Segment[];
  /** Rounds a progress to whole pixels of movement, so that the same picture is not drawn again. */
  snap: (progress: number, pixelsPerToken: number) => number;
}

/** Prepares a step between two calls. */
export function blendSegments(earlier: Segment[], later: Segment[]): Blend {
  if (earlier === later) return { at: () => later, snap: () => 1 };
  const moving = (leave: number, grow: number, pairs: Pair<Segment>[]): Segment[] =>
    pairs.flatMap(({ earlier, later }) => {
      const segment = later ?? earlier;
      const tokens = mix(earlier?.tokens ?? 0, later?.tokens ?? 0, later ? grow : leave);
      return segment ? [{ ...segment, tokens, fresh: later?.fresh }] : [];
    });
  // After the first, which may be the remainder, nearly all of a long call stays as it is.
  const first = earlier[0]?.key === later[0]?.key ? 1 : 0;
  let end = first;
  while (end < later.length && isSame(earlier[end], later[end])) end++;
  const head = pairUp(earlier.slice(0, first), later.slice(0, first));
  const staying = later.slice(first, end);
  const tail = pairUp(earlier.slice(end), later.slice(end));
  const travel = [...head, ...tail].reduce(
    (sum, { earlier, later }) => sum + Math.abs((later?.tokens ?? 0) - (earlier?.tokens ?? 0)),
    0,
  );
  return {
    at: (leave, grow) => moving(leave, grow, head).concat(staying, moving(leave, grow, tail)),
    snap(progress, pixelsPerToken) {
      const pixels = Math.max(1, Math.ceil(travel * pixelsPerToken));
      return Math.round(progress * pixels) / pixels;
    },
  };
}

function isSame(one: Segment | undefined, other: Segment | undefined): boolean {
  return one?.key === other?.key && one?.tokens === other?.tokens;
}

export function segmentAt<T extends Segment>(segments: readonly T[], token: number): T | undefined {
  let end = 0;
  return segments.find((segment) => (end += segment.tokens) > token);
}
