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
  pieces: Piece[];
  /** Of its tokens, those in the column. */
  tokens: number;
  emphasis: Emphasis;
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
  const named = pieces.filter(({ paint }) => paint !== 'role_labels');
  const emphases = named.map(naming.emphasisOf);
  const share = (to - from) / room;

  function runsWith(least: number): Run[] {
    const runs: Run[] = [];
    let run: Run | undefined;
    named.forEach((piece, at) => {
      const tokens = Math.min(to, piece.start + piece.tokens) - Math.max(from, piece.start);
      // What goes on from the column before is counted there, and is named again only if it is large.
      const goesOn = piece.start < from;
      if (goesOn && tokens < share / 2) return;
      const emphasis = emphases[at] ?? null;
      const isTool = piece.paint === 'tool_definitions';
      const standsAlone =
        goesOn ||
        piece.block === undefined ||
        (emphasis !== null && emphasis !== 'new' && !(isTool && emphasis === 'lit')) ||
        weightOf(piece, tokens, share) >= least;
      const first = run?.pieces[0];
      const isAlike = first?.state === piece.state && first.fresh === piece.fresh;
      const mixesTools = (first?.paint === 'tool_definitions') !== isTool;
      const mixesLit = (run?.emphasis === 'lit') !== (emphasis === 'lit');
      if (run && !run.standsAlone && !standsAlone && isAlike && !mixesTools && !mixesLit) {
        run.pieces.push(piece);
        run.tokens += tokens;
      } else runs.push((run = { pieces: [piece], tokens, emphasis, standsAlone }));
    });
    return runs.filter(
      ({ pieces: [first], tokens, emphasis, standsAlone }) =>
        emphasis ||
        first?.state === 'reply' ||
        first?.state === 'unsent' ||
        (standsAlone && first?.paint !== 'difference') ||
        tokens >= least,
    );
  }

  let least = share / (named.length > 4 * room ? 2 : 8);
  let runs = runsWith(least);
  while (runs.length > room && least < to - from) {
    least *= 1.5;
    runs = runsWith(least);
  }
  const rankOf = ({ emphasis }: Run): number => (emphasis ? RANKS[emphasis] : 0);
  const kept = new Set(runs.toSorted((a, b) => rankOf(b) - rankOf(a)).slice(0, room));
  return runs.flatMap((run) => (kept.has(run) ? labelOf(run, from, naming) : []));
}

/** Prompts and files keep their own names longer than their sizes would let them, and tools less long. */
function weightOf({ paint }: Piece, tokens: number, share: number): number {
  if (paint === 'tool_definitions') return tokens >= 4 * share ? tokens : -1;
  if (paint === 'summary') return tokens + 2 * share;
  return LANDMARKS.has(paint) ? tokens + share / 2 : tokens;
}

function labelOf({ pieces, emphasis }: Run, columnStart: number, naming: Naming): Label[] {
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last) return [];
  const block = first.block === undefined ? undefined : naming.lookUp(first.block);
  const paints = mainPaintsOf(pieces);
  const isOneKind = paints.length === 1;
  const label: Label = {
    key: first.key,
    from: first.start,
    to: last.start + last.tokens,
    title: pieces.length > 1 ? titleOfRun(pieces, isOneKind) : titleOf(first, naming.lookUp),
    detail: naming.size(pieces.reduce((sum, { size }) => sum + size, 0)),
    tag: tagOf(first) || (first.start < columnStart ? 'cont.' : ''),
    role: isOneKind && naming.hasRoles ? (block?.role ?? null) : null,
    paints,
    emphasis,
    pieces,
    ...(block ? {} : naming.remainderOf(first)),
  };
  return [label];
}

function mainPaintsOf(pieces: Piece[]): Paint[] {
  const sums = new Map<Paint, number>();
  for (const { paint, size } of pieces) sums.set(paint, (sums.get(paint) ?? 0) + size);
  const largest = [...sums].sort(([, one], [, other]) => other - one).slice(0, 2);
  return largest.map(([paint]) => paint);
}

export function tagOf({ fresh, state }: Piece): string {
  return fresh ? 'new' : STATE_TAGS[state];
}

export function titleOf({ block, paint }: Piece, lookUp: BlockLookup): string {
  if (block === undefined) return '';
  return paint === 'user' && lookUp(block).origin === 'typed' ? 'You typed' : lookUp(block).label;
}

function titleOfRun(pieces: Piece[], isOneKind: boolean): string {
  const paint = pieces[0]?.paint ?? 'other';
  if (isOneKind && paint === 'system') return 'System prompt';
  if (isOneKind && PAINT_NAMES.get(paint)?.endsWith('s'))
    return `${pieces.length} ${PAINT_NAMES.get(paint)}`;
  let [calls, toolUse] = [0, 0];
  for (const { paint, tokens } of pieces) {
    if (paint === 'tool_calls') calls++;
    if (paint === 'tool_calls' || paint === 'tool_results') toolUse += tokens;
  }
  const isMostlyToolUse = calls > 0 && toolUse > 0.85 * sumOfTokens(pieces);
  return isMostlyToolUse ? count(calls, 'tool use') : count(pieces.length, 'block');
}

/** One label for each message that starts in the column, for the filter of role labels. */
export function labelsOfMessages(
  pieces: readonly Piece[],
  numbers: ReadonlyMap<BlockId, number>,
  room: number,
  { lookUp, emphasisOf }: Naming,
): Label[] {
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
      const title = titleOf(piece, lookUp);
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
