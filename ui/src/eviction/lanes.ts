// What each lane shows at one call: the whole history, with removed blocks dimmed ("ghosts").
import type { Batch, BlockId, Lane, ReplayView, StrategyName } from '../backend';
import { count, estimate, listed } from '../format';
import {
  copyAmong,
  layout,
  mix,
  pairUp,
  segmentsOf,
  sequenceAt,
  sumOfTokens,
  type BlockLookup,
  type Frame,
  type Phases,
  type Segment,
} from '../layout';
import type { Session } from '../session';

export interface LaneSegment extends Segment {
  /** From 0 for a block that is sent to 1 for a ghost. */
  gone: number;
}

export interface LanePicture {
  /** Null for the session as it happened. */
  strategy: StrategyName | null;
  title: string;
  rule: string;
  sent: string;
  fits: boolean;
  story: string;
  history: LaneSegment[];
  /** The history without ghosts: one list for every budget. Null during a step. */
  unmarked: Segment[] | null;
  /** What is sent, in order, with any digest or summary. */
  packed: Segment[];
  /** The digest or summary that replaces the removed blocks. */
  substitute: (Segment & { label: string; after?: string }) | null;
  /** The most important loss, in a few words. */
  brief: string;
}

/** The replayed history of one call, before anything is evicted. */
export function historyAt(replay: ReplayView, frame: Frame, lookUp: BlockLookup): Segment[] {
  const sequence = sequenceAt(replay.changes, frame.index);
  return withLabelsMerged(layout({ ...frame, sequence }, lookUp, replay.unlogged));
}

/** A lane counts each role label with the block that follows it. */
function withLabelsMerged(segments: Segment[]): Segment[] {
  const merged: Segment[] = [];
  let label = 0;
  for (const segment of segments) {
    const isLabel = segment.paint === 'role_labels';
    if (!isLabel) merged.push(label ? { ...segment, tokens: segment.tokens + label } : segment);
    label = isLabel ? segment.tokens : 0;
  }
  return merged;
}

/** `rewind` is the last call so far that went back to an earlier one, from 1. */
export function realLane(
  history: Segment[],
  frame: Frame,
  rewind: number,
  { block: lookUp, size }: Session,
): LanePicture {
  const { call, sequence } = frame;
  const sent = new Set(sequence);
  const copies = sequence.filter((id) => lookUp(id).origin === 'reloaded');
  const isGone = (id: BlockId): boolean =>
    !sent.has(id) && copyAmong(copies, id, lookUp) === undefined;
  const marked = history.map((segment) => ({
    ...segment,
    gone: segment.block !== undefined && isGone(segment.block) ? 1 : 0,
  }));
  const ghosts = marked.filter((segment) => segment.gone).length;
  const known = new Set(history.map((segment) => segment.block));
  const packed = withLabelsMerged(segmentsOf(frame, lookUp));
  const summary = packed.findLast(({ paint, block }) => paint === 'summary' && !known.has(block));

  let story =
    rewind > 0 ? `The rewind at call ${rewind} stands in every lane.` : 'Nothing has been removed.';
  if (ghosts > 0) {
    const actions = [`removed ${count(ghosts, 'block')}`];
    if (copies.length > 0) actions.push(`loaded ${copies.length} again`);
    if (summary?.block !== undefined)
      actions.push(`wrote a summary of ${size(lookUp(summary.block).tokens)}`);
    story = `The harness ${listed(actions)}.`;
  }
  return {
    strategy: null,
    title: 'As it happened',
    rule: call.reported ? 'by the provider’s count' : 'what the log records',
    sent: size(call.tokens, call.reported),
    fits: true,
    brief: '',
    story,
    history: marked,
    unmarked: history,
    packed,
    substitute: summary
      ? { ...summary, label: 'summary', after: marked.findLast((segment) => segment.gone)?.key }
      : null,
  };
}

interface SimulatedCall {
  tokens: number;
  fits: boolean;
  lost: number;
  digest: number | null;
}

export function simulatedCall(lane: Lane, index: number): SimulatedCall {
  const [tokens, fits, lost, digest] = lane.simulation.calls[index] ?? [0, true, 0, null];
  return { tokens, fits, lost, digest };
}

/** The removals that are in force at `index`. */
function removalsAt(lane: Lane, index: number): Map<BlockId, Batch> {
  const inForce = new Map<BlockId, Batch>();
  for (const batch of lane.simulation.removals) {
    if (batch.call > index || (batch.back !== null && batch.back <= index)) continue;
    for (const block of batch.blocks) inForce.set(block, batch);
  }
  return inForce;
}

