import { expect, test } from 'vitest';

import { lookUpIn } from '../layout';
import { pileOf } from './pile';
import { sceneAt, stepThrough } from './simulated';

const block = (label, category, tokens) => ({
  label,
  category,
  tokens,
  role: 'user',
  opens_message: false,
});
const lookUp = lookUpIn([
  block('system', 'system', 10),
  block('CLAUDE.md', 'instructions', 5),
  block('a.py', 'tool_results', 40),
  block('b.py', 'tool_results', 30),
  block('c.py', 'tool_results', 20),
  block('new.py', 'tool_results', 60),
]);
const call = { label_tokens: 0, reply: [], remainders: [] };
const history = (index, sequence) => ({ index, call, sequence, fresh: new Set(), unlogged: 0 });
const [EARLIER, LATER] = [history(1, [0, 1, 2, 3, 4]), history(2, [0, 1, 2, 3, 4, 5])];
const lane = {
  misses: [{ block: 3, call: 4 }],
  simulation: {
    calls: [[], [105, true, 0, null], [85, true, 95, 0]],
    digests: [{ tokens: 8 }],
    removals: [
      { blocks: [1, 2, 3], call: 2, placeholder: 0, leaves: 2, back: null },
      { blocks: [4], call: 2, placeholder: 7, leaves: null, back: null },
    ],
  },
};
const sizes = ({ pieces }) => pieces.map(({ tokens }) => tokens);

test('a summary stands where its blocks stood, and a cleared result is its placeholder', () => {
  expect(sizes(sceneAt(lane, LATER, lookUp))).toEqual([10, 8, 7, 60]);
});

test('new blocks push in before the old ones fall out', () => {
  const at = stepThrough(
    sceneAt(lane, EARLIER, lookUp),
    sceneAt(lane, LATER, lookUp, 1),
    sceneAt(lane, LATER, lookUp),
  );
  expect([0, 0.5, 1].map((progress) => at(progress).scene.end)).toEqual([105, 165, 85]);
  expect(
    at(0.5)
      .scene.pieces.filter(({ state }) => state === 'struck')
      .map(({ block }) => block),
  ).toEqual([1, 2, 3]);
});

test('a short pile names what is followed and what is needed, and adds up the rest', () => {
  const cards = pileOf(lane, LATER, new Set([1]), lookUp, 3, () => 1);
  expect(cards.map(({ name, tokens, neededAt }) => [name, tokens, neededAt])).toEqual([
    ['CLAUDE.md', 5, undefined],
    ['b.py', 30, 4],
    ['and 2 results', 60, undefined],
  ]);
});
