import { expect, test } from 'vitest';

import { deckOf } from './parts';

test('a deck masks each part as presenting does, and names no session or path', () => {
  const parts = [
    { ref: 'lesson:a', last: 2 },
    { ref: '/own' },
    { folder: '/live' },
    { ref: '/gone' },
  ];
  const fine = { title: 'Private', is_lesson: false, length: 3, problem: null };
  const lesson = { ...fine, title: 'Memory', is_lesson: true };
  const deck = deckOf({ title: 'Week', parts }, [
    lesson,
    fine,
    fine,
    { ...fine, problem: '/gone' },
  ]);
  expect(deck.map(({ card, source }) => [card?.name, card?.status, source?.privacy])).toEqual([
    ['Memory', 'Part 1 of 4', 'masked'],
    ['A real session', 'Part 2 of 4', 'structure'],
    ['A live demonstration', 'Part 3 of 4', undefined],
    ['This part cannot be shown', 'Part 4 of 4', undefined],
    ['The end', '', undefined],
  ]);
  expect(deck[0]?.source?.last).toBe(2);
});
