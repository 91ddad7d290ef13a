// The words for what the picture holds besides blocks, and which blocks stand out.
import type { CallView } from '../backend';
import { display, nameOfRole } from '../draw';
import { estimate, integer } from '../format';
import { isLowerBound, runsOf, sumOfTokens, unloggedPart, type Piece, type Scene } from '../layout';
import type { Needs, Session } from '../session';
import type { Emphasis, Label, Naming } from './labels';

export function namingFor(
  { session, selection }: Needs<'session' | 'selection'>,
  scene: Scene,
  call: CallView,
): Naming {
  const lookUp = session.block;
  const [selected, lit] = [selection.block, new Set([...selection.lit, ...selection.hits.keys()])];
  const prompt = scene.pieces.findLast(
    ({ block, paint, state }) =>
      paint === 'user' && state === 'sent' && lookUp(block ?? 0).origin === 'typed',
  );
  return {
    lookUp,
    promptTitle: session.latest.session.prompt_title,
    hasRoles: !session.isText,
    size: session.size,
    emphasisOf(piece): Emphasis {
      if (piece.block === undefined) return null;
      if (piece.block === selected) return 'selected';
      if (lit.has(piece.block)) return 'lit';
      if (piece === prompt) return 'typed';
      return piece.fresh ? 'new' : null;
    },
    remainderOf: (piece) => remainderOf(piece, call),
  };
}

/** The letters that are painted on each piece, as far as they have been fetched. */
export function textsOf(session: Session): (piece: Piece) => string | undefined {
  const [textOfBlock, lookUp, hasFont] = [session.texts.get, session.block, display.hasMonoFont];
  return ({ block, opens }) => {
    if (!hasFont) return undefined;
    return opens === undefined ? textOfBlock(block) : nameOfRole(lookUp(opens).role);
  };
}

export function remainderOf(piece: Piece, call: CallView): Pick<Label, 'title' | 'detail'> {
  const isUnlogged = piece.paint === 'remainder';
  const part = isUnlogged ? unloggedPart(call) : call.remainders.find(({ unlogged }) => !unlogged);
  const detail = piece.size > 0 ? estimate(piece.size) : 'unknown';
  return { title: part?.name ?? 'Counting difference', detail };
}

function note(key: string, from: number, to: number, title: string, detail: string): Label {
  const plain = { tag: '', role: null, paints: [], emphasis: null, pieces: [] };
  return { key, from, to, title, detail, ...plain };
}

/** The labels of the frontier, and of the room beyond what the scene holds. */
export function notesOf(scene: Scene, call: CallView, { size }: Session, isSent: boolean): Label[] {
  const { frontier, end } = scene;
  const [least, most] = isLowerBound(call) ? ['at least ', 'at most '] : ['', ''];
  const notes =
    isSent && call.fidelity !== 'text'
      ? [
          note(
            'frontier',
            frontier,
            frontier,
            'Sent up to here',
            least + size(call.tokens, call.reported),
          ),
        ]
      : [];
  if (!call.limit) return notes;
  const { window, reserve, free } = call.limit;
  const allowance = window - reserve;
  if (end < allowance && isSent)
    notes.push(note('free', end, allowance, 'Free', most + size(free, call.reported)));
  if (reserve > 0 && end < window)
    notes.push(
      note('reserve', Math.max(end, allowance), window, 'For the reply', integer(reserve)),
    );
  return notes;
}

/** For a picture that reaches beyond the window, since some call does. */
export function notesOfOverflow({ limit }: CallView, capacity: number): Label[] {
  if (!limit || limit.window >= capacity) return [];
  return [note('limit', limit.window, limit.window, 'Window ends', integer(limit.window))];
}

export function noteOfCache(call: CallView, until: number, size: Naming['size']): Label {
  const [title, detail] =
    call.cache_read === null
      ? ['Unchanged', size(call.unchanged)]
      : ['From the cache', integer(call.cache_read)];
  return { ...note('cache', 0, until, title, detail), emphasis: 'lit' };
}

/** The label of all that the filter leaves blank. It stands beside the longest run of that. */
export function notesOfBlank(blank: Piece[], size: Naming['size']): Label[] {
  const lengthOf = ([from, to]: [number, number]): number => Math.round(to - from);
  const [run] = runsOf(blank).sort((a, b) => lengthOf(b) - lengthOf(a));
  return run ? [note('blank', ...run, 'Hidden in all', size(Math.round(sumOfTokens(blank))))] : [];
}
