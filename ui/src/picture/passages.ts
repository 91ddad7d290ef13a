// What Text and Tokens list: one passage for each block, and of those only the parts near one token.
import type { BlockId, BlockTokens, Filter } from '../backend';
import { clamp } from '../format';
import { indexAt, type Piece, type Scene } from '../layout';
import { isFilteredOut } from './looks';

const PART = { letters: 1200, tokens: 120 };
/** A part ends at a line's end if there is one this near, so that dropping it moves no other line. */
const LINE_END_REACH = 400;
/** How many parts are drawn on each side of the place. A screen holds about three. */
const PARTS_EACH_SIDE = 5;
/** The share of a part that even the shortest passage takes on screen. */
const LEAST_PARTS = 0.14;
/** What stands for one token where only the structure is shown. */
const BLANK_TOKEN = '\u00a0\u00a0\u00a0 ';

export interface Passage {
  /** Of the role label, if it has one. */
  start: number;
  piece: Piece;
  label: Piece | undefined;
  /** The number of its message, from 1. */
  message: number;
  /** Whether it ends its message, and whether that has a tool call. */
  closes: boolean;
  callsTool: boolean;
  /** The tokens of the rest of its message, where it stands for all of that. */
  restTokens: number;
}

/** With the filter of role labels, each message is one passage: its `marked` block, or else its first. */
export function passagesOf(
  { pieces }: Scene,
  filter: Filter,
  marked: ReadonlySet<BlockId>,
): Passage[] {
  const passages: Passage[] = [];
  let label: Piece | undefined;
  let [message, isOpen] = [0, false];
  for (const piece of pieces) {
    if (isFilteredOut(piece, filter)) continue;
    if (piece.paint === 'role_labels') {
      [label, message] = [piece, message + 1];
      continue;
    }
    const before = isOpen && !label && piece.block !== undefined ? passages.at(-1) : undefined;
    const callsTool = piece.paint === 'tool_calls' || (before?.callsTool ?? false);
    isOpen = piece.block !== undefined && (before !== undefined || label !== undefined);
    if (before && filter === 'roles') {
      const takesOver = marked.has(piece.block ?? -1) && !marked.has(before.piece.block ?? -1);
      before.restTokens += (takesOver ? before.piece : piece).tokens;
      Object.assign(before, { callsTool, piece: takesOver ? piece : before.piece });
      continue;
    }
    if (before) before.closes = false;
    const start = (label ?? piece).start;
    passages.push({ start, piece, label, message, closes: isOpen, callsTool, restTokens: 0 });
    label = undefined;
  }
  return passages;
}

/** A block's text, cut into parts. */
export interface Content {
  text: string;
  /** Where each part starts, and then the text's end. */
  cuts: number[];
  /** For Tokens: where each token ends. */
  ends: number[];
  tokens: BlockTokens | null;
}

export const NO_CONTENT: Content = { text: '', cuts: [0, 0], ends: [], tokens: null };
export const TOKENS_IN_PART = PART.tokens;

export function contentOfText(text: string): Content {
  const cuts = [0];
  for (let cut = PART.letters; cut + LINE_END_REACH < text.length; cut += PART.letters) {
    const lineEnd = text.slice(cut, cut + LINE_END_REACH).indexOf('\n');
    const splitsLetter = (text.codePointAt(cut - 1) ?? 0) > 0xffff;
    cut += lineEnd >= 0 ? lineEnd + 1 : Number(splitsLetter);
    cuts.push(cut);
  }
  return { text, cuts: [...cuts, text.length], ends: [], tokens: null };
}

export function contentOfTokens(text: string, tokens: BlockTokens): Content {
  let end = 0;
  const ends = tokens.lengths.map((length) => (end += length));
  const inner = ends.slice(0, -1).filter((_, at) => (at + 1) % PART.tokens === 0);
  return { text, cuts: [0, ...inner, text.length], ends, tokens };
}

/** The same area and the same number of tokens, without the words. */
export function blankContent(size: number, asTokens: boolean): Content {
  const text = BLANK_TOKEN.repeat(size);
  if (!asTokens) return contentOfText(text);
  const lengths = Array<number>(size).fill(BLANK_TOKEN.length);
  const nothing = { escaped: [], ids: null, header: null, remainder: '', note: '' };
  return contentOfTokens(text, { lengths, ...nothing });
}

/** A passage with the parts of it that are drawn, from `first` up to `last`. */
export interface Excerpt {
  passage: Passage;
  content: Content;
  first: number;
  last: number;
}

/** How many parts of a passage have arrived or been written. */
function partsOf({ piece }: Passage, { text, cuts }: Content): number {
  if (piece.tokens >= piece.size) return cuts.length - 1;
  const shown = (piece.tokens / piece.size) * text.length;
  return Math.max(
    1,
    cuts.findIndex((cut) => cut >= shown),
  );
}

/** The excerpts that fill the screen twice over, about the passage that holds `token`. */
export function excerptsNear(
  passages: readonly Passage[],
  token: number,
  contentOf: (passage: Passage) => Content,
  isCutShort: boolean,
): Excerpt[] {
  const whole = (passage: Passage): Excerpt => {
    const content = contentOf(passage);
    return { passage, content, first: 0, last: isCutShort ? 1 : partsOf(passage, content) };
  };
  const roomOf = ({ content, last }: Excerpt): number => {
    if (isCutShort) return LEAST_PARTS;
    const own = content.tokens
      ? content.ends.length / PART.tokens
      : content.text.length / PART.letters;
    return Math.min(own, last) + LEAST_PARTS;
  };
  const at = indexAt(passages, token);
  const passage = passages[at];
  if (!passage) return [];
  const middle = whole(passage);
  const share = clamp((token - passage.piece.start) / (passage.piece.size || 1), 0, 1);
  const letter = share * middle.content.text.length;
  const part = Math.min(
    middle.last - 1,
    middle.content.cuts.findLastIndex((cut) => cut <= letter),
  );

  const excerpts = [middle];
  let before = PARTS_EACH_SIDE - part;
  let after = PARTS_EACH_SIDE - (middle.last - 1 - part);
  middle.first = Math.max(0, -before);
  middle.last += Math.min(0, after);
  for (let index = at - 1; before > 0 && passages[index]; index--) {
    const excerpt = whole(passages[index] as Passage);
    excerpts.unshift({ ...excerpt, first: Math.max(0, excerpt.last - Math.ceil(before)) });
    before -= roomOf(excerpt);
  }
  for (let index = at + 1; after > 0 && passages[index]; index++) {
    const excerpt = whole(passages[index] as Passage);
    excerpts.push({ ...excerpt, last: Math.min(excerpt.last, Math.ceil(after)) });
    after -= roomOf(excerpt);
  }
  return excerpts;
}
