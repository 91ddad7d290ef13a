import { expect, test } from 'vitest';

import { linesBetween } from './selection';

test('a selection grows to whole words, and is divided at line ends', () => {
  const text = 'The größere quince\n--\nis ripe.';
  expect(linesBetween(text, 6, 14)).toEqual(['größere quince']);
  expect(linesBetween(text, 3, 12)).toEqual(['größere']);
  expect(linesBetween(text, 12, 23)).toEqual(['quince', 'is']);
});
