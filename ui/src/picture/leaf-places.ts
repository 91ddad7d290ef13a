// Where a token is among the leaves on screen, and which token is at a point.
// A leaf's element has its first token in `data-at`, and its length in `data-tokens`.
import { clamp } from '../format';
import { indexAt } from '../layout';

const SEARCH_STEPS = 22;

interface LeafElement {
  element: HTMLElement;
  start: number;
  tokens: number;
}

export class LeafPlaces {
  readonly #leaves: LeafElement[];

  constructor(parent: HTMLElement) {
    this.#leaves = [...parent.querySelectorAll<HTMLElement>('[data-at]')].map((element) => ({
      element,
      start: Number(element.dataset.at),
      tokens: Number(element.dataset.tokens),
    }));
  }

  /** The box of the letter or chip that has this token, or else of the nearest before it. */
  boxOf(token: number): DOMRect | undefined {
    const leaf = this.#leaves[indexAt(this.#leaves, token + 1e-6)];
    const text = leaf?.element.firstChild;
    if (!leaf || !(text instanceof Text) || !leaf.element.matches('.letters'))
      return leaf?.element.getBoundingClientRect();
    const share = (token - leaf.start) / leaf.tokens;
    const letter = clamp(Math.floor(share * text.length + 1e-6), 0, text.length - 1);
    const range = document.createRange();
    range.setStart(text, letter);
    range.setEnd(text, letter + 1);
    // A letter at the start of a line may also have an empty box at the end of the line before.
    return [...range.getClientRects()].at(-1) ?? leaf.element.getBoundingClientRect();
  }

  /** The first token that does not come before the point, in the order of reading. */
  tokenAt(x: number, y: number): number {
    const last = this.#leaves.at(-1);
    let [low, high] = [this.#leaves[0]?.start ?? 0, last ? last.start + last.tokens : 0];
    for (let step = 0; step < SEARCH_STEPS && high - low > 0.05; step++) {
      const middle = (low + high) / 2;
      const box = this.boxOf(middle);
      if (box && (box.bottom <= y || (box.top <= y && box.right <= x))) low = middle;
      else high = middle;
    }
    return high;
  }
}
