// A call laid out at true scale, as the gauge and the map draw it.
import type { BlockId } from '../backend';
import type { Paint } from '../draw/paints';
import { pairUp, startsMessage, type BlockLookup, type Frame } from './frame';
import { mix, type Motion } from './motion';

export interface Segment {
  key: string;
  paint: Paint;
  tokens: number;
  block?: BlockId;
  fresh?: boolean;
}

export function segmentsOf(frame: Frame, lookUp: BlockLookup): Segment[] {
  const segments: Segment[] = [];
  let previous;
  for (const id of frame.sequence) {
    const block = lookUp(id);
    const fresh = frame.fresh.has(id);
    if (startsMessage(block, previous)) {
      segments.push({
        key: `label ${id}`,
        paint: 'role_labels',
        tokens: frame.call.label_tokens,
        fresh,
      });
    }
    segments.push({ key: `${id}`, paint: block.category, tokens: block.tokens, block: id, fresh });
    previous = block;
  }
  // What a log leaves out is mostly the head of the request.
  const remainder = frame.call.remainder;
  const tokens = Math.max(0, remainder?.tokens ?? 0);
  if (remainder?.unlogged) segments.unshift({ key: 'unlogged', paint: 'remainder', tokens });
  else segments.push({ key: 'difference', paint: 'remainder', tokens });
  return segments;
}

/** Prepares a step, and returns its segments for any progress of leaving and of growing. */
export function blendSegments(
  motion: Motion,
  lookUp: BlockLookup,
): (leave: number, grow: number) => Segment[] {
  const later = segmentsOf(motion.later, lookUp);
  if (motion.earlier === motion.later) return () => later;
  const pairs = pairUp(segmentsOf(motion.earlier, lookUp), later);
  return (leave, grow) =>
    pairs.flatMap(({ earlier, later }) => {
      const segment = later ?? earlier;
      const tokens = mix(earlier?.tokens ?? 0, later?.tokens ?? 0, later ? grow : leave);
      return segment ? [{ ...segment, tokens, fresh: later?.fresh }] : [];
    });
}

export function segmentAt<T extends Segment>(segments: readonly T[], token: number): T | undefined {
  let end = 0;
  return segments.find((segment) => (end += segment.tokens) > token);
}
