// A step is a pure function of its progress, so going back plays it exactly in reverse.
import type { CallView } from '../backend';
import { clamp } from '../format';
import type { Frame } from './frame';

/** How far each part of a step has come, from 0 to 1. */
export interface Phases {
  /** Removed blocks are struck out, and then leave. */
  strike: number;
  leave: number;
  /** The reply joins the sequence, and the rows make room. */
  join: number;
  arrive: number;
  send: number;
  rise: number;
  /** The model writes its new reply. */
  write: number;
}

/** The picture between two calls. At rest, both are the same call. */
export interface Motion {
  earlier: Frame;
  later: Frame;
}

const STEP_MILLISECONDS = 1300;
/** The part of a step that a removal takes, when there is one. */
const REMOVAL_SHARE = 0.42;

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
    strike: hasRemoval ? ease(progress, 0, 0.14) : 1,
    leave: hasRemoval ? ease(progress, 0.22, REMOVAL_SHARE) : ease(rest, 0, 0.26),
    join: ease(rest, 0, 0.26),
    arrive: ease(rest, 0.22, 0.54),
    send: ease(rest, 0.54, 0.88),
    rise: ease(rest, 0.6, 0.9),
    write: ease(rest, 0.86, 1),
  };
}

/** What the step is showing just now. */
export function narration(
  phases: Phases,
  hasRemoval: boolean,
  { compacted, rewound }: CallView,
): string {
  if (phases.write >= 1) return '';
  if (hasRemoval && phases.leave < 1) {
    if (compacted) return 'compaction removes';
    return rewound ? 'a rewind removes' : 'the harness removes';
  }
  if (phases.send > 0) return 'all of it is sent again';
  if (compacted) return 'a summary takes their place';
  return phases.join < 1 ? 'the reply joins the sequence' : 'new blocks arrive';
}
