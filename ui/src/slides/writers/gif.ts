import { applyPalette, GIFEncoder, quantize } from 'gifenc';

import type { Picture } from '../deck';
import { pixelsOf, type Writer } from './writer';

/** The last of a GIF's 256 colours lets the frame before show through. */
const UNCHANGED = 255;
const KEEP_FRAME = 1;
/** A frame's delay is 16 bits of hundredths of a second. */
const LONGEST_MILLISECONDS = 655_350;

export class GifWriter implements Writer {
  readonly #encoder = GIFEncoder();
  #before: Uint32Array | null = null;

  async add({ canvas, milliseconds, isMovement }: Picture): Promise<void> {
    const pixels = pixelsOf(canvas);
    const palette = quantize(pixels, UNCHANGED);
    const indices = applyPalette(pixels, palette);
    const now = new Uint32Array(pixels.buffer);
    // A slide is written whole, since the palettes of the frames before it would leave faint traces.
    const before = isMovement ? this.#before : null;
    for (let at = 0; before && at < now.length; at++) {
      if (now[at] === before[at]) indices[at] = UNCHANGED;
    }
    this.#before = now;
    this.#encoder.writeFrame(indices, canvas.width, canvas.height, {
      palette: Array.from({ length: UNCHANGED + 1 }, (_, at) => palette[at] ?? [0, 0, 0]),
      delay: Math.min(milliseconds, LONGEST_MILLISECONDS),
      transparent: before !== null,
      transparentIndex: UNCHANGED,
      dispose: KEEP_FRAME,
    });
  }

  async finish(): Promise<Blob[]> {
    this.#encoder.finish();
    return [new Blob([this.#encoder.bytesView()])];
  }
}
