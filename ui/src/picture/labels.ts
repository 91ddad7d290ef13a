// Which parts of a column are named in its margin, and how the names are stacked.
import type { BlockId, Role } from '../backend';
import { PAINT_NAMES } from '../draw';
import { count } from '../format';
import { sumOfTokens, type BlockLookup, type Paint, type Piece } from '../layout';

/** Why a label stands out. */
export type Emphasis = 'selected' | 'lit' | 'typed' | 'new' | null;

export interface Label {
  key: string;
  from: number;
  to: number;
  title: string;
  /** Its size, or what stands in place of that. */
  detail: string;
  /** A word after the size. */
  tag: string;
  role: Role | null;
  /** Its colour, or the two that cover most of a run. */
  paints: Paint[];
  emphasis: Emphasis;
  /** What a click selects. */
  pieces: Piece[];
}

export interface Naming {
  lookUp: BlockLookup;
  promptTitle: string;
  hasRoles: boolean;
  size: (tokens: number) => string;
  emphasisOf: (piece: Piece) => Emphasis;
  /** The names and sizes of what is no block. */
  remainderOf: (piece: Piece) => Pick<Label, 'title' | 'detail'>;
}

const RANKS: Record<NonNullable<Emphasis>, number> = { selected: 4, lit: 3, typed: 2, new: 1 };
const LANDMARKS = new Set<Paint>(['system', 'user', 'instructions', 'memory', 'skills']);
const STATE_TAGS = { sent: '', struck: '', reply: 'reply', unsent: 'not yet sent' };

/** Neighbours that share a label. */
interface Run {
  /** The index of its first piece, and of the piece after its last. */
  from: number;
  to: number;
  /** Of its tokens, those in the column. */
  tokens: number;
  standsAlone: boolean;
}

/**
 * At most `room` labels for the pieces of the column from `from` to `to`. Where there is not room
 * for all, runs of small blocks share one, and the smallest runs have none.
 */
export function labelsOf(
  pieces: readonly Piece[],
  [from, to]: [number, number],
  room: number,
  naming: Naming,
): Label[] {
  if (room <= 0) return [];
  const share = (to - from) / room;
  const inColumn = (piece: Piece): number =>
    Math.min(to, piece.start + piece.tokens) - Math.max(from, piece.start);
  // What goes on from the column before is counted there, and is named again only if it is large.
  const named = pieces.filter(
    (piece) =>
      piece.paint !== 'role_labels' && (piece.start >= from || inColumn(piece) >= share / 2),
  );

  // A column may have thousands of pieces, so what decides their runs is worked out once.
  const sizes = new Float64Array(named.length);
  const weights = new Float64Array(named.length);
  const opensRun = new Uint8Array(named.length);
  let [before, wasTool, wasLit] = [named[0], false, false];
  named.forEach((piece, at) => {
    const emphasis = naming.emphasisOf(piece);
    const isTool = piece.paint === 'tool_definitions';
    const isLit = emphasis === 'lit';
    const standsOut = emphasis !== null && emphasis !== 'new' && !(isTool && isLit);
    const isAlwaysAlone = standsOut || piece.start < from || piece.block === undefined;
    const isAlike = before?.state === piece.state && before.fresh === piece.fresh;
    const tokens = inColumn(piece);
    sizes[at] = tokens;
    weights[at] = isAlwaysAlone ? Infinity : weightOf(piece, tokens, share);
    opensRun[at] = Number(!isAlike || isTool !== wasTool || isLit !== wasLit);
    before = piece;
    wasTool = isTool;
    wasLit = isLit;
  });

  function emphasisOf({ from }: Run): Emphasis {
    const first = named[from];
    return first ? naming.emphasisOf(first) : null;
  }

  function runsWith(least: number): Run[] {
    const runs: Run[] = [];
    let run: Run | undefined;
    for (let at = 0; at < named.length; at++) {
      const standsAlone = (weights[at] ?? 0) >= least;
      if (!run || run.standsAlone || standsAlone || opensRun[at])
        runs.push((run = { from: at, to: at, tokens: 0, standsAlone }));
      run.to++;
      run.tokens += sizes[at] ?? 0;
    }
    return runs.filter((run) => {
      const first = named[run.from];
      const isBeyondFrontier = first?.state === 'reply' || first?.state === 'unsent';
      const isLarge = (run.standsAlone && first?.paint !== 'difference') || run.tokens >= least;
      return isLarge || isBeyondFrontier || emphasisOf(run);
    });
  }

  let least = share / (named.length > 4 * room ? 2 : 8);
  let runs = runsWith(least);
  while (runs.length > room && least < to - from) {
    least *= 1.5;
    runs = runsWith(least);
  }
  const rankOf = (run: Run): number => {
    const emphasis = emphasisOf(run);
    return emphasis ? RANKS[emphasis] : 0;
  };
  const kept = new Set(runs.toSorted((a, b) => rankOf(b) - rankOf(a)).slice(0, room));
  return runs.flatMap((run) =>
    kept.has(run) ? labelOf(named.slice(run.from, run.to), from, naming) : [],
  );
}

