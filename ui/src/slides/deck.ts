// What is exported, and in which order.
import type { Privacy } from '../backend';
import type { SlideDrawer } from './slide-drawer';
import { SLIDE, type CardWords, type SlideRange } from './stage';

/** Ten frames a second. Each takes as long to draw as a slide. */
const FRAME_MILLISECONDS = 100;
/** A look at the picture, and then about 200 words a minute. */
const READING_MILLISECONDS = { first: 2000, letter: 50, wideLetter: 150 };
const WIDE_LETTERS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/** A card, a lesson or a session, or a card and then one of those. */
export interface DeckPart {
  card?: CardWords;
  source?: SlideRange & { reference: string; privacy: Privacy };
}

export interface Picture {
  canvas: HTMLCanvasElement;
  /** How long an animation shows it. */
  milliseconds: number;
  /** Whether it is a moment between two slides. */
  isMovement: boolean;
  /** The share of the deck that comes before it. */
  progress: number;
}

type Drawer = Omit<SlideDrawer, 'close' | 'drawState'>;

export function timeToRead(words: string): number {
  const { first, letter, wideLetter } = READING_MILLISECONDS;
  const wide = words.match(WIDE_LETTERS)?.length ?? 0;
  return first + letter * ([...words].length - wide) + wideLetter * wide;
}

/** Draws a picture only when the last has been taken, so that one at a time is in memory. */
export async function* picturesOf(
  deck: readonly DeckPart[],
  drawer: Drawer,
  hasMovement: boolean,
): AsyncGenerator<Picture> {
  const slide = async (canvas: HTMLCanvasElement, progress: number): Promise<Picture> => {
    const milliseconds = timeToRead(await drawer.words());
    return { canvas, milliseconds, isMovement: false, progress };
  };
  for (const [part, { card, source }] of deck.entries()) {
    if (card) yield slide(await drawer.drawCard(card, SLIDE.width), part / deck.length);
    if (!source) continue;
    await drawer.open(source.reference, source.privacy);
    const positions = await drawer.positionsIn(source);
    for (const [at, position] of positions.entries()) {
      const progress = (part + at / positions.length) / deck.length;
      if (hasMovement && at > 0) yield* movementInto(position, drawer, progress);
      yield slide(await drawer.drawSlide(position, SLIDE.width), progress);
    }
  }
}

async function* movementInto(
  position: number,
  drawer: Drawer,
  progress: number,
): AsyncGenerator<Picture> {
  const frames = Math.round((await drawer.timeMovement(position)) / FRAME_MILLISECONDS);
  for (let frame = 1; frame < frames; frame++) {
    const canvas = await drawer.drawMovement(position, frame / frames, SLIDE.width);
    yield { canvas, milliseconds: FRAME_MILLISECONDS, isMovement: true, progress };
  }
}
