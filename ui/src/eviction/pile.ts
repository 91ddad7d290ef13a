// Which of the blocks that are gone are named in the pile. The others share a name.
import type { BlockId, Lane } from '../backend';
import { sumOfTokens, type BlockLookup, type Paint } from '../layout';
import { kindsOf, titleOfRun } from '../picture/labels';
import { removalsAt, type History } from './simulated';

const GUIDANCE: Paint[] = ['instructions', 'memory', 'skills'];
/** Of the followed blocks, and of those that are needed, so that other losses have room too. */
const MOST_MARKED = 2;
/** More could not be taken in at a glance. */
const MOST_NAMED = 6;

export interface Card {
  key: string;
  /** None for a run of blocks. */
  block?: BlockId;
  name: string;
  paint: Paint;
  tokens: number;
  /** The index of the call at which it went. For a run, the first. */
  wentAt: number;
  isCleared: boolean;
  isFollowed: boolean;
  /** The index of the next call that needs it. */
  neededAt?: number;
}

/** `heightOf` gives a card's height, in the unit of `room`. The cards are in the order of the history. */
export function pileOf(
  lane: Lane,
  { index, sequence }: History,
  followed: ReadonlySet<BlockId>,
  lookUp: BlockLookup,
  room: number,
  heightOf: (card: Pick<Card, 'isFollowed' | 'neededAt'>) => number,
): Card[] {
  const gone = removalsAt(lane, index);
  const needs = new Map(
    lane.misses
      .filter(({ call }) => call >= index)
      .map(({ block, call }) => [block, call] as const)
      .reverse(),
  );
  const firstPrompt = sequence.find((id) => lookUp(id).category === 'user');
  const cards = sequence.flatMap((block): Card[] => {
    const removal = gone.get(block);
    if (!removal) return [];
    const { label, category, tokens } = lookUp(block);
    return [
      {
        key: `${block}`,
        block,
        name: block === firstPrompt ? 'First prompt' : label,
        paint: category,
        tokens,
        wentAt: removal.call,
        isCleared: (removal.leaves ?? Infinity) > index,
        isFollowed: followed.has(block),
        neededAt: needs.get(block),
      },
    ];
  });

  const needed = cards
    .filter(({ neededAt }) => neededAt !== undefined)
    .sort((a, b) => Number(a.neededAt) - Number(b.neededAt));
  const largestFirst = cards.toSorted((a, b) => b.tokens - a.tokens);
  const wanted = new Set([
    ...cards.filter(({ isFollowed }) => isFollowed).slice(0, MOST_MARKED),
    ...needed.slice(0, MOST_MARKED),
    ...cards
      .filter(({ paint, block }) => GUIDANCE.includes(paint) || block === firstPrompt)
      .slice(0, 2 * MOST_MARKED),
    ...largestFirst.filter(({ wentAt }) => wentAt === index).slice(0, MOST_MARKED),
    ...largestFirst,
  ]);
  const named = new Set<Card>();
  let left = room;
  for (const card of wanted) {
    const forTheRest = named.size + 1 < wanted.size ? heightOf({ isFollowed: false }) : 0;
    if ((left -= heightOf(card)) < forTheRest || named.size === MOST_NAMED) break;
    named.add(card);
  }
  return [
    ...cards.filter((card) => named.has(card)),
    ...runOf(cards.filter((card) => !named.has(card))),
  ];
}

function runOf(cards: Card[]): Card[] {
  const kinds = kindsOf(cards.map(({ paint, tokens }) => ({ paint, size: tokens })));
  const [first, largest] = [cards[0], kinds[0]];
  if (!first || !largest) return [];
  // A run's tool calls may belong to results that are named, so it is not counted in tool uses.
  const name = `and ${kinds.length === 1 ? titleOfRun(kinds, cards.length) : `${cards.length} more`}`;
  const wentAt = cards.reduce((earliest, card) => Math.min(earliest, card.wentAt), Infinity);
  return [
    {
      key: 'rest',
      name,
      paint: largest.paint,
      tokens: sumOfTokens(cards),
      wentAt,
      isCleared: false,
      isFollowed: false,
    },
  ];
}
