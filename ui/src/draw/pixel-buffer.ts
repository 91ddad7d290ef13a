// Paints boxes straight into memory. For thousands of small boxes, this is far quicker than the canvas.
import type { Box } from './surface';

/** A square that repeats from the picture's corner. A plain colour is one pixel wide. */
export interface Tile {
  side: number;
  pixels: Uint32Array;
}

export class PixelBuffer {
  readonly pixels: Uint32Array<ArrayBuffer>;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.pixels = new Uint32Array(width * height);
  }

  /** Rounds the box as `Surface.fillColour` does. */
  fill({ side, pixels: tile }: Tile, box: Box): void {
    const { pixels, width, height } = this;
    const left = Math.max(0, Math.round(box.x));
    const right = Math.min(width, Math.round(box.x + box.width));
    const bottom = Math.min(height, Math.round(box.y + box.height));
    const top = Math.max(0, Math.round(box.y));
    for (let y = top; y < bottom; y++) {
      const row = (y % side) * side;
      for (let x = left, across = left % side; x < right; x++) {
        pixels[y * width + x] = tile[row + across] ?? 0;
        if (++across === side) across = 0;
      }
    }
  }
}
