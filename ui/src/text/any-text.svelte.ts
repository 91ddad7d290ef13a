import { askProgram, type TextTokenizer } from '../backend';
import { messageOf } from '../query.svelte';

/** The ref that opens the typed text. */
export const TYPED_TEXT = 'text:';

/** The typed text and the chosen tokenizer. They last until the app ends, and are never saved. */
export class AnyText {
  typed = $state('');
  tokenizer = $state<TextTokenizer>('claude');
  /** Why the picture does not show the text as it is. */
  error = $state('');

  #waiting: { typed: string; tokenizer: TextTokenizer } | null = null;
  #isCounting = false;

  /** Has the open text counted again. Of what is asked during a count, only the newest is counted. */
  async count(typed: string, tokenizer: TextTokenizer): Promise<void> {
    this.#waiting = { typed, tokenizer };
    if (this.#isCounting) return;
    this.#isCounting = true;
    while (this.#waiting) {
      const query = this.#waiting;
      this.#waiting = null;
      this.error = await askProgram('count_text', query).then(() => '', messageOf);
    }
    this.#isCounting = false;
  }
}
