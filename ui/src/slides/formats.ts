import { keysOf } from '../lists';
import type { Writer } from './writers/writer';

interface Format {
  name: string;
  /** Empty for a folder. */
  extension: string;
  hasMovement: boolean;
  /** The libraries are loaded only for an export. */
  newWriter(): Promise<Writer>;
}

export const SLIDE_FORMATS = {
  pdf: {
    name: 'Slides, PDF',
    extension: 'pdf',
    hasMovement: false,
    newWriter: async () => new (await import('./writers/pdf')).PdfWriter(),
  },
  pictures: {
    name: 'Slides, a PNG for each step',
    extension: '',
    hasMovement: false,
    newWriter: async () => new (await import('./writers/png')).PngWriter(),
  },
  gif: {
    name: 'Slides, an animated GIF',
    extension: 'gif',
    hasMovement: true,
    newWriter: async () => new (await import('./writers/gif')).GifWriter(),
  },
} satisfies Record<string, Format>;

export type SlideFormat = keyof typeof SLIDE_FORMATS;

export function slideChoices(): [SlideFormat, string][] {
  return keysOf(SLIDE_FORMATS).map((format) => [format, SLIDE_FORMATS[format].name]);
}

export function isSlideFormat(format: string): format is SlideFormat {
  return format in SLIDE_FORMATS;
}
