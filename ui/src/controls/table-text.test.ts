import { expect, test } from 'vitest';

import { tableText } from './table-text';

test('text from a log stays in its cell, and is no formula', () => {
  const rows = [
    ['a\tb\nc', -3, null],
    [' =SUM(A1)', '"x', '≈12'],
  ];
  expect(tableText(rows)).toBe(`a b c\t-3\t\n'=SUM(A1)\t'"x\t≈12`);
});
