/** A text cut around the first of these phrases that it holds, whatever the case and white space. */
export function splitAtPhrase(text: string, phrases: readonly string[]): [string, string, string] {
  for (const phrase of phrases.filter((each) => each.trim() !== '')) {
    const words = phrase
      .trim()
      .split(/\s+/)
      .map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
    const match = new RegExp(words.join('\\s+'), 'i').exec(text);
    if (match)
      return [text.slice(0, match.index), match[0], text.slice(match.index + match[0].length)];
  }
  return [text, '', ''];
}
