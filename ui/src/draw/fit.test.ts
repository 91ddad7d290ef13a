import { expect, test } from 'vitest';

import { visibleRange } from './fit';

const rows = (...lit) =>
  Array.from({ length: 10 }, (_, at) => ({
    top: 10 * at,
    bottom: 10 * at + 10,
    lit: lit.includes(at),
  }));

test('whole rows are shown from the kept end', () => {
  expect(visibleRange(rows(), 35, 'start')).toEqual([0, 3]);
  expect(visibleRange(rows(), 35, 'end')).toEqual([7, 10]);
  expect(visibleRange([], 35, 'end')).toEqual([0, 0]);
});

test('lit rows pull the range to themselves, the first of them before all', () => {
  expect(visibleRange(rows(5), 35, 'start')).toEqual([3, 6]);
  expect(visibleRange(rows(2), 35, 'end')).toEqual([2, 5]);
  expect(visibleRange(rows(1, 8), 35, 'start')).toEqual([1, 4]);
});
