import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { App, ctxview, KEY, scratch } from './app.mjs';

/** Gives the page, and a way to open it afresh at an address. */
async function openPage(t, lesson) {
  const folder = scratch();
  ctxview(folder, 'export', `lesson:${lesson}`, '--format', 'html', '-o', 'page.html');
  const page = await App.inBrowser(t);
  const openAt = async (hash) => {
    await page.driver.get('about:blank');
    await page.driver.get(pathToFileURL(join(folder, 'page.html')).href + hash);
    await page.rests();
  };
  await openAt('');
  return { page, openAt };
}

const hashOf = (page) => page.run(() => location.hash);
const wordsOf = (page) => page.texts('.screen');

test('a page’s address follows the screen, and opens the same screen again', async (t) => {
  const { page, openAt } = await openPage(t, 'out-of-room');
  await page.press(KEY.end, 'e', '[', 'v');
  await page.until(() => hashOf(page), /^#call=\d+&view=eviction&.*budget=\d+&tab=scorecard/);
  await page.rests();
  const [hash, words] = [await hashOf(page), await page.texts('main')];
  await openAt(hash);
  assert.deepEqual(await page.texts('main'), words);

  await page.run(() => (location.hash = '#call=2&panel=tools'));
  await page.rests('.side[data-panel=tools]');
  await page.shows('[data-test=counter]', /^Call 2 of/);
});

test('the address of a step opens that step, in whichever session it is', async (t) => {
  const { page, openAt } = await openPage(t, 'two-harnesses');
  const [steps] = await page.texts('.caption .number');
  const isElsewhere = async () => (await hashOf(page)).startsWith('#session=');
  for (let presses = 0; !(await isElsewhere()); presses++) {
    assert.ok(presses < 30, `no step after "${steps}" is in another session`);
    await page.press(KEY.pageDown);
    await page.rests();
    await page.driver.sleep(500);
  }
  const [hash, words] = [await hashOf(page), await wordsOf(page)];
  await openAt(hash);
  assert.deepEqual(await wordsOf(page), words);
});

test('a bad address is ignored', async (t) => {
  const { page, openAt } = await openPage(t, 'out-of-room');
  const words = await wordsOf(page);
  for (const hash of ['#notes', '#call=2&view=none', '#call=999', '#session=none', '#%']) {
    await openAt(hash);
    assert.deepEqual(await wordsOf(page), words, hash);
  }
});
