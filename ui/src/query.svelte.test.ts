import { flushSync } from 'svelte';
import { expect, test } from 'vitest';

import { messageOf, pause, query } from './query.svelte';

/** A query whose requests stay open until the test settles them. */
async function start(options = {}) {
  let input = $state('a');
  const requests = {};
  const ask = (asked) => new Promise((resolve, reject) => (requests[asked] = { resolve, reject }));
  let result;
  const destroy = $effect.root(() => {
    result = query(() => input, ask, options);
  });
  const after = async (change) => {
    change();
    flushSync();
    await pause(5);
    return [result.value, result.error, result.isCurrent];
  };
  await after(() => undefined);
  return { requests, destroy, after, set: (next) => after(() => (input = next)) };
}

test('an input that is replaced while it waits is never asked', async () => {
  const { requests, set, after } = await start();
  await set('b');
  await set('c');
  expect(await after(() => requests.a.resolve('A'))).toEqual(['A', '', false]);
  expect(await after(() => requests.c.resolve('C'))).toEqual(['C', '', true]);
  expect(Object.keys(requests)).toEqual(['a', 'c']);
  expect(await set(null)).toEqual([null, '', true]);
});

test('an older answer never replaces a newer one', async () => {
  const { requests, set, after } = await start({ waitMilliseconds: 0 });
  await set('b');
  await after(() => requests.b.resolve('B'));
  expect(await after(() => requests.a.resolve('A'))).toEqual(['B', '', true]);
});

test('only the failure of the current input is shown', async () => {
  const { requests, set, after } = await start();
  await set('b');
  expect(await after(() => requests.a.reject('old'))).toEqual([null, '', false]);
  const failure = { kind: 'other', message: 'new' };
  expect(await after(() => requests.b.reject(failure))).toEqual([null, 'new', true]);
});

test('nothing arrives once the component is gone', async () => {
  const answers = [];
  const { requests, destroy, after } = await start({ onanswer: (each) => answers.push(each) });
  destroy();
  await after(() => requests.a.resolve('A'));
  expect(answers).toEqual([]);
});

test('a failure of any form has a message', () => {
  expect([new Error('a'), { message: 'b' }, 'c'].map(messageOf)).toEqual(['a', 'b', 'c']);
});
