// Paints one column of Whole into memory, and of that only the lines that have changed.
import { PixelBuffer, pixelOf, pixelsOf, type Tile } from '../draw';
import { clamp } from '../format';
import { indexAt, type Paint, type Piece } from '../layout';
import { FULL_INK, glyphsOf } from './glyphs';
import { blend, type Look } from './looks';

/** In the screen's own pixels. */
export interface ColumnShape {
  width: number;
  lines: number;
  lineHeight: number;
  start: number;
  tokensPerLine: number;
  /** The width of the band that runs down the edge, and of a pattern's tile. */
  edgeWidth: number;
  /** Whether a text is painted as its mean tone, which is far quicker than its letters. */
  isBlurred: boolean;
}

export interface ColumnContent {
  pieces: Piece[];
  lookOf: (piece: Piece) => Look;
  textOf: (piece: Piece) => string | undefined;
  /** The colours of the free room, from each token on. */
  ground: [from: number, colour: string][];
}

interface Painted {
  piece: Piece;
  look: Look;
  text: string | undefined;
}

/** The least widths of what must be seen however small it is, in edge widths. */
const MARKER_WIDTHS: Partial<Record<Paint, number>> = { user: 1.2, summary: 1.2 };
/** Below this height there are too many labels to enlarge them. */
const LOWEST_LINE_WITH_LABEL_MARKERS = 5;
const SHORT_RUN_PIXELS = 48;
const MEAN_INK = Math.round(0.3 * FULL_INK);

const ramps = new WeakMap<Look, Uint32Array>();

/** The pixel for each amount of ink. */
function rampOf(look: Look): Uint32Array {
  let ramp = ramps.get(look);
  if (!ramp) {
    const pixel = (_: unknown, amount: number): number =>
      pixelOf(blend(look.fill, look.ink ?? look.fill, amount / FULL_INK));
    ramps.set(look, (ramp = Uint32Array.from({ length: FULL_INK + 1 }, pixel)));
  }
  return ramp;
}

export class Painter {
  #buffer = new PixelBuffer(0, 0);
  readonly #tiles = new Map<Paint, Tile>();
  #painted: Painted[] = [];
  #style: Pick<ColumnContent, 'lookOf' | 'textOf'> | undefined;
  #ground: ColumnContent['ground'] = [];
  #signature = '';

  constructor(readonly pen: CanvasRenderingContext2D) {}

