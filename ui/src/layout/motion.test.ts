import { expect, test } from 'vitest';

import { blendSegments } from './motion';

const segments = (sizes) => Object.entries(sizes).map(([key, tokens]) => ({ key, tokens }));
const sizesOf = (segments) => segments.map(({ key, tokens }) => `${key}:${tokens}`).join(' ');

test('what stays keeps its size, while the rest leaves, grows or changes', () => {
  const blend = blendSegments(
    segments({ unlogged: 10, a: 5, b: 8, c: 3 }),
    segments({ unlogged: 20, a: 5, c: 3, d: 4 }),
  );
  expect(sizesOf(blend.at(0, 0))).toBe('unlogged:10 a:5 b:8 c:3 d:0');
  expect(sizesOf(blend.at(1, 0.5))).toBe('unlogged:15 a:5 b:0 c:3 d:2');
  expect(sizesOf(blend.at(1, 1))).toBe('unlogged:20 a:5 b:0 c:3 d:4');
});

test('calls that differ from their first block on are blended too', () => {
  const blend = blendSegments(segments({ a: 6, b: 2 }), segments({ b: 2 }));
  expect(sizesOf(blend.at(0.5, 0))).toBe('a:3 b:2');
});

test('a step that moves four pixels has five pictures', () => {
  const { snap } = blendSegments(segments({ a: 900 }), segments({ a: 900, b: 40 }));
  expect([0, 0.1, 0.2, 0.3, 0.9, 1].map((at) => snap(at, 0.1))).toEqual([0, 0, 0.25, 0.25, 1, 1]);
});
