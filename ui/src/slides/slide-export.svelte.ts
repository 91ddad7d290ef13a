import { askProgram, type SlideTarget } from '../backend';
import { picturesOf, type DeckPart } from './deck';
import { SLIDE_FORMATS, type SlideFormat } from './formats';
import { SlideDrawer } from './slide-drawer';

/** Draws a deck and saves it. Nothing is written until every slide is drawn. */
export class SlideExport {
  /** Null unless slides are being drawn. */
  progress = $state.raw<{ share: number; slides: number } | null>(null);
  #drawer: SlideDrawer | null = null;

  async run(
    makeDeck: () => Promise<DeckPart[]>,
    format: SlideFormat,
    target: SlideTarget,
  ): Promise<void> {
    const drawer = (this.#drawer = new SlideDrawer());
    let files: Blob[];
    try {
      await askProgram('check_slide_target', { target });
      files = await this.#draw(await makeDeck(), format, drawer);
    } finally {
      drawer.close();
      this.progress = null;
    }
    await askProgram('save_slides', { target, files: await Promise.all(files.map(base64Of)) });
  }

  cancel(): void {
    this.#drawer?.close();
  }

  async #draw(
    deck: readonly DeckPart[],
    format: SlideFormat,
    drawer: SlideDrawer,
  ): Promise<Blob[]> {
    const { hasMovement, newWriter } = SLIDE_FORMATS[format];
    let slides = 0;
    this.progress = { share: 0, slides };
    const writer = await newWriter();
    for await (const picture of picturesOf(deck, drawer, hasMovement)) {
      await writer.add(picture);
      // A canvas would otherwise keep its pixels until the next collection of garbage.
      picture.canvas.width = 0;
      if (!picture.isMovement) slides++;
      this.progress = { share: picture.progress, slides };
    }
    const files = await writer.finish();
    // This rejects if Cancel came during the last picture.
    await drawer.words();
    return files;
  }
}

function base64Of(file: Blob): Promise<string> {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => fail(reader.error);
    reader.readAsDataURL(file);
  });
}
