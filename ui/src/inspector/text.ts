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

/** A tool call's arguments with one name and value to a paragraph, or the text itself if it is no object. */
export function formatArguments(text: string): string {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return text;
    const show = (part: unknown): string =>
      typeof part === 'string' ? part : JSON.stringify(part);
    return (
      Object.entries(value)
        .map(([name, part]) => `${name}:\n${show(part).trimEnd()}`)
        .join('\n\n') || text
    );
  } catch {
    return text;
  }
}