/** Prompts and files keep their own names longer than their sizes would let them, and tools less long. */
function weightOf({ paint }: Piece, tokens: number, share: number): number {
  if (paint === 'tool_definitions') return tokens >= 4 * share ? tokens : -1;
  if (paint === 'summary') return tokens + 2 * share;
  return LANDMARKS.has(paint) ? tokens + share / 2 : tokens;
}

function labelOf(pieces: Piece[], columnStart: number, naming: Naming): Label[] {
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last) return [];
  const block = first.block === undefined ? undefined : naming.lookUp(first.block);
  const kinds = kindsOf(pieces);
  const label: Label = {
    key: first.key,
    from: first.start,
    to: last.start + last.tokens,
    title: pieces.length > 1 ? titleOfRun(kinds, pieces.length) : titleOf(first, naming),
    detail: naming.size(sumOfTokens(kinds)),
    tag: tagOf(first) || (first.start < columnStart ? 'cont.' : ''),
    role: kinds.length === 1 && naming.hasRoles ? (block?.role ?? null) : null,
    paints: kinds.slice(0, 2).map(({ paint }) => paint),
    emphasis: naming.emphasisOf(first),
    pieces,
    ...(block ? {} : naming.remainderOf(first)),
  };
  return [label];
}

/** A run's blocks of one colour. */
export interface Kind {
  paint: Paint;
  blocks: number;
  tokens: number;
}

/** The largest first. */
export function kindsOf(pieces: readonly Pick<Piece, 'paint' | 'size'>[]): Kind[] {
  const kinds = new Map<Paint, Kind>();
  for (const { paint, size } of pieces) {
    let kind = kinds.get(paint);
    if (!kind) kinds.set(paint, (kind = { paint, blocks: 0, tokens: 0 }));
    kind.blocks++;
    kind.tokens += size;
  }
  return [...kinds.values()].sort((one, other) => other.tokens - one.tokens);
}

export function tagOf({ fresh, state }: Piece): string {
  return fresh ? 'new' : STATE_TAGS[state];
}

export function titleOf(
  { block, paint }: Piece,
  { lookUp, promptTitle }: Pick<Naming, 'lookUp' | 'promptTitle'>,
): string {
  if (block === undefined) return '';
  return paint === 'user' && lookUp(block).origin === 'typed' ? promptTitle : lookUp(block).label;
}

export function titleOfRun(kinds: Kind[], blocks: number): string {
  const only = kinds.length === 1 ? kinds[0]?.paint : undefined;
  if (only === 'system') return 'System prompt';
  if (only && PAINT_NAMES.get(only)?.endsWith('s')) return `${blocks} ${PAINT_NAMES.get(only)}`;
  const calls = kinds.find(({ paint }) => paint === 'tool_calls')?.blocks ?? 0;
  const toolUse = kinds.filter(({ paint }) => paint === 'tool_calls' || paint === 'tool_results');
  const isMostlyToolUse = calls > 0 && sumOfTokens(toolUse) > 0.85 * sumOfTokens(kinds);
  return isMostlyToolUse ? count(calls, 'tool use') : count(blocks, 'block');
}

/** One label for each message that starts in the column, for the filter of role labels. */
export function labelsOfMessages(
  pieces: readonly Piece[],
  numbers: ReadonlyMap<BlockId, number>,
  room: number,
  naming: Naming,
): Label[] {
  const { lookUp, emphasisOf } = naming;
  const labels: Label[] = [];
  for (const piece of pieces) {
    const label = labels.at(-1);
    if (piece.opens !== undefined) {
      const number = numbers.get(piece.opens);
      labels.push({
        key: piece.key,
        from: piece.start,
        to: piece.start + piece.tokens,
        title: number ? `message ${number}` : 'next message',
        detail: '',
        tag: '',
        role: lookUp(piece.opens).role,
        paints: [],
        emphasis: null,
        pieces: [piece],
      });
    } else if (label && ['lit', 'selected'].includes(emphasisOf(piece) ?? '')) {
      const title = titleOf(piece, naming);
      Object.assign(label, { title, paints: [piece.paint], emphasis: emphasisOf(piece) });
    }
  }
  const stride = Math.ceil(labels.length / Math.max(1, room));
  const shown = labels.filter(({ emphasis }, at) => emphasis || at % stride === 0);
  const kept = shown.toSorted((a, b) => Number(!a.emphasis) - Number(!b.emphasis)).slice(0, room);
  return shown.filter((label) => kept.includes(label));
}

interface Wanted {
  top: number;
  height: number;
}

/** Tops for boxes in order, as near as they can be to the wanted ones without overlapping. */
export function stacked(boxes: readonly Wanted[], room: number): number[] {
  // Boxes that would overlap form a group. `sum` adds up where each of them wants the group's top.
  const groups: (Wanted & { sum: number; heights: number[] })[] = [];
  for (const { top, height } of boxes) {
    const group = { top, height, sum: top, heights: [height] };
    for (;;) {
      group.top = Math.max(0, Math.min(group.sum / group.heights.length, room - group.height));
      const above = groups.at(-1);
      if (!above || above.top + above.height <= group.top) break;
      groups.pop();
      group.sum += above.sum - group.heights.length * above.height;
      group.height += above.height;
      group.heights.unshift(...above.heights);
    }
    groups.push(group);
  }
  return groups.flatMap(({ top, heights }) => heights.map((height) => (top += height) - height));
}
