/** A piece of a sentence. `call` is the index of the call that it names. */
export interface Piece {
  text: string;
  call?: number;
}

/** "call 12", or the second number of "calls 3 and 12" or "call 3 to 12". */
const CALL_NUMBER = /(\b[Cc]alls? \d+(?:,\d{3})*\b)(?:( and | to )(\d+(?:,\d{3})*\b))?/g;

/** Splits one of our sentences at the calls that it names. */
export function splitAtCalls(sentence: string, calls: number): Piece[] {
  const named = (text: string): Piece => {
    const number = Number(text.replace(/\D/g, ''));
    return number >= 1 && number <= calls ? { text, call: number - 1 } : { text };
  };
  // With three groups, `split` gives the text between matches at every fourth place.
  const parts: (string | undefined)[] = sentence.split(CALL_NUMBER);
  return parts.flatMap((text, at) => (text ? [at % 2 === 1 ? named(text) : { text }] : []));
}
