import { expect, test } from 'vitest';

import { frameAt } from '../layout/frame';
import { pairUp, phasesAt } from '../layout/motion';
import { animateRows, REPLY_OFFSET } from './row-animation';
import { foldedRows } from './rows';

const block = (role, category, label) => ({ role, category, label, tokens: 10 });
const HEAD = [
  block('system', 'tool_definitions', 'Read'),
  block('system', 'tool_definitions', 'Edit'),
  block('user', 'instructions', 'CLAUDE.md'),
  block('user', 'user', 'prompt'),
];

/** A session in which each call after the first adds a tool call and its result. */
function session(steps, latecomerAt) {
  const blocks = [...HEAD];
  const calls = [
    { changes: [{ at: 0, remove: [], insert: [0, 1, 2, 3] }], reply: [4], remainders: [] },
  ];
  for (let step = 1; step <= steps; step++) {
    const at = blocks.length;
    blocks.push(
      block('assistant', 'tool_calls', `call ${step}`),
      block('user', 'tool_results', `result ${step}`),
    );
    calls.push({
      changes: [{ at, remove: [], insert: [at, at + 1] }],
      reply: [at + 2],
      remainders: [],
    });
  }
  if (latecomerAt)
    blocks[latecomerAt] = { ...block('user', 'instructions', 'late'), origin: 'injected' };
  const frame = (index) => frameAt(calls, index);
  return {
    frame,
    rows: (index, capacity) => foldedRows(frame(index), (id) => blocks[id], capacity),
  };
}

test('older rows fold, so that the head and the new blocks stay in view', () => {
  expect(
    session(50)
      .rows(50, 7)
      .map((row) => row.label),
  ).toEqual([
    'Tool definitions · 2 tools',
    'CLAUDE.md',
    'prompt',
    '97 more blocks',
    'result 49',
    'call 50',
    'result 50',
  ]);
});

test('an instruction file that arrived along the way stays in view', () => {
  const { frame, rows } = session(20, 15);
  expect(
    rows(20, 9)
      .slice(3, 6)
      .map((row) => row.label),
  ).toEqual(['11 more blocks', 'late', '25 more blocks']);
  expect(rows(20, 9).flatMap((row) => row.blocks)).toEqual(frame(20).sequence);
});

test.each([3, 5, 9, 200])(
  'with room for %i rows, every block is in exactly one, in order',
  (capacity) => {
    const { frame, rows } = session(20);
    expect(rows(20, capacity).length).toBeLessThanOrEqual(capacity);
    expect(rows(20, capacity).flatMap((row) => row.blocks)).toEqual(frame(20).sequence);
  },
);

test('in a step old rows stay put, and the reply comes up from below the frontier', () => {
  const { frame, rows } = session(1);
  const posesAt = animateRows({ earlier: frame(0), later: frame(1) }, rows(0, 9), rows(1, 9));
  const places = (progress) => posesAt(phasesAt(progress, false)).map((pose) => pose.place);
  expect(places(0)).toEqual([0, 1, 2, 3 + REPLY_OFFSET, 4]);
  expect(places(1)).toEqual([0, 1, 2, 3, 4]);
});

test('pairing keeps what leaves in its place', () => {
  const items = (keys) => [...keys].map((key) => ({ key }));
  expect(pairUp(items('abcd'), items('axd')).map((pair) => pair.key)).toEqual([...'axbcd']);
});
