import { expect, test } from 'vitest';

import { chipsOf, lettersOf } from './leaves';
import { contentOfText, contentOfTokens, excerptsNear } from './passages';

const partsOf = (content) => content.cuts.slice(1).map((_, part) => part);

test('a text is cut at the ends of lines and never inside a letter, and loses nothing', () => {
  for (const text of ['a line of text\n'.repeat(900), `x${'😀'.repeat(3000)}`, '']) {
    const content = contentOfText(text);
    const parts = partsOf(content).flatMap((part) => lettersOf(content, part, Infinity, []));
    expect(parts.map((leaf) => leaf.text).join('')).toBe(text);
    expect(parts.every((leaf) => leaf.text.isWellFormed())).toBe(true);
    if (text.includes('\n')) expect(parts.every((leaf) => leaf.text.endsWith('\n'))).toBe(true);
  }
});

test('a search hit is a leaf of its own', () => {
  const leaves = lettersOf(contentOfText('whole pence'), 0, Infinity, [[6, 9]]);
  expect(leaves.map(({ text, isHit }) => [text, isHit])).toEqual([
    ['whole ', false],
    ['pen', true],
    ['ce', false],
  ]);
});

test.each([1, 120, 121, 1000])('each of %d tokens has one chip', (count) => {
  const ids = [...Array(count).keys()];
  const content = contentOfTokens('ab'.repeat(count), {
    lengths: ids.map(() => 2),
    escaped: [],
    ids,
  });
  const chips = partsOf(content).flatMap((part) => chipsOf(content, part, Infinity, []));
  expect(chips.map(({ id }) => id)).toEqual(ids);
});

test('however long a block is, only the parts near the place are drawn', () => {
  const content = contentOfText('word '.repeat(1_000_000));
  const passage = { start: 0, piece: { start: 0, tokens: 1_000_000, size: 1_000_000 } };
  const [{ first, last }] = excerptsNear([passage], 600_000, () => content, false);
  expect(last - first).toBe(11);
  expect([content.cuts[first] < 3_000_000, content.cuts[last] > 3_000_000]).toEqual([true, true]);
});
