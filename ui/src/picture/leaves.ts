// The smallest things that Text and Tokens draw: runs of letters, and chips.
import { TOKENS_IN_PART, type Content } from './passages';

export interface Leaf {
  /** In the block's text. */
  from: number;
  to: number;
  text: string;
  isHit: boolean;
  /** For a chip. */
  id?: number | null;
}

type Range = readonly [number, number];

/** One part's letters up to `until`, split where a search hit starts or ends. */
export function lettersOf(
  { text, cuts }: Content,
  part: number,
  until: number,
  hits: readonly Range[],
): Leaf[] {
  const [start, end] = [cuts[part] ?? 0, Math.min(until, cuts[part + 1] ?? 0)];
  const inner = hits.flat().filter((edge) => edge > start && edge < end);
  const edges = start < end ? [...new Set([start, ...inner.toSorted((a, b) => a - b), end])] : [];
  return edges.slice(1).map((to, at) => {
    const from = edges[at] ?? 0;
    return { from, to, text: text.slice(from, to), isHit: overlaps(hits, from, to) };
  });
}

/** One part's tokens, as far as they end by `until`. */
export function chipsOf(
  { text, ends, tokens }: Content,
  part: number,
  until: number,
  hits: readonly Range[],
): Leaf[] {
  const first = part * TOKENS_IN_PART;
  const inPart = ([index]: [number, string]): boolean =>
    index >= first && index < first + TOKENS_IN_PART;
  const escaped = new Map(tokens?.escaped.filter(inPart));
  const shown = ends.slice(first, first + TOKENS_IN_PART).filter((end) => end <= until);
  return shown.map((to, at) => {
    const index = first + at;
    const from = ends[index - 1] ?? 0;
    const spelling = escaped.get(index) ?? withVisibleBreaks(text.slice(from, to));
    const id = tokens?.ids?.[index] ?? null;
    return { from, to, text: spelling, isHit: overlaps(hits, from, to), id };
  });
}

function overlaps(ranges: readonly Range[], from: number, to: number): boolean {
  return ranges.some(([start, end]) => start < to && from < end);
}

function withVisibleBreaks(text: string): string {
  return text.replaceAll('\n', '↵').replaceAll('\t', '→').replaceAll('\r', '←');
}
