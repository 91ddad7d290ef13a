import { expect, test } from 'vitest';

import { boundaryAt, columnsIn, gridOf, pointOf, stretchesOf, tokenAt } from './grid';

const gridFor = (span, start = 0) => ({ ...gridOf(columnsIn(1700, 700, 24), span, 24, 1), start });

function areaOf(grid, from, to) {
  const areas = stretchesOf(grid, from, to).map(
    ({ left, right, fromX, toX, top, bottom }) =>
      (right - left) * (bottom - top) - (fromX - left + right - toX) * grid.lineHeight,
  );
  return areas.reduce((sum, area) => sum + area, 0);
}

test.each([1000, 16_000, 1_000_000])('in a window of %d, every token has the same area', (span) => {
  const grid = gridFor(span);
  const perToken = areaOf(grid, 0, span) / span;
  for (const [from, share] of [
    [0, 0.001],
    [0.3, 0.04],
    [0.1, 0.85],
  ]) {
    const area = areaOf(grid, from * span, (from + share) * span);
    expect(area / (share * span)).toBeCloseTo(perToken, 5);
  }
});

test('the token at a token’s point is that token', () => {
  const grid = gridFor(5000, 120_000);
  for (const token of [120_000.5, 121_667, 124_999]) {
    const { x, y } = pointOf(grid, token);
    expect(tokenAt(grid, x, y)).toBeCloseTo(token, 1);
  }
  expect([pointOf(grid, 119_999), pointOf(grid, 125_001)]).toEqual([null, null]);
});

test('a boundary is drawn only while it is in view', () => {
  const grid = gridFor(5000, 1000);
  expect([900, 2000, 6100].map((token) => boundaryAt(grid, token) !== '')).toEqual([
    false,
    true,
    false,
  ]);
});
