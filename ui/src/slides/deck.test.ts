import { expect, test } from 'vitest';

import { picturesOf, timeToRead, type DeckPart } from './deck';

const card = { title: 'Week', name: 'Memory', status: 'Part 1 of 1' };
const DECK: DeckPart[] = [{ card, source: { reference: 'memory', privacy: 'masked' } }, { card }];

/** Each picture as its name. Every slide is reached by a movement of three frames' time. */
async function namesOf(hasMovement: boolean): Promise<string[]> {
  const named = async (id: string) => ({ id }) as HTMLCanvasElement;
  const drawer: Parameters<typeof picturesOf>[1] = {
    open: async () => undefined,
    positionsIn: async () => [4, 5],
    words: async () => '',
    timeMovement: async () => 300,
    drawCard: () => named('card'),
    drawSlide: (position) => named(`${position}`),
    drawMovement: (position, elapsed) => named(`${elapsed.toFixed(2)} to ${position}`),
  };
  const names = [];
  for await (const { canvas } of picturesOf(DECK, drawer, hasMovement)) names.push(canvas.id);
  return names;
}

test('movement comes only between two slides of one part, and only when asked for', async () => {
  expect(await namesOf(false)).toEqual(['card', '4', '5', 'card']);
  expect(await namesOf(true)).toEqual(['card', '4', '0.33 to 5', '0.67 to 5', '5', 'card']);
});

test('a longer caption is held longer, and a Chinese character counts as more than a letter', () => {
  expect(timeToRead('word '.repeat(20))).toBe(7000);
  expect(timeToRead('上下文')).toBeGreaterThan(timeToRead('context'));
});
