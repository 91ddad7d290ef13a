// Letters as small maps of ink, from 0 to `FULL_INK`. Copying those is far quicker than setting text.

export const FULL_INK = 16;
/** Each letter is drawn once at this height, and averaged down to each size. */
const MASTER_HEIGHT = 64;
const FONT = `500 ${0.8 * MASTER_HEIGHT}px "JetBrains Mono Variable", Inter, monospace`;
const MOST_SIZES = 200;
const SPACE = 0x20;
const ASCII_END = 0x80;
const SPELLINGS = new Map([
  [0x0a, '↵'],
  [0x09, ' '],
  [0x0d, ' '],
]);

interface Master {
  width: number;
  alpha: Uint8Array;
}

const masters = new Map<number, Master>();
const sizes = new Map<number, Glyphs>();
let pen: CanvasRenderingContext2D | null = null;

function masterOf(code: number): Master {
  const known = masters.get(code);
  if (known) return known;
  pen ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  if (!pen) return { width: 1, alpha: new Uint8Array(MASTER_HEIGHT) };
  const letter = SPELLINGS.get(code) ?? String.fromCodePoint(code);
  pen.font = FONT;
  const width = Math.min(MASTER_HEIGHT, Math.ceil(pen.measureText(letter).width) || 1);
  pen.clearRect(0, 0, width, MASTER_HEIGHT);
  pen.fillText(letter, 0, 0.76 * MASTER_HEIGHT);
  const { data } = pen.getImageData(0, 0, width, MASTER_HEIGHT);
  const alpha = new Uint8Array(width * MASTER_HEIGHT);
  for (let at = 0; at < alpha.length; at++) alpha[at] = data[4 * at + 3] ?? 0;
  masters.set(code, { width, alpha });
  return { width, alpha };
}

/** The letters at one size. A letter is narrowed to fit its cell, but never stretched. */
export class Glyphs {
  readonly #ascii = new Array<Uint8Array | undefined>(ASCII_END).fill(undefined);
  readonly #others = new Map<number, Uint8Array>();

  constructor(
    readonly width: number,
    readonly height: number,
  ) {}

  /** The ink of a text's letter, column by column. */
  at(text: string, index: number): Uint8Array {
    const unit = text.charCodeAt(index);
    if (unit < ASCII_END) return (this.#ascii[unit] ??= this.#shrink(masterOf(unit)));
    const code = text.codePointAt(index) ?? SPACE;
    let ink = this.#others.get(code);
    const isSecondHalf = code >= 0xdc00 && code <= 0xdfff;
    if (!ink) this.#others.set(code, (ink = this.#shrink(masterOf(isSecondHalf ? SPACE : code))));
    return ink;
  }

  #shrink({ width: masterWidth, alpha }: Master): Uint8Array {
    const { width, height } = this;
    const natural = Math.ceil((1.15 * masterWidth * height) / MASTER_HEIGHT);
    const used = Math.min(width, natural);
    const left = (width - used) >> 1;
    // Averaging pales thin strokes, and the more so the smaller they are.
    const gain = (FULL_INK / 255) * (1 + 4 / height);
    const ink = new Uint8Array(width * height);
    for (let y = 0; y < height; y++) {
      const [top, bottom] = cover(y, MASTER_HEIGHT / height);
      for (let x = 0; x < used; x++) {
        const [from, to] = cover(x, masterWidth / used);
        let sum = 0;
        for (let row = top; row < bottom; row++)
          for (let at = from; at < to; at++) sum += alpha[row * masterWidth + at] ?? 0;
        const mean = sum / ((bottom - top) * (to - from));
        ink[(left + x) * height + y] = Math.min(FULL_INK, Math.round(gain * mean));
      }
    }
    return ink;
  }
}

/** The master's pixels under one pixel of a letter. */
function cover(index: number, step: number): [number, number] {
  const from = Math.floor(index * step);
  return [from, Math.max(from + 1, Math.floor((index + 1) * step))];
}

export function glyphsOf(width: number, height: number): Glyphs {
  const key = 1024 * height + width;
  let glyphs = sizes.get(key);
  if (!glyphs) {
    if (sizes.size >= MOST_SIZES) sizes.clear();
    sizes.set(key, (glyphs = new Glyphs(width, height)));
  }
  return glyphs;
}
