import { expect, test } from 'vitest';

import { parseTokens } from './parse-tokens';

test('sizes are read as people write them, and doubtful ones are refused', () => {
  expect(['200000', '200,000', ' 200 K', '0.2m'].map(parseTokens)).toEqual(Array(4).fill(200_000));
  expect(['', '0', '-5', '200.000', '1,5k', 'lots'].map(parseTokens)).toEqual(Array(6).fill(null));
});
