import { expect, test } from 'vitest';

import { projectsOf } from './projects';
import { costsOf, sorted } from './sorting';

const session = (ref, parent = null) => ({
  ref,
  parent,
  title: ref,
  format: 'pi',
  project: '/p',
  updated: 0,
});
const bill = (cost, more = {}) => ({
  cost,
  computed_calls: 0,
  unknown_calls: 0,
  calls_lacking_output: 0,
  ...more,
});
const SESSIONS = [
  session('a'),
  session('b'),
  session('c'),
  session('fork', 'a'),
  session('deep', 'fork'),
];
const FIGURES = {
  a: { bill: bill(1), own_bill: bill(1) },
  b: { bill: bill(2), own_bill: bill(2) },
  c: { bill: bill(null, { unknown_calls: 3 }) },
  fork: { bill: bill(2), own_bill: bill(1.5) },
  deep: { bill: bill(0.25, { computed_calls: 1 }), own_bill: bill(0.25, { computed_calls: 1 }) },
};
const costOf = costsOf(SESSIONS, (ref) => FIGURES[ref]);

test('a cost holds the sub-agents’, with what a fork copied once, and is marked as they are', () => {
  expect(['a', 'b', 'c'].map((ref) => costOf(ref)?.text)).toEqual(['≈$2.75', '$2.00', undefined]);
  const unread = costsOf(SESSIONS, (ref) => (ref === 'deep' ? undefined : FIGURES[ref]));
  expect(unread('a').text).toBe('≥$2.50');
});

test('sessions without the figure come last in either direction', () => {
  const refs = (isReversed) =>
    sorted(
      projectsOf(SESSIONS, ''),
      { by: 'cost', isReversed },
      ({ ref }) => costOf(ref)?.dollars,
    ).map(({ session }) => session.ref);
  expect(refs(false)).toEqual(['a', 'b', 'c']);
  expect(refs(true)).toEqual(['b', 'a', 'c']);
});
