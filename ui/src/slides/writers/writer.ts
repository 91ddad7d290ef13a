import type { Picture } from '../deck';

/** Takes pictures one at a time, and keeps only their compressed form. */
export interface Writer {
  add(picture: Picture): Promise<void>;
  finish(): Promise<Blob[]>;
}

/** Red, green, blue and alpha, row by row. */
export function pixelsOf(canvas: HTMLCanvasElement): Uint8ClampedArray<ArrayBuffer> {
  const image = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height);
  if (!image) throw new Error('A slide could not be read. Try again.');
  return image.data;
}
