// Whole: area is tokens, nothing moves, and the labels keep to their margins.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, KEY, scratch } from './app.mjs';
import { blocksOf, callsOf, writeLesson } from './lessons.mjs';
import { longLog, numberedLines } from './log.mjs';
import { areasOfColours, rowsOfPixels, viewOfWhole } from './picture.mjs';
import { faultsOfLabels } from './room.mjs';

/** How far an area may be from its true size, as a share of the picture. */
const SLACK = 0.002;
/** In rem. No stripe of a pattern is as wide. */
const SOLID_RUN = 0.7;
const PROMPT_COLOUR = '34,56,210';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const sizeOfBlocks = (call) => sum(Object.values(call.categories)) + call.unlogged;

/** Presenting hides the words, and they stay hidden afterwards. */
async function hideWords(app, ...keys) {
  await app.press(KEY.f5, ...keys);
  await app.rests('.presenting[data-privacy=structure]');
  await app.press(KEY.escape);
  await app.rests('.toolbar');
}

function assertShares(found, expected, message) {
  const facts = `${message}: found ${found}, expected ${expected}`;
  assert.equal(found.length, expected.length, facts);
  found.forEach((share, at) => assert.ok(Math.abs(share - expected[at]) < SLACK, facts));
}

test('each part of a call covers its share of the window, with or without its words', async (t) => {
  const [window, reserve] = [24_000, 2000];
  const blocks = [
    ['rules', 'user', 'instructions', numberedLines('the rules', 30)],
    ['notes', 'user', 'memory', numberedLines('the notes', 120)],
    ['ask', 'user', 'user', 'Which tree is best?'],
    ['survey', 'user', 'tool_results', numberedLines('the survey', 1200)],
    ['summary', 'user', 'summary', numberedLines('the summary', 60)],
  ];
  const add = blocks.map(([id]) => id);
  const lesson = writeLesson(
    blocks,
    [{ add, missing: ['system_prompt'], reported_tokens: 19_000 }],
    { window, reply_reserve: reserve },
  );
  const [{ unlogged, tokens, categories }] = callsOf(lesson);
  assert.ok(unlogged > 0.1 * window);
  const counts = blocksOf(lesson, 1).map((block) => block.tokens);
  const sizes = [unlogged, categories.role_labels, ...counts, window - reserve - tokens, reserve];

  const app = await App.open(t, lesson);
  const withWords = await app.run(areasOfColours, 0);
  await hideWords(app, 'r');
  const withoutWords = await app.run(areasOfColours, SOLID_RUN);
  assert.equal(withoutWords[0].colour, 'pattern', 'the unlogged part is hatched');
  // Letters cover some of a block's colour, and add none.
  const blockAreas = withoutWords.filter(({ share }) => share > SLACK).slice(1, -2);
  for (const { colour, share } of blockAreas) {
    const left = withWords.find((area) => area.colour === colour).share;
    assert.ok(left > 0.1 * share && left < 0.9 * share, `${colour} has ${left} of ${share}`);
  }

  await app.press(KEY.down, KEY.down);
  for (const zoomed of [false, true]) {
    if (zoomed) await app.press('+');
    await app.rests();
    const { start, span } = await app.run(viewOfWhole);
    assert.equal(span < window, zoomed);
    const inView = (token) => Math.max(start, Math.min(token, start + span));
    const expected = sizes.map((size, at) => {
      const from = sum(sizes.slice(0, at));
      return (inView(from + size) - inView(from)) / span;
    });
    const found = (await app.run(areasOfColours, SOLID_RUN)).map(({ share }) => share);
    const isLarge = (share) => share > 2 * SLACK;
    assertShares(found.filter(isLarge), expected.filter(isLarge), `${span} tokens in view`);
  }
});

test('a long session', async (t) => {
  const log = longLog(join(scratch(), 'main.jsonl'), 25);
  const app = await App.open(t, log.path);

  await t.test('keeps its old blocks where they are while it grows', async () => {
    const before = await app.run(rowsOfPixels);
    const calls = callsOf(log.path);
    log.prompt('And the hedge?').read('hedge.txt', numberedLines('the hedge', 60));
    log.answer('Surveyed.');
    await app.restsAt(calls.length + 2, calls.length + 2);
    await app.rests();
    assertOnlyEndChanges(before, await app.run(rowsOfPixels), calls.at(-1));
  });

  for (const size of [
    [1920, 1080],
    [1024, 768],
  ]) {
    await t.test(`has labels that cover nothing at ${size.join('×')}`, async () => {
      await app.resize(...size);
      const check = async (...keys) => {
        await app.press(...keys);
        await app.rests('.whole .label');
        assert.deepEqual(await app.run(faultsOfLabels), [], `after ${keys}`);
      };
      for (const key of [KEY.home, '1', '5', KEY.end, KEY.up, '+', '+', '-', '-']) await check(key);
      for (const key of 'dddddddw') await check(key);
      await check([KEY.shift, 'w'], KEY.escape);
      await app.present(size);
      for (const key of ['r', '+', '-', KEY.escape]) await check(key);
    });
  }

  await t.test('gives its results their share, and its short prompts a marker', async () => {
    await hideWords(app);
    const { categories, limit } = callsOf(log.path).at(-1);
    const areas = await app.run(areasOfColours, 0);
    const [largest] = areas.toSorted((a, b) => b.share - a.share);
    assertShares([largest.share], [categories.tool_results / limit.window], 'the results');
    const prompts = areas.find(({ colour }) => colour === PROMPT_COLOUR).share;
    assert.ok(prompts >= categories.user / limit.window && prompts < 2 * SLACK, `${prompts}`);
  });
});

/** The pixels are the same up to the line in which the earlier call's blocks end, and not after it. */
function assertOnlyEndChanges(before, after, call) {
  assert.equal(after.length, before.length);
  const changedFrom = before.findIndex((row, at) => row !== after[at]) / before.length;
  const end = sizeOfBlocks(call) / call.limit.window;
  assert.ok(changedFrom > end - 0.01, `call ${call.call} ends at ${end}, not ${changedFrom}`);
}

test('a lesson’s old blocks stay put from call to call, and going back restores them', async (t) => {
  const lesson = 'lesson:fix-the-bug';
  const calls = callsOf(lesson);
  const growing = calls.slice(
    0,
    calls.findIndex(({ compacted }) => compacted),
  );
  assert.ok(growing.length > 5);
  const app = await App.open(t, lesson);
  await app.zoomTo('whole');
  await app.press(KEY.home);
  const seen = [];
  for (const { call } of growing) {
    await app.restsAt(call, calls.length);
    await app.rests();
    seen.push(await app.run(rowsOfPixels));
    if (call > 1) assertOnlyEndChanges(seen.at(-2), seen.at(-1), calls[call - 2]);
    await app.press('j');
  }
  for (const rows of seen.toReversed()) {
    await app.press('k');
    await app.rests();
    assert.deepEqual(await app.run(rowsOfPixels), rows);
  }
});
