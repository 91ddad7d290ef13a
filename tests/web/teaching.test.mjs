import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ctxview, KEY, ROOT, scratch } from '../window/app.mjs';
import { Log } from '../window/log.mjs';
import { BROWSER, WebPage } from './web-page.mjs';

const RULE = 'fn score(block) { -block.tokens }';

async function openCard(page, tab, reference) {
  await page.click(`[data-tab=${tab}]`);
  await page.click(`[data-ref="${reference}"]`);
}

async function assertFaultless(page) {
  if (BROWSER === 'chromium') assert.deepEqual((await page.traffic()).messages, []);
}

test('a rule of one’s own runs, names its fault, and survives a reload', async (t) => {
  const page = await WebPage.start(t);
  const write = async () => {
    await openCard(page, 'lessons', 'lesson:fix-the-bug');
    await page.rests();
    await page.press('e');
    await page.click('[data-test=rule]');
  };
  await write();
  await page.fill('textarea', 'fn score(block) { score(block) }');
  await page.shows('.fault', /^Line 1/);
  await page.fillForGood('textarea', RULE);
  await page.find('[data-score=largest-first] .number');
  const numbers = (name) => page.texts(`[data-score=${name}] .number`);
  await page.until(() => numbers('rule'), await numbers('largest-first'));
  await page.reload();
  await write();
  await page.holds('textarea', RULE);
  await assertFaultless(page);
});

test('a lesson from a file zooms, and is presented with its notes in a second window', async (t) => {
  const file = join(ROOT, 'captures/fix-the-bug.json');
  const { steps } = JSON.parse(readFileSync(file, 'utf8'));
  const page = await WebPage.start(t);
  await page.pick(file);
  await page.rests();
  await page.press('n');
  await page.inNotes(async () => {
    await page.shows('[data-test=speaker-notes]', steps[0].notes);
    await page.find('[data-test=next-picture] .picture');
    await page.press(KEY.pageDown);
    await page.shows('[data-test=speaker-notes]', steps[1].notes);
  });
  for (const zoom of ['tokens', 'blocks', 'whole']) await page.zoomTo(zoom);
  await page.click('[data-test=present]');
  await page.rests('.presenting');
  await assertFaultless(page);
});

test('a lab on one’s own session survives a reload, and its hand-in is graded', async (t) => {
  const folder = scratch();
  const log = new Log(join(folder, 'main.jsonl')).prompt('A private plan');
  log.read('/lab/orchard/a.py', ' word'.repeat(3000)).answer('Done.');
  const page = await WebPage.start(t);
  const begin = async () => {
    await page.pick(log.path);
    await page.rests();
    await page.choose('Tools', 'Lab: Budget');
    await page.toHandIn();
  };
  await begin();
  await page.fillForGood('[data-test=student]', 'Seat 9');
  const { name, bytes } = await page.download();
  await page.reload();
  await begin();
  await page.holds('[data-test=student]', 'Seat 9');

  assert.doesNotMatch(bytes.toString(), /private plan|orchard/);
  mkdirSync(join(folder, 'class'));
  writeFileSync(join(folder, 'class', name), bytes);
  const [{ lab, rows }] = ctxview(folder, 'collect', 'class').groups;
  assert.deepEqual([lab, rows.map(({ student }) => student)], ['budget', ['Seat 9']]);
  await assertFaultless(page);
});

test('every bundled lab reaches its hand-in, and offers nothing that needs the desktop', async (t) => {
  const page = await WebPage.start(t);
  await page.click('[data-tab=labs]');
  await page.find('[data-ref^="lab:"]');
  await page.shows('.groups h2', 'For students');
  const labs = await page.run(() =>
    [...document.querySelectorAll('[data-ref^="lab:"]')].map(({ dataset }) => dataset.ref),
  );
  assert.equal(labs.length, 5);
  for (const lab of labs) {
    await openCard(page, 'labs', lab);
    if (lab === 'lab:eviction') {
      await page.fill('.answer', '5');
      await page.click('[data-test=lock]:enabled');
    }
    await page.toHandIn();
    assert.equal(JSON.parse((await page.download()).bytes).lab, lab.slice('lab:'.length));
    await page.click('[data-test=close-assignment]');
    await page.toStart();
  }
  await assertFaultless(page);
});

test('a figure exports as PNG, and a page without WebAssembly', async (t) => {
  const page = await WebPage.start(t);
  await page.click('.lesson');
  await page.rests();
  await page.choose('Tools', 'Export…');
  const { bytes } = await page.download();
  assert.ok(bytes.length < 2_000_000 && !bytes.includes('WebAssembly'));
  await page.choose('Format', 'A figure, PNG');
  const picture = (await page.download()).bytes;
  assert.deepEqual([picture.readUInt32BE(16), picture.readUInt32BE(20)], [1920, 1080]);
  await assertFaultless(page);
});

test('the browser’s Back returns through each view to the start screen', async (t) => {
  const page = await WebPage.start(t);
  await page.click('.lesson');
  for (const view of ['profile', 'eviction']) {
    await page.click(`nav [data-view=${view}]`);
    await page.rests(`nav [data-view=${view}][aria-current=true]`);
  }
  await page.until(() => page.run(() => history.state), 3);
  for (const view of ['profile', 'sequence']) {
    await page.run(() => history.back());
    await page.rests(`nav [data-view=${view}][aria-current=true]`);
  }
  await page.run(() => history.back());
  await page.find('.lesson');
});
