import { expect, test } from 'vitest';

import { frameAt } from './frame';
import { segmentsOf } from './layout';
import { phasesAt, progressAt } from './motion';
import { animateScene, sceneOf } from './scene';

const SIZES = [100, 20, 300, 40, 50, 10];
const ROLES = ['user', 'assistant', 'user', 'assistant', 'user', 'assistant'];
const lookUp = (id) => ({ role: ROLES[id], category: ROLES[id], tokens: SIZES[id] });
const call = (counted, splice, reply) => ({
  changes: [splice],
  reply,
  tokens: counted,
  counted,
  label_tokens: 0,
  remainders: [],
});
/** A prompt; its reply and a result; and then a compaction, whose summary is block 4. */
const CALLS = [
  call(100, { at: 0, remove: [], insert: [0] }, [1]),
  call(420, { at: 1, remove: [], insert: [1, 2] }, [3]),
  call(150, { at: 1, remove: [1, 2], insert: [4] }, [5]),
];

function restAt(index) {
  const frame = frameAt(CALLS, index);
  return sceneOf(frame, segmentsOf(frame, lookUp), [], lookUp);
}

function stepInto(index, stop, hasRemoval) {
  const phases = phasesAt(progressAt(stop, hasRemoval), hasRemoval);
  return animateScene(restAt(index - 1), restAt(index))(phases);
}

const told = ({ pieces, frontier }) =>
  `${pieces.map(({ block, tokens, state }) => `${block}:${tokens}:${state}`).join(' ')} |${frontier}`;

test('the reply joins, the result arrives, and then the next reply is written', () => {
  expect(['start', 'joined', 'arrived', 'sent'].map((stop) => told(stepInto(1, stop)))).toEqual([
    '0:100:sent 1:20:reply |100',
    '0:100:sent 1:20:sent |120',
    '0:100:sent 1:20:sent 2:300:sent |420',
    '0:100:sent 1:20:sent 2:300:sent |420',
  ]);
});

test('in a compaction old blocks are struck out and leave, and the summary takes their place', () => {
  expect(['leaving', 'joined', 'arrived'].map((stop) => told(stepInto(2, stop, true)))).toEqual([
    '0:100:sent 1:20:struck 2:300:struck 3:40:reply |420',
    '0:100:sent |100',
    '0:100:sent 4:50:sent |150',
  ]);
});

test.each([
  [1, false],
  [2, true],
])('the step into call %d starts and ends at rest', (index, hasRemoval) => {
  expect(told(stepInto(index, 'start', hasRemoval))).toBe(told(restAt(index - 1)));
  expect(stepInto(index, null, hasRemoval)).toEqual(restAt(index));
});

test('a scene is the same whichever scene lends it pieces', () => {
  const [frames, scenes] = [CALLS.map((_, at) => frameAt(CALLS, at)), [0, 1, 2].map(restAt)];
  const recounted = (id) => ({ ...lookUp(id), tokens: SIZES[id] + (id === 1 ? 5 : 0) });
  for (const blocks of [lookUp, recounted])
    for (const frame of frames) {
      const beside = (nearby) => sceneOf(frame, segmentsOf(frame, blocks), [], blocks, nearby);
      for (const nearby of scenes) expect(beside(nearby)).toEqual(beside(undefined));
    }
  const [last] = frames.slice(-1);
  const lent = sceneOf(last, segmentsOf(last, lookUp), [], lookUp, scenes[1]);
  expect(lent.pieces[0]).toBe(scenes[1].pieces[0]);
});
