import type { BlockId } from '../backend';
import { estimate } from '../format';
import type { Paint, Segment } from '../layout';
import { colours } from './display.svelte';
import { PAINT_NAMES } from './paints';
import type { Box, Surface } from './surface';

/** Calls `visit` with each segment's place, when `scale` tokens fill the box from left to right. */
export function placeSegments<T extends Segment>(
  segments: readonly T[],
  box: Box,
  scale: number,
  visit: (segment: T, place: Box) => void,
): void {
  let x = box.x;
  for (const segment of segments) {
    const width = (segment.tokens / scale) * box.width;
    if (width > 0) visit(segment, { x, y: box.y, width, height: box.height });
    x += width;
  }
}

/** Draws segments side by side at true scale. */
export function drawStrip(
  surface: Surface,
  segments: readonly Segment[],
  box: Box,
  scale: number,
): void {
  const seams: Box[] = [];
  const { y, height } = box;
  surface.fillAll(segments.length, { ...box, width: surface.width }, (fill) => {
    // Unlike `placeSegments`, this makes no box for the thousands of segments that colour no pixel.
    let end = box.x;
    for (const { paint, tokens } of segments) {
      const x = end;
      const width = (tokens / scale) * box.width;
      end += width;
      if (!(Math.round(x) < Math.round(end))) continue;
      fill(paint, { x, y, width, height });
      const hasRoomForSeam = width > surface.rem / 3 && paint !== 'tool_definitions';
      if (hasRoomForSeam) seams.push({ x: end - 1, y, width: 1, height });
    }
  });
  seams.forEach((seam) => surface.fillColour(colours.card, seam));
}

export function highlightIn(
  surface: Surface,
  segments: readonly Segment[],
  box: Box,
  scale: number,
  selected: BlockId | null,
): void {
  if (selected === null) return;
  placeSegments(segments, box, scale, (segment, place) => {
    if (segment.block === selected) surface.highlight(place);
  });
}

/** A wedge over each lit block. */
export function markLit(
  surface: Surface,
  segments: readonly Segment[],
  box: Box,
  scale: number,
  lit: readonly BlockId[],
): void {
  if (lit.length === 0) return;
  const { pen, rem } = surface;
  placeSegments(segments, box, scale, ({ block }, place) => {
    if (block === undefined || !lit.includes(block)) return;
    const x = place.x + place.width / 2;
    const [half, top] = [0.45 * rem, box.y - 1];
    surface.triangle(colours.ink, [x - half, top], [x, box.y + 0.7 * rem], [x + half, top]);
    pen.strokeStyle = colours.card;
    pen.lineWidth = 0.08 * rem;

    pen.stroke();
  });
}

/** What a strip shows, summed by kind in the order in which the kinds first appear. */
export function tableOfStrip(
  segments: readonly { paint: Paint; tokens: number }[],
  size = estimate,
): string[][] {
  const sums = new Map<Paint, number>();
  for (const { paint, tokens } of segments) sums.set(paint, (sums.get(paint) ?? 0) + tokens);
  const rows = [...sums].filter(([, tokens]) => tokens > 0);
  return [
    ['Kind', 'Tokens'],
    ...rows.map(([paint, tokens]) => [PAINT_NAMES.get(paint) ?? 'role labels', size(tokens)]),
  ];
}
