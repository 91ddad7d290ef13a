import { expect, test } from 'vitest';

import { BlockStore } from './block-store.svelte';

const sized = (...sizes) => sizes.map((size, block) => ({ block, size }));
const texts = async (blocks) => blocks.map((block) => `text ${block}`);

test('blocks are fetched in batches, and a large one alone', async () => {
  const [store, wanted, batches] = [new BlockStore(), sized(30_000, 10_000, 900_000, 5), []];
  for (let batch; (batch = store.nextBatch(wanted));) {
    batches.push(batch.map(({ block }) => block));
    await store.fetch(batch, wanted, texts);
  }
  expect(batches).toEqual([[0, 1], [2], [3]]);
  expect(store.get(2)).toBe('text 2');
});

test('a text that was masked anew while it was on its way is not kept', async () => {
  const [store, wanted] = [new BlockStore(), sized(1, 1)];
  const fetching = store.fetch(wanted, wanted, texts);
  store.forgetFrom(1);
  await fetching;
  expect([store.get(0), store.get(1)]).toEqual(['text 0', undefined]);
});
