// Where each token lies in Whole: in columns of lines, with the same area for every token. In CSS pixels.
import { clamp } from '../format';

/** The area of a usual token, in squares of its line's height: four letters, each half as wide as high. */
const TOKEN_SHAPE = 2.1;
const LOWEST_LINE_PIXELS = 3;
const MOST_COLUMNS = 2;
const REM = {
  column: 26,
  leastMargin: 14,
  widestMargin: 17,
  gutter: 1,
  edge: 0.35,
  heading: 1.25,
  readableLine: 0.8,
  highestLine: 1.6,
};

/** The room for the text and the margins, whatever is in view. */
export interface Columns {
  count: number;
  /** From one column to the next. */
  pitch: number;
  /** The room before a column's text, for the marks of prompts and for the edge. */
  gutter: number;
  /** The band that gives each line's colour and pattern. */
  edge: number;
  width: number;
  margin: number;
  top: number;
  height: number;
}

export interface Grid extends Columns {
  /** The first token in view. */
  start: number;
  lines: number;
  lineHeight: number;
  tokensPerLine: number;
  tokensPerColumn: number;
}

export function columnsIn(width: number, height: number, rem: number): Columns {
  const count = clamp(Math.floor(width / (REM.column * rem)), 1, MOST_COLUMNS);
  const pitch = Math.floor(width / count);
  const usual = clamp(0.43 * pitch, REM.leastMargin * rem, REM.widestMargin * rem);
  const margin = Math.round(Math.min(0.56 * pitch, usual));
  const [gutter, top] = [Math.round(REM.gutter * rem), Math.round(REM.heading * rem)];
  const size = { width: Math.max(1, pitch - gutter - margin), height: Math.max(1, height - top) };
  return { count, pitch, gutter, edge: Math.round(REM.edge * rem), margin, top, ...size };
}

export function readableSpan({ count, width, height }: Columns, rem: number): number {
  return (count * width * height) / (TOKEN_SHAPE * (REM.readableLine * rem) ** 2);
}

/** Lines are a whole number of the screen's pixels high, so that letters are sharp. */
export function gridOf(columns: Columns, span: number, rem: number, pixelRatio: number): Grid {
  const { count, width, height } = columns;
  const fitting = Math.sqrt((count * width * height) / span / TOKEN_SHAPE);
  const pixels = Math.round(Math.min(fitting, REM.highestLine * rem) * pixelRatio);
  const lineHeight = Math.max(LOWEST_LINE_PIXELS, pixels) / pixelRatio;
  const lines = Math.max(1, Math.floor(height / lineHeight));
  const tokensPerColumn = span / count;
  const tokensPerLine = tokensPerColumn / lines;
  return { ...columns, start: 0, lines, lineHeight, tokensPerLine, tokensPerColumn };
}

export const leftOf = (grid: Grid, column: number): number => grid.gutter + column * grid.pitch;
export const startOf = (grid: Grid, column: number): number =>
  grid.start + column * grid.tokensPerColumn;

/** A point in a margin stands for the end of the line beside it. */
export function tokenAt(grid: Grid, x: number, y: number): number {
  const column = clamp(Math.floor(x / grid.pitch), 0, grid.count - 1);
  const line = clamp(Math.floor((y - grid.top) / grid.lineHeight), 0, grid.lines - 1);
  const across = clamp((x - leftOf(grid, column)) / grid.width, 0, 0.999);
  return startOf(grid, column) + (line + across) * grid.tokensPerLine;
}

/** The middle of the token's line, at the token. Null if it is out of view. */
export function pointOf(grid: Grid, token: number): { x: number; y: number } | null {
  const lines = (token - grid.start) / grid.tokensPerLine;
  const column = Math.floor(lines / grid.lines);
  if (column < 0 || column >= grid.count) return null;
  return {
    x: leftOf(grid, column) + (lines % 1) * grid.width,
    y: grid.top + (Math.floor(lines % grid.lines) + 0.5) * grid.lineHeight,
  };
}

/** The tokens from `from` to `to` in one column: from a point on one line to a point on another. */
export interface Stretch {
  left: number;
  right: number;
  fromX: number;
  toX: number;
  top: number;
  bottom: number;
}

export function stretchesOf(grid: Grid, from: number, to: number): Stretch[] {
  return Array.from({ length: grid.count }, (_, column): Stretch[] => {
    const inLines = (token: number): number =>
      clamp((token - startOf(grid, column)) / grid.tokensPerLine, 0, grid.lines);
    const [first, last] = [inLines(from), inLines(to)];
    if (last - first < 1e-9) return [];
    const [firstLine, lastLine] = [Math.floor(first + 1e-9), Math.ceil(last - 1e-9) - 1];
    const left = leftOf(grid, column);
    return [
      {
        left,
        right: left + grid.width,
        fromX: left + (first - firstLine) * grid.width,
        toX: left + (last - lastLine) * grid.width,
        top: grid.top + firstLine * grid.lineHeight,
        bottom: grid.top + (lastLine + 1) * grid.lineHeight,
      },
    ];
  }).flat();
}

/**
 * An SVG path around the tokens, at the distance `gap`. A part that is lower or narrower than `least`
 * is enlarged to it.
 */
export function outlineOf(grid: Grid, from: number, to: number, gap = 0, least = 0): string {
  const line = grid.lineHeight;
  const box = (x: number, y: number, width: number): string => {
    const [across, down] = [Math.max(least, width + 2 * gap), Math.max(least, line + 2 * gap)];
    return `M${x + (width - across) / 2} ${y + (line - down) / 2}h${across}v${down}h${-across}z`;
  };
  const paths = stretchesOf(grid, from, to).map(({ left, right, fromX, toX, top, bottom }) => {
    const lines = Math.round((bottom - top) / line);
    if (lines <= 1) return box(fromX, top, toX - fromX);
    if (lines === 2 && toX <= fromX)
      return box(fromX, top, right - fromX) + box(left, top + line, toX - left);
    const above = `M${fromX - gap} ${top - gap}H${right + gap}V${bottom - line + gap}H${toX + gap}`;
    return `${above}V${bottom + gap}H${left - gap}V${top + line - gap}H${fromX - gap}z`;
  });
  return paths.join('');
}

/** An SVG path across the column, `gap` beyond the tokens that come before `token`. */
export function boundaryAt(grid: Grid, token: number, gap = 1): string {
  const [stretch] = stretchesOf(grid, token - grid.tokensPerLine / 1000, token);
  if (!stretch) return '';
  const { left, right, toX, top, bottom } = stretch;
  const step = toX < right - 1 ? `V${top + gap}H${right}` : '';
  return `M${left} ${bottom + gap}H${toX + gap}${step}`;
}
