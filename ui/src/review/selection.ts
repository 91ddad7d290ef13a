const WORD_END = /[\p{Ll}\p{Lu}\p{N}]*$/u;
const WORD_START = /^[\p{Ll}\p{Lu}\p{N}]*/u;
const LONGEST_WORD = 60;

/** The lines between two places in a text. A word that is partly among them is taken whole. */
export function linesBetween(text: string, start: number, end: number): string[] {
  const chosen = text.slice(start, end);
  const before =
    WORD_START.exec(chosen)?.[0] &&
    WORD_END.exec(text.slice(Math.max(0, start - LONGEST_WORD), start))?.[0];
  const after = WORD_START.exec(chosen.slice(-1))?.[0] && WORD_START.exec(text.slice(end))?.[0];
  const lines = `${before ?? ''}${chosen}${after ?? ''}`.split('\n');
  return lines.map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** What a selection covers of the paragraphs in `root`. Their headings are not the session's words. */
export function phrasesIn(selection: Range, root: HTMLElement): string[] {
  const paragraphs = [...root.querySelectorAll('p')].filter((each) =>
    selection.intersectsNode(each),
  );
  return paragraphs.flatMap((paragraph) => {
    const text = paragraph.textContent;
    const offsetOf = (node: Node, offset: number, otherwise: number): number => {
      if (!paragraph.contains(node)) return otherwise;
      const before = new Range();
      before.setStart(paragraph, 0);
      before.setEnd(node, offset);
      return before.toString().length;
    };
    const start = offsetOf(selection.startContainer, selection.startOffset, 0);
    return linesBetween(
      text,
      start,
      offsetOf(selection.endContainer, selection.endOffset, text.length),
    );
  });
}
