// Which rows stand for a sequence, when there is room for only so many.
import type { BlockId, Category, Role } from '../backend';
import { count } from '../format';
import { perBlock, unloggedPart, type BlockLookup, type Frame, type Paint } from '../layout';

export interface Row {
  key: string;
  /** A block; several of one kind; a fold of anything; or what the log lacks. */
  kind: 'block' | 'group' | 'fold' | 'unlogged';
  role: Role | null;
  paint: Paint;
  mark: Category | null;
  label: string;
  note: string;
  /** Null when it is not known. */
  tokens: number | null;
  blocks: BlockId[];
  fresh: boolean;
  /** An instruction or memory file that was loaded after the start. */
  isInjectedFile?: boolean;
}

const NOTES = new Set<Paint>(['environment', 'reminders', 'other']);
const FILE_NOUNS = new Map<Paint, string>([
  ['instructions', 'Instruction files'],
  ['memory', 'Memory files'],
  ['skills', 'Skills'],
]);

const rowOfBlock = perBlock((id, lookUp): Row => {
  const block = lookUp(id);
  const { role, category: paint, mark, label, note, tokens } = block;
  const isInjectedFile =
    block.origin === 'injected' && (paint === 'instructions' || paint === 'memory');
  const row = { role, paint, mark, label, note, tokens, fresh: false, isInjectedFile };
  return { ...row, key: `${id}`, kind: 'block', blocks: [id] };
});

/** One row for each block. */
export function allRows(frame: Frame, lookUp: BlockLookup): Row[] {
  // On the first call everything is new, so nothing is marked.
  const isFresh = (id: BlockId): boolean => frame.index > 0 && frame.fresh.has(id);
  const rowOf = rowOfBlock(lookUp);
  const rows = frame.sequence.map((id) =>
    isFresh(id) ? { ...rowOf(id), fresh: true } : rowOf(id),
  );
  const remainder = unloggedPart(frame.call);
  if (!remainder) return rows;
  const { name: label, note, tokens } = remainder;
  const empty = { role: null, mark: null, blocks: [], fresh: false };
  const unlogged = { key: 'unlogged', kind: 'unlogged', paint: 'remainder' } as const;
  rows.unshift({ ...empty, ...unlogged, label, note, tokens });
  return rows;
}

/** At most `capacity` rows. Runs are grouped and older rows folded, so the head, the new and the lit blocks stay. */
export function foldedRows(
  frame: Frame,
  lookUp: BlockLookup,
  capacity: number,
  lit: readonly BlockId[] = [],
): Row[] {
  const isLit = (row: Row): boolean => lit.length > 0 && row.blocks.some((id) => lit.includes(id));
  let rows = group(allRows(frame, lookUp), (row) => {
    if (row.paint === 'system' || row.paint === 'tool_definitions') return row.paint;
    return NOTES.has(row.paint) && !isLit(row) ? 'notes' : null;
  });
  if (rows.length > capacity)
    rows = group(rows, (row) =>
      FILE_NOUNS.has(row.paint) && !row.fresh && !row.isInjectedFile && !isLit(row)
        ? row.paint
        : null,
    );
  if (rows.length <= capacity) return rows;
  const usual = foldMiddle(rows, capacity);
  return usual.some((row) => row.kind === 'fold' && isLit(row))
    ? foldAround(rows, capacity, isLit)
    : usual;
}

/** Keeps the lit rows, then both ends, then the newest, and folds each run between them. */
function foldAround(rows: Row[], capacity: number, isLit: (row: Row) => boolean): Row[] {
  const places = [...rows.keys()];
  const lit = places.filter((at) => rows[at] && isLit(rows[at]));
  const wanted = [
    ...lit.slice(0, capacity),
    rows.length - 1,
    0,
    ...places.slice(-capacity).reverse(),
  ];
  const runsWith = (kept: Set<number>): Row[][] => {
    const cuts = [...new Set([0, ...[...kept].flatMap((at) => [at, at + 1]), rows.length])].sort(
      (a, b) => a - b,
    );
    return cuts.slice(1).map((end, index) => rows.slice(cuts[index], end));
  };
  const kept = new Set<number>();
  for (const at of wanted) if (runsWith(new Set([...kept, at])).length <= capacity) kept.add(at);
  return runsWith(kept).flatMap((run) =>
    run.length > 1 ? { ...fold(run), key: `fold ${run[0]?.key}` } : run,
  );
}

