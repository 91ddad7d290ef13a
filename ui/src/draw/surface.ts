import type { Paint } from '../layout/layout';
import { colours } from './display.svelte';
import { colourOf, pixelsOf, tileOf } from './paints';
import { PixelBuffer, type Tile } from './pixel-buffer';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Fill = (paint: Paint, box: Box) => void;

/** Beyond this, painting boxes in memory is quicker than with the pen. */
const MOST_BOXES_BY_PEN = 300;
let spare: CanvasRenderingContext2D | null = null;

/** A canvas to draw on, in device pixels. */
export class Surface {
  readonly #patterns = new Map<Paint, CanvasPattern | string>();
  readonly #tiles = new Map<Paint, Tile>();
  #buffer: PixelBuffer | undefined;

  constructor(
    readonly pen: CanvasRenderingContext2D,
    readonly width: number,
    readonly height: number,
    /** The size of the type, which all other sizes follow. */
    readonly rem: number,
    /** The smallest type allowed, in rem. */
    readonly least: number,
  ) {}

  get #tileSize(): number {
    return Math.max(5, Math.round(this.rem / 3));
  }

  /** Fills about `count` boxes, which `fillEach` hands over one by one. They lie within `area`. */
  fillAll(count: number, area: Box, fillEach: (fill: Fill) => void): void {
    spare ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true });
    if (count <= MOST_BOXES_BY_PEN || !spare)
      return fillEach((paint, box) => this.fill(paint, box));

    const width = Math.min(this.width, Math.ceil(area.x + area.width));
    const height = Math.min(this.height, Math.ceil(area.y + area.height));
    if (!(width > 0 && height > 0)) return;
    // New memory for each picture would cost more than painting it.
    if (this.#buffer?.width !== width || this.#buffer.height !== height)
      this.#buffer = new PixelBuffer(width, height);
    const buffer = this.#buffer;
    buffer.pixels.fill(0);
    fillEach((paint, box) => {
      let tile = this.#tiles.get(paint);
      if (!tile) this.#tiles.set(paint, (tile = pixelsOf(paint, this.#tileSize)));
      buffer.fill(tile, box);
    });
    // Unlike putImageData, drawImage keeps to the clip and spares what lies under empty pixels.
    if (spare.canvas.width < width) spare.canvas.width = width;
    if (spare.canvas.height < height) spare.canvas.height = height;
    spare.putImageData(new ImageData(new Uint8ClampedArray(buffer.pixels.buffer), width), 0, 0);
    this.pen.drawImage(spare.canvas, 0, 0, width, height, 0, 0, width, height);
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
    this.pen.roundRect(
      x,
      y,
      Math.round(box.width) - line,
      Math.round(box.height) - line,
      radius * this.rem,
    );
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = line;
    this.pen.stroke();
  }

  /** Marks the selected block, however narrow it is. */
  highlight(box: Box): void {
    const extra = Math.max(0, 0.6 * this.rem - box.width);
    const wide = { ...box, x: box.x - extra / 2, width: box.width + extra };
    this.outline(colours.card, wide, 0.21);
    this.outline(colours.ink, wide, 0.14);
  }

  dashes(colour: string, from: [number, number], to: [number, number], weight = 0.08): void {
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
    this.pen.font = `500 ${Math.max(size, this.least) * this.rem}px Inter, sans-serif`;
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
