import { expect, test } from 'vitest';

import { roundScale, roundTicksBetween } from './ticks';

test('an axis has a few round ticks that reach the highest value', () => {
  expect(roundScale(4)).toEqual([0, 1, 2, 3, 4]);
  expect(roundScale(37)).toEqual([0, 10, 20, 30, 40]);
  expect(roundTicksBetween(2760, 12_300)).toEqual([4000, 6000, 8000, 10_000, 12_000]);
});
