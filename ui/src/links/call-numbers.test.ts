import { expect, test } from 'vitest';

import { splitAtCalls } from './call-numbers';

const callsIn = (sentence) => splitAtCalls(sentence, 2000).flatMap(({ call }) => call ?? []);

test('each call that a sentence names is found, and no text is lost', () => {
  const sentence = 'Call 1,204 repeats what went between calls 3 and 12, at call 7.';
  expect(callsIn(sentence)).toEqual([1203, 2, 11, 6]);
  expect(
    splitAtCalls(sentence, 2000)
      .map(({ text }) => text)
      .join(''),
  ).toBe(sentence);
});

test('a count of calls, and a call that the session lacks, are no links', () => {
  expect(callsIn('Sent in 12 calls, recall 5, and call 2001')).toEqual([]);
});
