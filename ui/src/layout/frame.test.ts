import { expect, test } from 'vitest';

import { frameAt } from './frame';

test('a call of a long session has its own sequence, in whatever order calls are visited', () => {
  // Each call adds a block, and from call 150 on it also drops the oldest.
  const calls = Array.from({ length: 350 }, (_, id) => ({
    changes: [
      ...(id >= 150 ? [{ at: 0, remove: [id - 150], insert: [] }] : []),
      { at: Math.min(id, 149), remove: [], insert: [id] },
    ],
  }));
  for (const index of [120, 101, 100, 99, 349, 300, 0, 120, 200]) {
    const expected = [...Array(index + 1).keys()].slice(-150);
    expect(frameAt(calls, index).sequence).toEqual(expected);
  }
});
