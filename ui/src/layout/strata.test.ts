import { expect, test } from 'vitest';

import { lookUpIn } from './frame';
import { DIFFERENCE, FREE, ownerAt, strataOf, UNLOGGED } from './strata';

const lookUp = lookUpIn(
  [20, 30, 10].map((tokens) => ({ tokens, role: 'user', opens_message: false })),
);
const call = (tokens, counted, changes, unlogged = 0) => ({
  tokens,
  counted,
  changes,
  label_tokens: 10,
  remainders: unlogged ? [{ unlogged: true, tokens: unlogged }] : [],
});
const CALLS = [
  call(30, 30, [{ at: 0, remove: [], insert: [0] }]),
  call(80, 60, [{ at: 1, remove: [], insert: [1] }], 10),
  call(50, 50, [{ at: 0, remove: [0], insert: [2] }]),
];
const strata = (calls, width) => strataOf(CALLS, lookUp, calls, { width, height: 8, top: 80 });

test('each row of a call holds the block that lies at that token, with its role label', () => {
  expect(strata({ first: 0, end: 3 }, 30).columns.map(({ owners }) => [...owners])).toEqual([
    [0, 0, 0, FREE, FREE, FREE, FREE, FREE],
    [UNLOGGED, 0, 0, 0, 1, 1, 1, DIFFERENCE],
    [2, 2, 1, 1, 1, FREE, FREE, FREE],
  ]);
});

test('a range has the blocks that earlier calls brought', () => {
  expect(ownerAt(strata({ first: 2, end: 3 }, 30), 15, 4)).toEqual({ call: 2, owner: 1 });
});

test('the largest of the calls that share a pixel is drawn', () => {
  expect(strata({ first: 0, end: 3 }, 1).columns).toMatchObject([{ call: 1, left: 0, right: 1 }]);
});
