// A simulated call as a scene of the picture, and the step from one such call to the next.
import type { Batch, BlockId, Lane, ReplayView } from '../backend';
import {
  animateScene,
  ease,
  layout,
  phasesAt,
  sceneOf,
  sequenceAt,
  sumOfTokens,
  type BlockLookup,
  type Frame,
  type Scene,
  type Segment,
} from '../layout';

/** Where the parts of a step end: new blocks push in, what must go is struck out, and then it falls. */
const ENDS = { arrived: 0.3, struck: 0.55, fallen: 0.95 };

/** A call's frame with the replay's sequence, before anything is evicted. */
export interface History extends Frame {
  unlogged: number;
}

export interface SimulatedCall {
  tokens: number;
  fits: boolean;
  lost: number;
  digest: number | null;
}

export function historyAt(replay: ReplayView, frame: Frame, without: readonly BlockId[]): History {
  const index = Math.min(frame.index, replay.changes.length - 1);
  const [changes, leftOut] = [replay.changes[index] ?? [], new Set(without)];
  const moved = new Set(changes.flatMap(({ remove }) => remove));
  return {
    index,
    call: { ...frame.call, reply: [] },
    sequence: sequenceAt(replay.changes, index).filter((id) => !leftOut.has(id)),
    fresh: new Set(changes.flatMap(({ insert }) => insert).filter((id) => !moved.has(id))),
    unlogged: replay.unlogged,
  };
}

export function simulatedCall(lane: Lane, index: number): SimulatedCall {
  const [tokens, fits, lost, digest] = lane.simulation.calls[index] ?? [0, true, 0, null];
  return { tokens, fits, lost, digest };
}

/** The removals that are in force at `index`. */
export function removalsAt(lane: Lane, index: number): Map<BlockId, Batch> {
  const inForce = new Map<BlockId, Batch>();
  for (const batch of lane.simulation.removals) {
    if (batch.call > index || (batch.back !== null && batch.back <= index)) continue;
    for (const block of batch.blocks) inForce.set(block, batch);
  }
  return inForce;
}

/** What is left of a history after all that the strategy has done up to the call `asOf`. */
export function sceneAt(
  lane: Lane,
  history: History,
  lookUp: BlockLookup,
  asOf = history.index,
): Scene {
  const [gone, { tokens, digest }] = [removalsAt(lane, asOf), simulatedCall(lane, asOf)];
  const hasLeft = (id: BlockId): boolean => (gone.get(id)?.leaves ?? Infinity) <= asOf;
  const frame = { ...history, sequence: history.sequence.filter((id) => !hasLeft(id)) };
  const segments = layout(frame, lookUp, history.unlogged).map((segment): Segment => {
    const cleared = gone.get(segment.block ?? -1);
    return cleared ? { ...segment, tokens: cleared.placeholder } : segment;
  });
  const summary = lane.simulation.digests[digest ?? -1];
  if (summary) {
    const next = history.sequence[history.sequence.findLastIndex(hasLeft) + 1];
    const at = segments.findIndex(({ block }) => block !== undefined && block === next);
    const before =
      at < 0 ? segments.length : at - Number(segments[at - 1]?.paint === 'role_labels');
    segments.splice(before, 0, {
      key: `digest ${digest}`,
      paint: 'summary',
      tokens: summary.tokens,
    });
  }
  // A summary's two role labels are not drawn, and are no counting difference.
  const rest = tokens - sumOfTokens(segments);
  if (asOf === history.index && rest > 2 * history.call.label_tokens)
    segments.push({ key: 'difference', paint: 'difference', tokens: rest });
  // All later calls share one index here, so that the counting difference stays one piece through a step.
  return sceneOf({ ...frame, index: Math.min(1, frame.index) }, segments, [], lookUp);
}

export interface Moment {
  scene: Scene;
  /** The last scene that stood still, which the names are of. */
  still: Scene;
  /** How far what goes has fallen out, from 0 to 1. */
  fallen: number;
}

/** Prepares a step, in which the history first swells, and returns any of its moments. */
export function stepThrough(
  earlier: Scene,
  swollen: Scene,
  later: Scene,
): (progress: number) => Moment {
  const [growing, evicting] = [animateScene(earlier, swollen), animateScene(swollen, later)];
  const done = phasesAt(1, false);
  const struck = evicting({ ...done, leave: 0, arrive: 0, write: 0 });
  return (progress) => {
    const arrive = ease(progress, 0, ENDS.arrived);
    if (arrive < 1)
      return {
        scene: growing({ ...done, leave: arrive, arrive, write: 0 }),
        still: earlier,
        fallen: 0,
      };
    const fallen = ease(progress, ENDS.struck, ENDS.fallen);
    const scene = evicting({ ...done, leave: fallen, arrive: fallen, write: 0 });
    return { scene, still: fallen < 0.5 ? struck : later, fallen };
  };
}
