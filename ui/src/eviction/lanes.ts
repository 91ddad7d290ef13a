// What each lane shows at one call: the whole history, with what is gone as ghosts.
import type { Batch, BlockId, Lane, ReplayView, StrategyName } from '../backend';
import { count, estimate, figure } from '../format';
import {
  copyAmong,
  sequenceAt,
  startsMessage,
  type BlockLookup,
  type Frame,
} from '../session/frame';
import type { Segment } from '../session/segments';

const LIST = new Intl.ListFormat('en-GB');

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
  steady: Segment[] | null;
  /** What is sent, in order, with any digest or summary. */
  packed: Segment[];
  /** What stands in for the ghosts. */
  substitute: (Segment & { label: string; after?: string }) | null;
  /** The most telling loss, in a few words. */
  brief: string;
}

/** The replayed history of one call, before anything is evicted. */
export function historyAt(replay: ReplayView, frame: Frame, lookUp: BlockLookup): Segment[] {
  const unlogged: Segment = { key: 'unlogged', paint: 'remainder', tokens: replay.unlogged };
  return [unlogged, ...withLabels(sequenceAt(replay.changes, frame.index), frame, lookUp)];
}

function withLabels(sequence: BlockId[], frame: Frame, lookUp: BlockLookup): Segment[] {
  let previous: ReturnType<BlockLookup> | undefined;
  return sequence.map((id) => {
    const block = lookUp(id);
    const label = startsMessage(block, previous) ? frame.call.label_tokens : 0;
    previous = block;
    return { key: `${id}`, paint: block.category, tokens: block.tokens + label, block: id };
  });
}

/** `rewind` is the last call so far that went back to an earlier one, from 1. */
export function realLane(
  history: Segment[],
  frame: Frame,
  rewind: number,
  lookUp: BlockLookup,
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
  const blocks = withLabels(sequence, frame, lookUp);
  const summary = blocks.findLast(({ paint, block }) => paint === 'summary' && !known.has(block));
  const unlogged = history.filter((segment) => segment.block === undefined);
  const drawn = call.counted + (unlogged[0]?.tokens ?? 0);

  let story =
    rewind > 0 ? `The rewind at call ${rewind} stands in every lane.` : 'Nothing has been removed.';
  if (ghosts > 0) {
    const deeds = [`removed ${count(ghosts, 'block')}`];
    if (copies.length > 0) deeds.push(`loaded ${copies.length} again`);
    if (summary?.block !== undefined)
      deeds.push(`wrote a summary of ${estimate(lookUp(summary.block).tokens)}`);
    story = `The harness ${LIST.format(deeds)}.`;
  }
  return {
    strategy: null,
    title: 'As it happened',
    rule: call.reported ? `${figure(call.tokens)} by the provider’s count` : 'what the log records',
    sent: estimate(drawn),
    fits: true,
    brief: '',
    story,
    history: marked,
    steady: history,
    packed: [...unlogged, ...blocks],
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
    steady: history,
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
