import { expect, test } from 'vitest';

import { labelsOf, stacked } from './labels';

/** Pieces from words such as `user:12`. Each block is named by its number. */
function column(words, room, emphasised = {}, from = 0) {
  let end = 0;
  const pieces = words.map((word, block) => {
    const [paint, size] = [word.split(':')[0], Number(word.split(':')[1])];
    const start = (end += size) - size;
    return {
      key: `${block}`,
      paint,
      start,
      tokens: size,
      size,
      block,
      fresh: false,
      state: 'sent',
    };
  });
  const naming = {
    lookUp: (block) => ({ label: `#${block}`, role: 'user', origin: 'typed' }),
    promptTitle: 'You typed',
    size: String,
    emphasisOf: ({ block }) => emphasised[block] ?? null,
  };
  return labelsOf(pieces, [from, end], room, naming).map(
    ({ title, detail }) => `${title} ${detail}`,
  );
}

const toolUses = (times) => Array(times).fill(['tool_calls:20', 'tool_results:80']).flat();

test('with room, each block has its name, but tools share one', () => {
  const words = ['system:900', 'tool_definitions:50', 'tool_definitions:60', 'user:12'];
  expect(column(words, 8)).toEqual(['#0 900', '2 tools 110', 'You typed 12']);
});

test('without room, a run of small blocks shares a name, and a selected one keeps its own', () => {
  const words = [...toolUses(30), 'tool_results:5000', ...toolUses(40)];
  expect(column(words, 6, { 81: 'selected' })).toEqual([
    '30 tool uses 3000',
    '#60 5000',
    '10 tool uses 1000',
    '#81 20',
    '29 tool uses 2980',
  ]);
});

test('a block that goes on from the column before is not counted in a run again', () => {
  const words = Array(3).fill('tool_definitions:100');
  expect(column(words, 4, {}, 90)).toEqual(['2 tools 200']);
  expect(column(words, 4, {}, 10)).toEqual(['#0 100', '2 tools 200']);
});

test('there are never more labels than there is room for', () => {
  const lit = Object.fromEntries(toolUses(20).map((_, block) => [block, 'lit']));
  expect(column(toolUses(20), 5, lit)).toHaveLength(5);
});

test('labels that would overlap spread about their place, and stay in the column', () => {
  const topsOf = (tops, heights = []) =>
    stacked(
      tops.map((top, at) => ({ top, height: heights[at] ?? 20 })),
      400,
    );
  expect(topsOf([100, 100, 100, 300])).toEqual([80, 100, 120, 300]);
  expect(topsOf([-10, 0, 390, 395])).toEqual([0, 20, 360, 380]);
  expect(topsOf([100, 100], [40])).toEqual([80, 120]);
});
