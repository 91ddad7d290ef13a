import { expect, test } from 'vitest';

import { splitAtPhrase } from './text';

test('a phrase is found across lines and cases, and is never a pattern', () => {
  expect(splitAtPhrase('a Use\n f(x) b', ['gone', 'use f(x)'])).toEqual(['a ', 'Use\n f(x)', ' b']);
  expect(splitAtPhrase('abc', ['a.c', ' ', '['])).toEqual(['abc', '', '']);
});