function foldMiddle(rows: Row[], capacity: number): Row[] {
  const opening = rows.findIndex((row) => row.role === 'assistant');
  const newest = rows.length - 1 - rows.findLastIndex((row) => !row.fresh);
  const room = Math.max(2, capacity - 1);
  const headRoom = Math.max(Math.min(2, room - 1), Math.min(Math.floor(room * 0.6), room - newest));
  const head = Math.min(opening < 0 ? rows.length : opening, headRoom);
  const tail = rows.length - (room - head);

  // The last injected file stays in view too, if older rows can give up the two places that this takes.
  const late = rows.findLastIndex((row, at) => row.isInjectedFile && at > head && at < tail);
  const canSpare = rows.length - (tail + 2) >= Math.max(newest, 2);
  if (late < 0 || !canSpare)
    return [...rows.slice(0, head), fold(rows.slice(head, tail)), ...rows.slice(tail)];
  const after = { ...fold(rows.slice(late + 1, tail + 2)), key: 'later fold' };
  const middle = [fold(rows.slice(head, late)), ...rows.slice(late, late + 1), after];
  return [...rows.slice(0, head), ...middle, ...rows.slice(tail + 2)];
}

function group(rows: Row[], kindOf: (row: Row) => string | null): Row[] {
  const grouped: Row[] = [];
  let run: [Row, ...Row[]] | undefined;
  for (const row of rows) {
    const kind = kindOf(row);
    const isAlike = kind !== null && run && kind === kindOf(run[0]) && row.role === run[0].role;
    // A tool that is loaded late changes its group, and is no group of its own.
    if (run && isAlike && (row.fresh === run[0].fresh || kind === 'tool_definitions')) {
      run.push(row);
      continue;
    }
    if (run) grouped.push(groupRow(run));
    run = kind === null ? undefined : [row];
    if (!run) grouped.push(row);
  }
  if (run) grouped.push(groupRow(run));
  return grouped;
}

function groupRow(run: [Row, ...Row[]]): Row {
  const [first] = run;
  const isTools = first.paint === 'tool_definitions';
  if (run.length === 1 && (!isTools || first.kind === 'group')) return first;
  const names = run.map((row) => row.label).join(', ');
  const merged = {
    ...first,
    ...merge(run),
    kind: 'group' as const,
    key: `group ${first.key}`,
    mark: null,
  };
  if (isTools)
    return { ...merged, label: `Tool definitions · ${count(run.length, 'tool')}`, note: '' };
  if (first.paint === 'system') return { ...merged, note: count(run.length, 'part') };
  const noun = FILE_NOUNS.get(first.paint) ?? 'Harness notes';
  return { ...merged, label: `${noun} · ${run.length}`, note: names };
}

function fold(rows: Row[]): Row {
  const merged = merge(rows);
  const label = count(merged.blocks.length, 'more block');
  return {
    ...merged,
    key: 'fold',
    kind: 'fold',
    role: null,
    paint: 'other',
    mark: null,
    label,
    note: '',
  };
}

function merge(rows: Row[]): Pick<Row, 'blocks' | 'tokens' | 'fresh'> {
  // Over thousands of rows, flatMap takes several times as long.
  const blocks: BlockId[] = [];
  for (const row of rows) for (const id of row.blocks) blocks.push(id);
  return {
    blocks,
    tokens: rows.reduce((sum, row) => sum + (row.tokens ?? 0), 0),
    fresh: rows.some((row) => row.fresh),
  };
}

/** The rows of the blocks that no call has carried yet, folded to at most `capacity`. */
export function unsentRows(ids: BlockId[], lookUp: BlockLookup, capacity: number): Row[] {
  const rows = ids.map(rowOfBlock(lookUp));
  if (rows.length <= capacity) return rows;
  const rest = fold(rows.slice(capacity - 1));
  return [
    ...rows.slice(0, capacity - 1),
    { ...rest, label: count(rest.blocks.length, 'more block') },
  ];
}