  paint(shape: ColumnShape, { pieces, lookOf, textOf, ground }: ColumnContent): void {
    const isStyledAlike = lookOf === this.#style?.lookOf && textOf === this.#style.textOf;
    this.#style = { lookOf, textOf };
    const before = this.#painted;
    let kept = 0;
    while (isStyledAlike && kept < pieces.length && pieces[kept] === before[kept]?.piece) kept++;
    const rest = pieces.slice(kept).map((piece): Painted => {
      const look = lookOf(piece);
      return { piece, look, text: look.ink === null ? undefined : textOf(piece) };
    });
    const painted = before.slice(0, kept).concat(rest);
    const signature = JSON.stringify([shape, ground.map(([, colour]) => colour)]);
    const edges =
      signature === this.#signature
        ? [...changedTokens(before.slice(kept), rest), ...movedEdges(this.#ground, ground)]
        : [-Infinity, Infinity];
    const [from, to] = [Math.min(...edges), Math.max(...edges)];
    this.#painted = painted;
    this.#ground = ground;
    this.#signature = signature;

    const { width, lines, lineHeight, start, tokensPerLine } = shape;
    const lineOf = (token: number): number => clamp((token - start) / tokensPerLine, 0, lines);
    const [first, last] = [Math.floor(lineOf(from)), Math.ceil(lineOf(to))];
    if (first >= last) return;
    this.#resize(width, lines * lineHeight);
    const dirty = { ...shape, first, last };
    this.#paintGround(dirty, ground);
    const indexOf = (line: number): number => indexAt(pieces, start + line * tokensPerLine);
    const inDirtyLines = painted.slice(indexOf(first), indexOf(last) + 1);
    for (const each of inDirtyLines) this.#paintPiece(dirty, each);
    for (const each of inDirtyLines) this.#paintMarker(dirty, each);
    const image = new ImageData(new Uint8ClampedArray(this.#buffer.pixels.buffer), width);
    this.pen.putImageData(image, 0, 0, 0, first * lineHeight, width, (last - first) * lineHeight);
  }

  #resize(width: number, height: number): void {
    if (this.#buffer.width === width && this.#buffer.height === height) return;
    this.#buffer = new PixelBuffer(width, height);
    Object.assign(this.pen.canvas, { width, height });
  }

  #paintGround(dirty: Dirty, ground: ColumnContent['ground']): void {
    ground.forEach(([from, colour], at) => {
      const pixel = pixelOf(colour);
      eachLine(dirty, from, ground[at + 1]?.[0] ?? Infinity, (line, left, right) =>
        this.#fill(dirty, line, left, right, pixel),
      );
    });
  }

  #paintPiece(dirty: Dirty, { piece, look, text }: Painted): void {
    const { lineHeight: height, edgeWidth, isBlurred } = dirty;
    const ramp = rampOf(look);
    const edge = look.edge && this.#tileOf(look.edge, edgeWidth);
    const pattern = look.pattern && this.#tileOf(look.pattern, edgeWidth);
    eachLine(dirty, piece.start, piece.start + piece.tokens, (line, left, right) => {
      const y = line * height;
      if (pattern) this.#buffer.fill(pattern, { x: left, y, width: right - left, height });
      else this.#fill(dirty, line, left, right, ramp[text && isBlurred ? MEAN_INK : 0] ?? 0);
      if (text && !isBlurred) this.#write(dirty, line, left, right, piece, text, ramp);
      if (look.isStruck) {
        const middle = (y + (height >> 1)) * dirty.width;
        this.#buffer.pixels.fill(ramp[FULL_INK] ?? 0, middle + left, middle + right);
      }
      if (edge && left === edgeWidth) this.#buffer.fill(edge, { x: 0, y, width: left, height });
    });
  }

  #paintMarker(dirty: Dirty, { piece, look }: Painted): void {
    const { edgeWidth, lineHeight, width } = dirty;
    const isLabel = piece.paint === 'role_labels' && lineHeight >= LOWEST_LINE_WITH_LABEL_MARKERS;
    const least = Math.round(edgeWidth * (isLabel ? 0.8 : (MARKER_WIDTHS[piece.paint] ?? 0)));
    const pixelsPerToken = (width - edgeWidth) / dirty.tokensPerLine;
    if (piece.size * pixelsPerToken >= least) return;
    eachLine(dirty, piece.start, piece.start + 1 / pixelsPerToken, (line, left) =>
      this.#fill(dirty, line, left, Math.min(width, left + least), rampOf(look)[0] ?? 0),
    );
  }

  #fill(shape: ColumnShape, line: number, left: number, right: number, pixel: number): void {
    const { pixels, width } = this.#buffer;
    // The band at the edge has the colour of the line's start, unless a paint covers it.
    const from = left === shape.edgeWidth ? 0 : left;
    const end = (line + 1) * shape.lineHeight * width;
    for (let row = line * shape.lineHeight * width; row < end; row += width) {
      // Most pieces are a few pixels long, and a call of `fill` costs more than those.
      if (right - from > SHORT_RUN_PIXELS) pixels.fill(pixel, row + from, row + right);
      else for (let at = row + from; at < row + right; at++) pixels[at] = pixel;
    }
  }

