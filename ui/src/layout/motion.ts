// A step is a pure function of its progress, so going back plays it exactly in reverse.
import { clamp } from '../format';
import type { Beat, CallView } from '../generated/types';
import type { Frame } from './frame';
import type { Segment } from './layout';

/** How far each part of a step has come, from 0 to 1. */
export interface Phases {
  /** Removed blocks are struck out, and then leave. */
  strike: number;
  leave: number;
  /** The reply joins the sequence. */
  join: number;
  arrive: number;
  send: number;
  /** The model writes its new reply. */
  write: number;
}

/** The picture between two calls. At rest, both are the same call. */
export interface Motion {
  earlier: Frame;
  later: Frame;
}

const STEP_MILLISECONDS = 2000;
/** The part of a step that a removal takes, when there is one. */
const REMOVAL_SHARE = 0.42;
/** Where each beat ends, as a share of the step after any removal. */
const BEAT_ENDS = { leaving: 0, joined: 0.16, arrived: 0.42, sent: 0.7 };
const STRUCK_AT = 0.18;

/** A moment of a step at which it can stop. Null is its end, when the reply is written. */
export type Stop = Beat | 'start' | null;

export const BEATS: Beat[] = ['leaving', 'joined', 'arrived', 'sent'];

export function removes({ earlier, later }: Motion): boolean {
  if (earlier.sequence.every((id, at) => later.sequence[at] === id)) return false;
  const staying = new Set(later.sequence);
  return earlier.sequence.some((id) => !staying.has(id));
}

export function duration(hasRemoval: boolean): number {
  return hasRemoval ? STEP_MILLISECONDS / (1 - REMOVAL_SHARE) : STEP_MILLISECONDS;
}

export function ease(progress: number, from = 0, to = 1): number {
  const t = clamp((progress - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

export function mix(from: number, to: number, progress: number): number {
  return from + (to - from) * progress;
}

export function phasesAt(progress: number, hasRemoval: boolean): Phases {
  const start = hasRemoval ? REMOVAL_SHARE : 0;
  const rest = (progress - start) / (1 - start);
  return {
    strike: hasRemoval ? ease(progress, 0, 0.04) : 1,
    leave: hasRemoval ? ease(progress, 0.2, REMOVAL_SHARE) : ease(rest, 0, 0.15),
    join: ease(rest, 0, 0.15),
    arrive: ease(rest, 0.17, 0.41),
    send: ease(rest, 0.43, 0.69),
    write: progress >= 1 ? 1 : clamp((rest - 0.71) / 0.29, 0, 1),
  };
}

export function progressAt(stop: Stop, hasRemoval: boolean): number {
  if (stop === null) return 1;
  if (stop === 'start') return 0;
  if (!hasRemoval) return BEAT_ENDS[stop];
  return stop === 'leaving' ? STRUCK_AT : mix(REMOVAL_SHARE, 1, BEAT_ENDS[stop]);
}

/** The beats that a step has. A reply that is dropped at once never joins. */
export function beatsOf(motion: Motion): Beat[] {
  const { earlier, later } = motion;
  if (later.index === 0) return ['sent'];
  const joins = earlier.call.reply.some((id) => later.fresh.has(id));
  const lacked = [!removes(motion) && 'leaving', !joins && 'joined'];
  return BEATS.filter((beat) => !lacked.includes(beat));
}

/** Of a step's beats, the one that is under way or has just ended. */
export function beatAt(progress: number, beats: Beat[]): Beat | null {
  const hasRemoval = beats.includes('leaving');
  if (hasRemoval && progress <= REMOVAL_SHARE) return 'leaving';
  return beats.find((beat) => progress <= progressAt(beat, hasRemoval)) ?? null;
}

/** Says in words what a beat shows. */
export function describeBeat(beat: Beat | null, { compacted, rewound }: CallView): string {
  switch (beat) {
    case 'leaving':
      if (compacted) return 'A compaction removes the old blocks';
      return rewound ? 'A rewind removes blocks' : 'The harness removes blocks';
    case 'joined':
      return 'The reply joins the sequence';
    case 'arrived':
      return compacted ? 'A summary takes their place' : 'New blocks arrive';
    case 'sent':
      return 'All of it is sent to the model';
    case null:
      return 'The model writes, one token at a time';
  }
}

interface Pair<T> {
  key: string;
  earlier?: T;
  later?: T;
}

/** Pairs up the items of two states by key, in an order that suits both. */
export function pairUp<T extends { key: string }>(
  earlier: readonly T[],
  later: readonly T[],
): Pair<T>[] {
  const staying = new Set(later.map((item) => item.key));
  const before = new Map(earlier.map((item, index) => [item.key, index]));
  const pairs: Pair<T>[] = [];
  let passed = 0;
  const addLeavers = (until: number): void => {
    for (; passed < until; passed++) {
      const item = earlier[passed];
      if (item && !staying.has(item.key)) pairs.push({ key: item.key, earlier: item });
    }
  };
  for (const item of later) {
    const index = before.get(item.key);
    addLeavers(index ?? 0);
    pairs.push({
      key: item.key,
      earlier: index === undefined ? undefined : earlier[index],
      later: item,
    });
  }
  addLeavers(earlier.length);
  return pairs;
}

interface Blend {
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
  // After the first segment, which may be the unlogged part, most of a long call is unchanged.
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
