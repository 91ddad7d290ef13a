import type { Paint } from '../layout';
import { colours } from './display.svelte';
import { colourOf, pixelsOf, tileOf } from './paints';
import { PixelBuffer, type Tile } from './pixel-buffer';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

type Point = [x: number, y: number];

export type Fill = (paint: Paint, box: Box) => void;

/** Beyond this many boxes, painting in memory is quicker than with the pen. */
const MOST_BOXES_BY_PEN = 300;
let scratch: CanvasRenderingContext2D | null = null;

/** The box, made at least `width` wide about its centre. */
export function widened(box: Box, width: number): Box {
  const extra = Math.max(0, width - box.width);
  return { ...box, x: box.x - extra / 2, width: box.width + extra };
}

/** A canvas to draw on, in device pixels. */
export class Surface {
  readonly #patterns = new Map<Paint, CanvasPattern | string>();
  readonly #tiles = new Map<Paint, Tile>();
  #buffer: PixelBuffer | undefined;

  constructor(
    readonly pen: CanvasRenderingContext2D,
    readonly width: number,
    readonly height: number,
    /** The font size, which all other sizes follow. */
    readonly rem: number,
    /** In rem. It is 0 unless presenting. */
    readonly leastTextSize: number,
  ) {}

  /** The whole surface. */
  get box(): Box {
    return { x: 0, y: 0, width: this.width, height: this.height };
  }

  get #tileSize(): number {
    return Math.max(5, Math.round(this.rem / 3));
  }

  /** Fills about `count` boxes, which `fillEach` hands over one by one. They lie within `area`. */
  fillAll(count: number, area: Box, fillEach: (fill: Fill) => void): void {
    if (count <= MOST_BOXES_BY_PEN) return fillEach((paint, box) => this.fill(paint, box));
    const width = Math.min(this.width, Math.ceil(area.x + area.width));
    const height = Math.min(this.height, Math.ceil(area.y + area.height));
    this.paintInMemory(width, height, (buffer) =>
      fillEach((paint, box) => buffer.fill(this.tileOf(paint), box)),
    );
  }

  /** Hands over an empty buffer of this size, and then draws it at the surface's corner. */
  paintInMemory(width: number, height: number, paint: (buffer: PixelBuffer) => void): void {
    scratch ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true });
    if (!scratch || !(width > 0 && height > 0)) return;
    // The buffer is reused, since allocating it costs more than painting it.
    if (this.#buffer?.width !== width || this.#buffer.height !== height)
      this.#buffer = new PixelBuffer(width, height);
    const buffer = this.#buffer;
    buffer.pixels.fill(0);
    paint(buffer);
    // Unlike putImageData, drawImage keeps to the clip and keeps what lies under empty pixels.
    if (scratch.canvas.width < width) scratch.canvas.width = width;
    if (scratch.canvas.height < height) scratch.canvas.height = height;
    scratch.putImageData(new ImageData(new Uint8ClampedArray(buffer.pixels.buffer), width), 0, 0);
    this.pen.drawImage(scratch.canvas, 0, 0, width, height, 0, 0, width, height);
  }

  tileOf(paint: Paint): Tile {
    let tile = this.#tiles.get(paint);
    if (!tile) this.#tiles.set(paint, (tile = pixelsOf(paint, this.#tileSize)));
    return tile;
  }

  fill(paint: Paint, box: Box): void {
    let style = this.#patterns.get(paint);
    if (!style) {
      const tile = tileOf(paint, this.#tileSize);
      style = (tile && this.pen.createPattern(tile, 'repeat')) ?? colourOf(paint);
      this.#patterns.set(paint, style);
    }
    this.fillColour(style, box);
  }

  fillColour(style: string | CanvasPattern, { x, y, width, height }: Box): void {
    this.pen.fillStyle = style;
    const [left, top] = [Math.round(x), Math.round(y)];
    this.pen.fillRect(left, top, Math.round(x + width) - left, Math.round(y + height) - top);
  }

  fillTranslucent(colour: string, opacity: number, box: Box): void {
    this.pen.globalAlpha = opacity;
    this.fillColour(colour, box);
    this.pen.globalAlpha = 1;
  }

  /** Cuts off what was drawn in the corners. Drawing within a round clip takes far longer. */
  roundCorners(radius: number): void {
    const { pen, width, height, rem } = this;
    pen.beginPath();
    pen.rect(0, 0, width, height);
    pen.roundRect(0, 0, width, height, radius * rem);
    pen.globalCompositeOperation = 'destination-out';
    pen.fillStyle = 'black';
    pen.fill('evenodd');
    pen.globalCompositeOperation = 'source-over';
  }

  /** Draws just inside the box. `weight` is in rem. */
  outline(colour: string, box: Box, weight: number, radius = 0): void {
    const line = Math.max(1, Math.round(weight * this.rem));
    const [x, y] = [Math.round(box.x) + line / 2, Math.round(box.y) + line / 2];
    this.pen.beginPath();
    const [width, height] = [Math.round(box.width) - line, Math.round(box.height) - line];
    this.pen.roundRect(x, y, width, height, radius * this.rem);
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = line;
    this.pen.stroke();
  }

  /** Marks the selected block, however narrow it is. */
  highlight(box: Box): void {
    const wide = widened(box, 0.6 * this.rem);
    this.outline(colours.card, wide, 0.21);
    this.outline(colours.ink, wide, 0.14);
  }

  /** Leaves the path open, so that it can be stroked too. */
  triangle(colour: string, ...corners: [Point, Point, Point]): void {
    this.pen.beginPath();
    for (const [x, y] of corners) this.pen.lineTo(x, y);
    this.pen.fillStyle = colour;
    this.pen.fill();
  }

  dashes(colour: string, from: Point, to: Point, weight = 0.08): void {
    this.pen.beginPath();
    this.pen.moveTo(...from);
    this.pen.lineTo(...to);
    this.pen.setLineDash([this.rem / 4, this.rem / 6]);
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = weight * this.rem;
    this.pen.stroke();
    this.pen.setLineDash([]);
  }

  /** Writes the first of `choices` that fits the box, if any does. `size` is in rem. */
  label(
    choices: string[],
    colour: string,
    box: Box,
    size: number,
    align: 'left' | 'center' = 'center',
  ): void {
    this.pen.font = `500 ${Math.max(size, this.leastTextSize) * this.rem}px Inter, sans-serif`;
    const margin = 0.25 * this.rem;
    const text = choices.find(
      (choice) => this.pen.measureText(choice).width + 2 * margin <= box.width,
    );
    if (!text) return;
    this.pen.fillStyle = colour;
    this.pen.textAlign = align;
    this.pen.textBaseline = 'middle';
    const x = align === 'left' ? box.x + 2 * margin : box.x + box.width / 2;
    this.pen.fillText(text, x, box.y + box.height / 2 + 0.04 * this.rem);
  }
}
