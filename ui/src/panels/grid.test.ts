import { expect, test } from 'vitest';

import { boxesOf, gridFor, tokenAt } from './grid';

test.each([1, 700, 16_000, 1_000_000])(
  'a grid for %i tokens holds them and fits its box',
  (tokens) => {
    const grid = gridFor(tokens, 800, 240, 12);
    expect(grid.cells * grid.tokensPerCell).toBeGreaterThanOrEqual(tokens);
    expect(Math.ceil(grid.cells / grid.columns) * grid.pitch).toBeLessThanOrEqual(240);
  },
);

test('a block covers its true share of the cells, across lines', () => {
  const grid = { tokensPerCell: 20, cells: 100, columns: 10, pitch: 10 };
  expect(boxesOf(grid, 190, 230)).toEqual([
    { x: 95, y: 0, width: 5, height: 10 },
    { x: 0, y: 10, width: 15, height: 10 },
  ]);
  expect(tokenAt(grid, 5, 15)).toBe(210);
});
