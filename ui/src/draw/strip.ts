import type { BlockId } from '../backend';
import type { Segment } from '../session/segments';
import { tones } from './tones.svelte';
import type { Box, Surface } from './surface';

/** Calls `visit` with each segment's place, when `scale` tokens fill the box from left to right. */
export function layOut<T extends Segment>(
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
  surface.fillAll(segments.length, { ...box, width: surface.width }, (fill) =>
    layOut(segments, box, scale, (segment, place) => {
      if (Math.round(place.x) === Math.round(place.x + place.width)) return;
      fill(segment.paint, place);
      const hasRoomForSeam = place.width > surface.rem / 3 && segment.paint !== 'tool_definitions';
      if (hasRoomForSeam) seams.push({ ...place, x: place.x + place.width - 1, width: 1 });
    }),
  );
  seams.forEach((seam) => surface.wash(tones.card, seam));
}

export function highlightIn(
  surface: Surface,
  segments: readonly Segment[],
  box: Box,
  scale: number,
  selected: BlockId | null,
): void {
  if (selected === null) return;
  layOut(segments, box, scale, (segment, place) => {
    if (segment.block === selected) surface.highlight(place);
  });
}

/** A wedge over each lit block. */
export function pointAt(
  { pen, rem }: Surface,
  segments: readonly Segment[],
  box: Box,
  scale: number,
  lit: readonly BlockId[],
): void {
  if (lit.length === 0) return;
  layOut(segments, box, scale, ({ block }, place) => {
    if (block === undefined || !lit.includes(block)) return;
    const x = place.x + place.width / 2;
    pen.beginPath();
    pen.moveTo(x - 0.45 * rem, box.y - 1);
    pen.lineTo(x, box.y + 0.7 * rem);
    pen.lineTo(x + 0.45 * rem, box.y - 1);
    pen.fillStyle = tones.ink;
    pen.strokeStyle = tones.card;
    pen.lineWidth = 0.08 * rem;
    pen.fill();
    pen.stroke();
  });
}
