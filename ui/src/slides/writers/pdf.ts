import { concatTransformationMatrix, drawObject, PDFDocument } from '@cantoo/pdf-lib';

import type { Picture } from '../deck';
import { pixelsOf, type Writer } from './writer';

/** In points: the 13⅓ by 7½ inches of a slide program's page. */
const PAGE = { width: 960, height: 540 };

export class PdfWriter implements Writer {
  readonly #document = PDFDocument.create({ updateMetadata: false });

  /** The library's `embedPng` would keep every page uncompressed until the end. */
  async add({ canvas }: Picture): Promise<void> {
    const pdf = await this.#document;
    const image = pdf.context.stream(await deflated(withoutAlpha(pixelsOf(canvas))), {
      Type: 'XObject',
      Subtype: 'Image',
      Width: canvas.width,
      Height: canvas.height,
      ColorSpace: 'DeviceRGB',
      BitsPerComponent: 8,
      Filter: 'FlateDecode',
    });
    const page = pdf.addPage([PAGE.width, PAGE.height]);
    page.pushOperators(
      concatTransformationMatrix(PAGE.width, 0, 0, PAGE.height, 0, 0),
      drawObject(page.node.newXObject('Slide', pdf.context.register(image))),
    );
  }

  async finish(): Promise<Blob[]> {
    const pdf = await this.#document;
    pdf.setCreator('ctxview');
    return [new Blob([(await pdf.save()) as Uint8Array<ArrayBuffer>])];
  }
}

function withoutAlpha(pixels: Uint8ClampedArray): Uint8Array<ArrayBuffer> {
  const colours = new Uint8Array((pixels.length / 4) * 3);
  for (let from = 0, to = 0; from < pixels.length; from++) {
    if (from % 4 !== 3) colours[to++] = pixels[from] ?? 0;
  }
  return colours;
}

async function deflated(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  // A Blob would keep its copy of the pixels until the next collection of garbage.
  const source = new ReadableStream<BufferSource>({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  const stream = source.pipeThrough(new CompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
