// The window map's grid: tokens run through its cells in reading order.
import type { Box } from '../draw';

interface Grid {
  tokensPerCell: number;
  cells: number;
  columns: number;
  /** From one cell to the next, in pixels. */
  pitch: number;
}

const ROUND_NUMBERS = [1, 2, 2.5, 5];

/** The finest grid with a round number of tokens in a cell, and cells of at least `smallest` pixels. */
export function gridFor(tokens: number, width: number, height: number, smallest: number): Grid {
  const capacity = (pitch: number): number =>
    Math.floor(width / pitch) * Math.floor(height / pitch);
  let pitch = Math.max(1, Math.round(smallest));
  const needed = Math.max(1, tokens / Math.max(1, capacity(pitch)));
  const magnitude = 10 ** Math.floor(Math.log10(needed));
  const choices = ROUND_NUMBERS.map((round) => round * magnitude).filter(Number.isInteger);
  const tokensPerCell = choices.find((choice) => choice >= needed) ?? 10 * magnitude;
  const cells = Math.ceil(tokens / tokensPerCell);
  while (pitch < 2 * smallest && capacity(pitch + 1) >= cells) pitch++;
  return { tokensPerCell, cells, columns: Math.max(1, Math.floor(width / pitch)), pitch };
}

/** The boxes that the tokens from `start` to `end` cover, one for each line of the grid. */
export function boxesOf(grid: Grid, start: number, end: number): Box[] {
  const perLine = grid.columns * grid.tokensPerCell;
  const pixels = grid.pitch / grid.tokensPerCell;
  const boxes = [];
  for (let line = Math.floor(start / perLine); line * perLine < end; line++) {
    const from = Math.max(start - line * perLine, 0);
    const to = Math.min(end - line * perLine, perLine);
    boxes.push({
      x: from * pixels,
      y: line * grid.pitch,
      width: (to - from) * pixels,
      height: grid.pitch,
    });
  }
  return boxes;
}

/** Whether the tokens from `start` to `end` are too few to colour a pixel. */
export function isBetweenPixels(
  { pitch, tokensPerCell }: Grid,
  start: number,
  end: number,
): boolean {
  return Math.round((start * pitch) / tokensPerCell) === Math.round((end * pitch) / tokensPerCell);
}

export function tokenAt(grid: Grid, x: number, y: number): number {
  return (
    (Math.floor(y / grid.pitch) * grid.columns + Math.min(x / grid.pitch, grid.columns)) *
    grid.tokensPerCell
  );
}
