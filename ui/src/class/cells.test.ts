import { expect, test } from 'vitest';

import { nameOf, sorted } from './cells';

const rows = [
  { student: 'seat 10', file: 'a', values: [5] },
  { student: '', file: 'b', values: [null] },
  { student: 'seat 9', file: 'c', values: [40] },
];

test('names sort as people count, and a missing number is always last', () => {
  expect(sorted(rows, null, 1).map(nameOf)).toEqual(['b', 'seat 9', 'seat 10']);
  expect(sorted(rows, 0, 1).map(nameOf)).toEqual(['seat 10', 'seat 9', 'b']);
  expect(sorted(rows, 0, -1).map(nameOf)).toEqual(['seat 9', 'seat 10', 'b']);
});
