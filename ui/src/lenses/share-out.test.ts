import { expect, test } from 'vitest';

import { shareOut } from './share-out';

test('short pieces stay whole, and the long ones share the rest', () => {
  expect(shareOut(['ab', 'x'.repeat(50), 'y'.repeat(9)], 14)).toEqual(['ab', 'xxxx… ', 'yyyy… ']);
  expect(shareOut(['ab', 'cd'], 4)).toEqual(['ab', 'cd']);
});