export function simulatedLane(
  lane: Lane,
  history: Segment[],
  index: number,
  lookUp: BlockLookup,
): LanePicture {
  const { digests, removals } = lane.simulation;
  const call = simulatedCall(lane, index);
  const gone = removalsAt(lane, index);
  const hasLeft = ({ block }: Segment): boolean =>
    (gone.get(block ?? -1)?.leaves ?? Infinity) <= index;
  const marked = history.map(({ key, paint, tokens, block }) => ({
    key,
    paint,
    tokens,
    block,
    gone: gone.has(block ?? -1) ? 1 : 0,
  }));
  const digest = call.digest === null ? undefined : digests[call.digest];
  const lastToLeave = history.findLast(hasLeft);
  const substitute = digest
    ? {
        key: 'digest',
        paint: 'summary' as const,
        tokens: digest.tokens,
        label: 'digest',
        after: lastToLeave?.key,
      }
    : null;
  const packed: Segment[] = [];
  const ghosts: BlockId[] = [];
  for (const segment of history) {
    const removal = gone.get(segment.block ?? -1);
    if (!removal || segment.block === undefined) {
      packed.push(segment);
      continue;
    }
    ghosts.push(segment.block);
    if (!hasLeft(segment)) packed.push({ ...segment, tokens: removal.placeholder });
    else if (segment === lastToLeave && substitute) packed.push(substitute);
  }
  const difference = Math.max(0, call.tokens - sumOfTokens(packed));
  packed.push({ key: 'difference', paint: 'difference', tokens: difference });

  const brief = mostNotable(ghosts, gone, lookUp);
  const sentences = [];
  if (digest) {
    const paid = digests.reduce((sum, each) => sum + (each.call <= index ? each.calls : 0), 0);
    sentences.push(
      `${estimate(call.lost)} tokens became a digest of ${estimate(digest.tokens)}, at the price of ${count(paid, 'extra call')}.`,
    );
  } else if (ghosts.length > 0) {
    sentences.push(`${estimate(call.lost)} tokens are gone. ${brief}`);
  }
  const next = removals.find((removal) => removal.call > index);
  const outlook = next ? `Nothing goes until call ${next.call + 1}.` : 'Nothing goes.';
  const { name: strategy, title, rule } = lane.strategy;
  const story = sentences.join(' ') || outlook;
  return {
    strategy,
    title,
    rule,
    story,
    packed,
    substitute,
    brief,
    sent: estimate(call.tokens),
    fits: call.fits,
    history: marked,
    unmarked: history,
  };
}

function mostNotable(ghosts: BlockId[], gone: Map<BlockId, Batch>, lookUp: BlockLookup): string {
  const first = (category: string, origin?: string): BlockId | undefined =>
    ghosts.find(
      (id) => lookUp(id).category === category && (!origin || lookUp(id).origin === origin),
    );
  const rules = first('instructions', 'start');
  const prompt = first('user');
  const id = rules ?? prompt ?? first('tool_results');
  if (id === undefined) return '';
  const name = id === prompt ? 'The first prompt' : lookUp(id).label;
  return `${name} went at call ${(gone.get(id)?.call ?? 0) + 1}.`;
}

/** Prepares a step. New blocks first push the lane over its budget, and then the strategy makes room. */
export function blendLane(from: LanePicture, to: LanePicture): (phases: Phases) => LanePicture {
  if (from === to) return () => to;
  const historyPairs = pairUp(from.history, to.history);
  const packedPairs = pairUp(from.packed, to.packed);
  return ({ arrive: grow, send: evict }) => {
    const history = historyPairs.flatMap(({ earlier, later }) => {
      const segment = later ?? earlier;
      const tokens = mix(earlier?.tokens ?? 0, later?.tokens ?? 0, grow);
      return segment
        ? [{ ...segment, tokens, gone: mix(earlier?.gone ?? 0, segment.gone, evict) }]
        : [];
    });
    const packed = packedPairs.flatMap(({ earlier, later }) => {
      const segment = later ?? earlier;
      const progress = !earlier && later?.paint !== 'summary' ? grow : evict;
      return segment
        ? [{ ...segment, tokens: mix(earlier?.tokens ?? 0, later?.tokens ?? 0, progress) }]
        : [];
    });
    return { ...(evict < 0.5 ? from : to), history, unmarked: null, packed };
  };
}
