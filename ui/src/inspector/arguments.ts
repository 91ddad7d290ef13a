/** A tool call's arguments with one name and value to a paragraph, or the text itself if it is no object. */
export function laidOut(text: string): string {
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
