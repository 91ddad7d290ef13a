// What a `SlideDrawer` and the page in its frame know of each other.
import type { LendingFrame, Privacy, TalkPart, ViewState } from '../backend';

export const SLIDE = { width: 1920, height: 1080 };
export const STAGE_ADDRESS = '?stage';

/** The words of a talk's card. */
export interface CardWords {
  title: string;
  name: string;
  status: string;
}

/** The first and the last step or call, from 1. */
export type SlideRange = Pick<TalkPart, 'first' | 'last'>;

/** A presenting screen that nobody sees. Each promise is kept once the picture has settled. */
export interface Stage {
  open(reference: string, privacy: Privacy): Promise<void>;
  positionsIn(range: SlideRange): number[];
  showSlide(position: number): Promise<void>;
  showState(state: ViewState): Promise<void>;
  showCard(card: CardWords): Promise<void>;
  /** Stops the movement into a slide at a share of its time. Gives its milliseconds, or 0 if it has none. */
  showMovement(position: number, elapsed: number): Promise<number>;
  /** The caption or the card on screen. */
  words(): string;
}

export interface StageFrame extends LendingFrame {
  onstage(stage: Stage): void;
}
