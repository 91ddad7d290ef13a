// An export's content, for the clipboard or a download.
import { askProgram, type ExportRequest } from '../backend';
import { pngOf } from '../draw';

export function textOf(request: ExportRequest): Promise<string> {
  return askProgram('document_text', { document: { kind: 'export', request } });
}

/** The figure as PNG, drawn with the system's fonts. */
export async function pictureOf(request: ExportRequest): Promise<Blob> {
  const image = new Image();
  const svg = await textOf({ ...request, format: 'svg' });
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = document.createElement('canvas');
  [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
  canvas.getContext('2d')?.drawImage(image, 0, 0);
  return pngOf(canvas);
}
