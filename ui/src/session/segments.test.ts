import { expect, test } from 'vitest';

import { blendSegments } from './segments';

const segments = (sizes) => Object.entries(sizes).map(([key, tokens]) => ({ key, tokens }));
const sizesOf = (segments) => segments.map(({ key, tokens }) => `${key}:${tokens}`).join(' ');

test('what stays keeps its size, while the rest leaves, grows or changes', () => {
  const blend = blendSegments(
    segments({ unlogged: 10, a: 5, b: 8, c: 3 }),
    segments({ unlogged: 20, a: 5, c: 3, d: 4 }),
  );
  expect(sizesOf(blend(0, 0))).toBe('unlogged:10 a:5 b:8 c:3 d:0');
  expect(sizesOf(blend(1, 0.5))).toBe('unlogged:15 a:5 b:0 c:3 d:2');
  expect(sizesOf(blend(1, 1))).toBe('unlogged:20 a:5 b:0 c:3 d:4');
});

test('calls that differ from their first block on are blended too', () => {
  const blend = blendSegments(segments({ a: 6, b: 2 }), segments({ b: 2 }));
  expect(sizesOf(blend(0.5, 0))).toBe('a:3 b:2');
});
