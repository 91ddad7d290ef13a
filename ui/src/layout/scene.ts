// All that the picture holds at one moment, in order: what is sent, the reply, and what waits.
import type { BlockId } from '../generated/types';
import type { BlockLookup, Frame } from './frame';
import { layout, sumOfTokens, unloggedPart, type Paint, type Segment } from './layout';
import { mix, pairUp, type Phases } from './motion';

export interface Piece {
  key: string;
  paint: Paint;
  start: number;
  /** As it is drawn now. It is less than `size` while the piece arrives or leaves. */
  tokens: number;
  size: number;
  block: BlockId | undefined;
  /** For a role label, the first block of its message. */
  opens: BlockId | undefined;
  fresh: boolean;
  state: 'sent' | 'struck' | 'reply' | 'unsent';
}

export interface Scene {
  pieces: Piece[];
  /** Where what is sent ends, and the model writes on. */
  frontier: number;
  end: number;
}

export const EMPTY_SCENE: Scene = { pieces: [], frontier: 0, end: 0 };

/** `sent` are the call's segments. A scene `nearby` lends the pieces that both start with. */
export function sceneOf(
  frame: Frame,
  sent: Segment[],
  unsent: BlockId[],
  lookUp: BlockLookup,
  nearby = EMPTY_SCENE,
): Scene {
  // A part that the log lacks is named even where its size is not known.
  const unlogged = unloggedPart(frame.call) && sent.find(({ paint }) => paint === 'remainder');
  const isDrawn = (segment: Segment): boolean => segment.tokens > 0 || segment === unlogged;
  let [kept, passed] = [0, 0];
  for (const segment of sent) {
    if (isDrawn(segment)) {
      if (!standsFor(nearby.pieces[kept], segment)) break;
      kept++;
    }
    passed++;
  }
  const pieces = nearby.pieces.slice(0, kept);
  const last = pieces.at(-1);
  let end = last ? last.start + last.tokens : 0;
  const add = (segments: Segment[], state: Piece['state']): void =>
    segments.forEach((segment, at) => {
      if (!isDrawn(segment)) return;
      const { key, paint, tokens, block, fresh = false } = segment;
      pieces.push({
        // Each call has a counting difference of its own.
        key: paint === 'difference' ? `${key} ${frame.index}` : key,
        paint,
        start: end,
        tokens,
        size: tokens,
        block,
        opens: paint === 'role_labels' ? segments[at + 1]?.block : undefined,
        // On the first call everything is new, so nothing is marked.
        fresh: fresh && frame.index > 0,
        state,
      });
      end += tokens;
    });
  const beyond = (sequence: BlockId[]): Segment[] =>
    layout({ ...frame, sequence, fresh: new Set() }, lookUp, 0);
  add(sent.slice(passed), 'sent');
  const frontier = end;
  add(beyond(frame.call.reply), 'reply');
  add(beyond(unsent), 'unsent');
  return { pieces, frontier, end };
}

function standsFor(piece: Piece | undefined, { key, paint, tokens, fresh }: Segment): boolean {
  if (piece?.state !== 'sent' || piece.fresh || fresh) return false;
  return piece.key === key && piece.paint === paint && piece.tokens === tokens;
}

/** Prepares a step, and returns the scene for any of its moments. */
export function animateScene(earlier: Scene, later: Scene): (phases: Phases) => Scene {
  let same = 0;
  while (staysPut(earlier.pieces[same], later.pieces[same])) same++;
  const head = later.pieces.slice(0, same);
  const headEnd = sumOfTokens(head);
  const pairs = pairUp(earlier.pieces.slice(same), later.pieces.slice(same));
  const added = pairs.flatMap((pair) => (pair.earlier ? [] : (pair.later ?? [])));
  const sizeOf = (state: Piece['state']): number =>
    sumOfTokens(added.filter((piece) => piece.state === state));
  const [arriving, written] = [sizeOf('sent'), sizeOf('reply')];

  return ({ strike, leave, join, arrive, write }) => {
    // New pieces come in order, token by token.
    const left = { sent: arrive * arriving, reply: write * written, unsent: 0, struck: 0 };
    const pieces = head.slice();
    let [end, frontier] = [headEnd, headEnd];
    for (const { earlier: before, later: after } of pairs) {
      const piece = after ?? before;
      if (!piece) continue;
      let { tokens, state } = piece;
      let sentShare = state === 'sent' ? 1 : 0;
      if (!after) {
        tokens *= 1 - leave;
        if (strike > 0 && state === 'sent' && piece.block !== undefined) state = 'struck';
      } else if (!before) {
        tokens = write === 1 ? tokens : Math.min(tokens, left[state]);
        left[state] -= tokens;
      } else {
        tokens = mix(before.tokens, after.tokens, arrive);
        if (before.state === 'reply' && join < 1) [state, sentShare] = ['reply', join];
      }
      if (tokens <= 0 && piece.size > 0) continue;
      const fresh = after !== undefined && after.fresh && state === 'sent';
      pieces.push({ ...piece, start: end, tokens, state, fresh });
      end += tokens;
      frontier += sentShare * tokens;
    }
    return { pieces, frontier, end };
  };
}

function staysPut(one: Piece | undefined, other: Piece | undefined): boolean {
  if (one?.state !== 'sent' || other?.state !== 'sent') return false;
  return one.key === other.key && one.tokens === other.tokens;
}

/** The index of the last item that starts at or before `token`, or else 0. */
export function indexAt(items: readonly { start: number }[], token: number): number {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((items[middle]?.start ?? Infinity) <= token) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** None in the free room. */
export function pieceAt({ pieces, end }: Scene, token: number): Piece | undefined {
  return token < end ? pieces[indexAt(pieces, token)] : undefined;
}

export function pieceOf({ pieces }: Scene, block: BlockId | null): Piece | undefined {
  return block === null ? undefined : pieces.find((piece) => piece.block === block);
}

/** The pieces that reach into the tokens from `from` to `to`. */
export function piecesIn({ pieces, end }: Scene, from: number, to: number): Piece[] {
  if (from >= end) return [];
  return pieces.slice(from > 0 ? indexAt(pieces, from) : 0, indexAt(pieces, to - 1e-6) + 1);
}

/** The stretches of tokens that these pieces cover, where those at most `gap` apart share one. */
export function runsOf(pieces: readonly Piece[], gap = 0): [from: number, to: number][] {
  const runs: [number, number][] = [];
  for (const { start, tokens } of pieces) {
    const run = runs.at(-1);
    if (run && start - run[1] < gap + 1e-6) run[1] = start + tokens;
    else runs.push([start, start + tokens]);
  }
  return runs;
}
