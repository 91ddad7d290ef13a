import { backend, type Privacy, type StageBackend, type ViewState } from '../backend';
import {
  SLIDE,
  STAGE_ADDRESS,
  type CardWords,
  type SlideRange,
  type Stage,
  type StageFrame,
} from './stage';

const LONGEST_LOADING_MILLISECONDS = 30_000;
/** WebKit stops the animation frames of a frame that is out of view, so it is shrunk and not moved away. */
const FRAME_STYLE = `position: fixed; top: 0; left: 0; width: ${SLIDE.width}px; height: ${SLIDE.height}px;
  border: 0; opacity: 0; pointer-events: none; transform: scale(0.1); transform-origin: 0 0`;

/**
 * Draws slides with the real screen, in a hidden frame of a projector's size that has a session of its own.
 *
 * Calls run one after the other. A picture is 16:9, and scaled to the width that is asked for.
 */
export class SlideDrawer {
  readonly #backend: StageBackend = backend.forStage();
  readonly #frame = document.createElement('iframe');
  readonly #stage = this.#loadStage();
  readonly #closing = new AbortController();
  #last: Promise<unknown> = this.#stage.catch(() => undefined);

  /** Reads a lesson or a log as it now is on disk, in place of the one before. */
  open(reference: string, privacy: Privacy): Promise<void> {
    return this.#inTurn((stage) => stage.open(reference, privacy));
  }

  /** The positions of a lesson's slides, of which a question is one, or else of a log's calls. */
  positionsIn(range: SlideRange = {}): Promise<number[]> {
    return this.#inTurn(async (stage) => [...stage.positionsIn(range)]);
  }

  drawSlide(position: number, width: number): Promise<HTMLCanvasElement> {
    return this.#draw((stage) => stage.showSlide(position), width);
  }

  /** Draws any state of any of the lesson's sessions, without a caption. */
  drawState(state: ViewState, width: number): Promise<HTMLCanvasElement> {
    // The state may be live, and change while the call waits for its turn.
    const copy = JSON.parse(JSON.stringify(state)) as ViewState;
    return this.#draw((stage) => stage.showState(copy), width);
  }

  drawCard(card: CardWords, width: number): Promise<HTMLCanvasElement> {
    return this.#draw((stage) => stage.showCard(card), width);
  }

  /** How long the movement from the slide before takes, in milliseconds. 0 if there is none. */
  timeMovement(position: number): Promise<number> {
    return this.#inTurn((stage) => stage.showMovement(position, 0));
  }

  /** `elapsed` is a share of the movement's time. */
  drawMovement(position: number, elapsed: number, width: number): Promise<HTMLCanvasElement> {
    return this.#draw((stage) => stage.showMovement(position, elapsed), width);
  }

  /** The caption or the card that was drawn last. */
  words(): Promise<string> {
    return this.#inTurn(async (stage) => stage.words());
  }

  /** Frees the frame and its session for good. Unfinished and later calls reject with an `AbortError`. */
  close(): void {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    this.#frame.remove();
    void this.#backend.close();
  }

  #loadStage(): Promise<Stage> {
    return new Promise((onstage, fail) => {
      const frame: StageFrame = Object.assign(this.#frame, { backend: this.#backend, onstage });
      frame.style.cssText = FRAME_STYLE;
      Object.assign(frame, { src: STAGE_ADDRESS, inert: true, ariaHidden: 'true', tabIndex: -1 });
      document.body.append(frame);
      const message = 'The screen that draws slides did not start. Restart ctxview, and try again.';
      setTimeout(() => fail(new Error(message)), LONGEST_LOADING_MILLISECONDS);
    });
  }

  #draw(show: (stage: Stage) => Promise<unknown>, width: number): Promise<HTMLCanvasElement> {
    return this.#inTurn(async (stage) => {
      const { drawPage } = await import('./draw-page');
      await show(stage);
      const page = this.#frame.contentDocument;
      if (!page) throw this.#closing.signal.reason;
      return drawPage(page, width);
    });
  }

  #inTurn<Value>(work: (stage: Stage) => Promise<Value>): Promise<Value> {
    const { signal } = this.#closing;
    const before = this.#last;
    // A removed frame keeps none of its promises, so closing must end the wait for them.
    const done = new Promise<Value>((resolve, reject) => {
      signal.throwIfAborted();
      const abort = (): void => reject(signal.reason);
      signal.addEventListener('abort', abort);
      before
        .then(async () => {
          signal.throwIfAborted();
          return work(await this.#stage);
        })
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', abort));
    });
    this.#last = done.catch(() => undefined);
    return done;
  }
}
