import { expect, test } from 'vitest';

import { frameAt } from '../layout/frame';
import { cachedPrefix } from './cached-prefix';

const lookUp = () => ({ role: 'user', category: 'user', tokens: 100 });

/** Four blocks of 100, of which the call before sent three. The provider counted 420. */
function prefixWith(read) {
  const call = {
    changes: [{ at: 0, remove: [], insert: [0, 1, 2, 3] }],
    tokens: 420,
    counted: 400,
    label_tokens: 0,
    remainders: [],
    unchanged_blocks: 3,
    cache_read: read,
  };
  const { blocks, tag } = cachedPrefix(frameAt([call], 0), lookUp);
  return [tag, ...blocks];
}

test('a prefix is cached only as far as the log says', () => {
  expect(prefixWith(0)).toEqual(['cached']);
  expect(prefixWith(105)).toEqual(['cached', 0]);
  expect(prefixWith(315)).toEqual(['cached', 0, 1, 2]);
});

test('without a recorded cache read, the prefix is only unchanged', () => {
  expect(prefixWith(null)).toEqual(['unchanged', 0, 1, 2]);
});
