// The palette comes from Rust, which draws figures with it too.
// Kinds that share a hue differ by pattern, so colour is never the only signal.
import type { Role } from '../backend';
import { PALETTE } from '../generated/palette';
import type { Paint } from '../layout';
import { colours } from './display.svelte';
import type { Tile } from './pixel-buffer';

type Texture = 'rows' | 'columns' | 'dots' | 'hatch';
type Paints = Record<Paint, readonly [colour: string, texture?: Texture, marks?: string]>;

/** Changes only the colours that are hard to see on a dark page. */
const DARK: Paints = {
  ...PALETTE,
  role_labels: ['#f3f4f8'],
  memory: ['#c0208c'],
  user: ['#4054ff'],
  remainder: ['#1c1f28', 'hatch', '#a3a9ba'],
  difference: ['#1c1f28', 'dots', '#a3a9ba'],
};

const paints = (): Paints => (colours.dark ? DARK : PALETTE);

const tiles = new Map<string, HTMLCanvasElement>();

export function colourOf(paint: Paint): string {
  return paints()[paint][0];
}

export function hasTexture(paint: Paint): boolean {
  return paints()[paint][1] !== undefined;
}

/** A repeating square of a textured paint, `size` device pixels wide. */
export function tileOf(paint: Paint, size: number): HTMLCanvasElement | null {
  const [colour, texture, marks] = paints()[paint];
  if (!texture || !marks) return null;
  const key = `${paint} ${size} ${colour}`;
  const known = tiles.get(key);
  if (known) return known;

  const tile = document.createElement('canvas');
  const side = texture === 'hatch' ? Math.round(size * 1.5) : size;
  tile.width = tile.height = side;
  const pen = tile.getContext('2d', { willReadFrequently: true });
  if (!pen) return null;
  pen.fillStyle = colour;
  pen.fillRect(0, 0, side, side);
  pen.fillStyle = pen.strokeStyle = marks;
  drawTexture(pen, texture, side);
  tiles.set(key, tile);
  return tile;
}

/** The paint's tile as pixels in memory. */
export function pixelsOf(paint: Paint, size: number): Tile {
  const tile = tileOf(paint, size);
  const image = tile?.getContext('2d')?.getImageData(0, 0, tile.width, tile.height);
  const pixels = image
    ? new Uint32Array(image.data.buffer)
    : Uint32Array.of(pixelOf(colourOf(paint)));
  return { side: image?.width ?? 1, pixels };
}

/** A colour that is given as `#rrggbb`, as it lies in memory. */
export function pixelOf(colour: string): number {
  const channel = (at: number): number => parseInt(colour.slice(at, at + 2), 16);
  const bytes = Uint8ClampedArray.of(channel(1), channel(3), channel(5), 255);
  return new Uint32Array(bytes.buffer)[0] ?? 0;
}

function drawTexture(pen: CanvasRenderingContext2D, texture: Texture, side: number): void {
  const stripe = Math.round(side / 3);
  if (texture === 'rows') pen.fillRect(0, stripe, side, stripe);
  if (texture === 'columns') pen.fillRect(stripe, 0, stripe, side);
  if (texture === 'dots') {
    pen.arc(side / 2, side / 2, side / 5, 0, 2 * Math.PI);
    pen.fill();
  }
  if (texture === 'hatch') {
    for (const shift of [-side, 0, side]) {
      pen.moveTo(shift - side, 2 * side);
      pen.lineTo(shift + 2 * side, -side);
    }
    pen.lineWidth = side / 6;
    pen.stroke();
  }
}

const backgrounds = new Map<string, string>();

/** The paint as a CSS background, from the same tile that the canvases use. */
export function backgroundOf(paint: Paint): string {
  const key = `${paint} ${colourOf(paint)}`;
  let background = backgrounds.get(key);
  if (!background) {
    const tile = tileOf(paint, 24);
    const size = tile ? `${tile.width / 72}rem` : '';
    background = tile ? `url(${tile.toDataURL()}) center / ${size} ${size}` : colourOf(paint);
    backgrounds.set(key, background);
  }
  return background;
}

const SHORT_ROLES: Partial<Record<Role, string>> = { assistant: 'asst', developer: 'dev' };

export function nameOfRole(role: Role): string {
  return `[${SHORT_ROLES[role] ?? role}]`;
}

/** One short name for each kind, in the order of the legend. */
export const PAINT_NAMES = new Map<Paint, string>([
  ['remainder', 'not in this log'],
  ['system', 'system'],
  ['tool_definitions', 'tools'],
  ['instructions', 'instructions'],
  ['memory', 'memory'],
  ['skills', 'skills'],
  ['environment', 'harness'],
  ['reminders', 'reminders'],
  ['other', 'other'],
  ['user', 'prompts'],
  ['assistant', 'replies'],
  ['thinking', 'thinking'],
  ['tool_calls', 'tool calls'],
  ['tool_results', 'results'],
  ['retrieval', 'retrieved'],
  ['summary', 'summary'],
  ['difference', 'counting difference'],
]);