  /** Writes the part of a text that falls on this line, when it is spread evenly over the piece. */
  #write(
    shape: ColumnShape,
    line: number,
    left: number,
    right: number,
    piece: Piece,
    text: string,
    ramp: Uint32Array,
  ): void {
    const { pixels, width } = this.#buffer;
    const { lineHeight: height, tokensPerLine, edgeWidth } = shape;
    const lineStart = shape.start + line * tokensPerLine;
    const letterAt = (token: number): number =>
      Math.round((clamp(token - piece.start, 0, piece.tokens) / piece.size) * text.length);
    const first = letterAt(lineStart);
    const letters = letterAt(lineStart + tokensPerLine) - first;
    const usual = ((width - edgeWidth) / tokensPerLine) * (piece.size / text.length);
    const glyphs = glyphsOf(clamp(Math.round(usual), 1, height), height);
    const top = line * height * width;
    const cells = Math.min(letters, right - left);
    const pitch = (right - left) / cells;
    const indent = left + Math.max(0, pitch - glyphs.width) / 2;
    // Where there are more letters than pixels, each pixel shows one of its letters.
    const stride = letters / cells;
    let written = left;
    for (let cell = 0; cell < cells; cell++) {
      const ink = glyphs.at(text, first + ((cell * stride) | 0));
      const x = (indent + cell * pitch) | 0;
      const end = Math.min(x + glyphs.width, right);
      for (let column = x, from = 0; column < end; column++) {
        // Testing every pixel for ink is slow, so only a column shared with the letter before is tested.
        const isShared = column < written;
        for (let y = 0, to = top + column; y < height; y++, from++, to += width) {
          const amount = ink[from] ?? 0;
          if (!isShared || amount > 0) pixels[to] = ramp[amount] ?? 0;
        }
      }
      written = end;
    }
  }

  #tileOf(paint: Paint, size: number): Tile {
    let tile = this.#tiles.get(paint);
    if (!tile) this.#tiles.set(paint, (tile = pixelsOf(paint, Math.max(5, size))));
    return tile;
  }
}

/** A column, with the lines from `first` up to `last` to be painted. */
interface Dirty extends ColumnShape {
  first: number;
  last: number;
}

/** Calls `visit` for each dirty line that has a pixel of these tokens. */
function eachLine(
  { width, edgeWidth, start, tokensPerLine, first, last }: Dirty,
  fromToken: number,
  toToken: number,
  visit: (line: number, left: number, right: number) => void,
): void {
  const from = Math.max(first, (fromToken - start) / tokensPerLine);
  const to = Math.min(last, (toToken - start) / tokensPerLine);
  const room = width - edgeWidth;
  for (let line = Math.floor(from); line < to; line++) {
    const left = edgeWidth + Math.round(Math.max(0, from - line) * room);
    const right = edgeWidth + Math.round(Math.min(1, to - line) * room);
    if (left < right) visit(line, left, right);
  }
}

/** Both places of each edge of the ground that has moved. */
function movedEdges(before: ColumnContent['ground'], after: ColumnContent['ground']): number[] {
  return after.flatMap(([from], at) => {
    const earlier = before[at]?.[0] ?? from;
    return earlier === from ? [] : [earlier, from];
  });
}

/** The first and the last token that look different, if any do. */
function changedTokens(before: Painted[], after: Painted[]): number[] {
  let [from, to] = [Infinity, -Infinity];
  const include = (each: Painted | undefined): void => {
    if (!each) return;
    from = Math.min(from, each.piece.start);
    to = Math.max(to, each.piece.start + each.piece.tokens);
  };
  for (let at = 0; at < Math.max(before.length, after.length); at++) {
    const one = before[at];
    const other = after[at];
    if (one && other && looksSame(one, other)) continue;
    include(one);
    include(other);
  }
  return from < to ? [from, to] : [];
}

function looksSame(one: Painted, other: Painted): boolean {
  return (
    one.piece.start === other.piece.start &&
    one.piece.tokens === other.piece.tokens &&
    one.piece.size === other.piece.size &&
    one.look === other.look &&
    one.text === other.text
  );
}
