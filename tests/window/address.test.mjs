import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { App, KEY, pageOf } from './app.mjs';
import { placeAt, pointInColumn, tokensInView, viewOfWhole } from './picture.mjs';

/** Longer than a page waits before it writes its address. */
const ADDRESS_DELAY = 500;

/** Gives the page, and a way to open it afresh at an address. */
async function openPage(t, lesson) {
  const file = pageOf(`lesson:${lesson}`);
  const page = await App.inBrowser(t);
  const openAt = async (hash) => {
    await page.driver.get('about:blank');
    await page.driver.get(pathToFileURL(file).href + hash);
    await page.rests();
  };
  await openAt('');
  return { page, openAt };
}

const hashOf = (page) => page.run(() => location.hash);
const wordsOf = (page) => page.texts('.screen');

test('a page’s address follows the screen, and opens the same screen again', async (t) => {
  const { page, openAt } = await openPage(t, 'out-of-room');
  await page.press(KEY.end, 'e', '[', 'v', 'v');
  await page.until(() => hashOf(page), /^#call=\d+&view=eviction&.*budget=\d+&tab=scorecard/);
  await page.rests();
  const [hash, words] = [await hashOf(page), await page.texts('main')];
  await openAt(hash);
  assert.deepEqual(await page.texts('main'), words);

  await page.run(() => (location.hash = '#call=2&panel=tools'));
  await page.rests('[data-panel=tools]');
  await page.shows('[data-test=counter]', /^Call 2 of/);
});

test('a page’s address keeps the zoom and the place', async (t) => {
  const { page, openAt } = await openPage(t, 'fix-the-bug');
  await openAt('#call=9');
  const point = await page.run(pointInColumn, 0.35);
  const { token } = await page.run(placeAt, point);
  for (let notch = 0; notch < 2; notch++) await page.wheel(point, -120);
  await page.until(() => hashOf(page), /span=\d+&place=/);
  await page.driver.sleep(ADDRESS_DELAY);
  const { span } = await page.run(viewOfWhole);
  await openAt(await hashOf(page));
  const reopened = await page.run(viewOfWhole);
  assert.equal(reopened.span, span);
  assert.ok(reopened.start < token && token < reopened.start + span);

  for (const zoom of ['text', 'tokens']) {
    await page.zoomTo(zoom);
    await page.until(() => hashOf(page), new RegExp(`zoom=${zoom}&place=`));
    await openAt(await hashOf(page));
    assert.equal(await page.zoom(), zoom);
    const [first, last] = await page.run(tokensInView);
    assert.ok(first <= token && token <= last, `${zoom} shows ${first} to ${last}, not ${token}`);
  }
});

test('the address of a step opens that step, in whichever session it is', async (t) => {
  const { page, openAt } = await openPage(t, 'two-harnesses');
  const [steps] = await page.texts('.caption .number');
  const isElsewhere = async () => (await hashOf(page)).startsWith('#session=');
  for (let presses = 0; !(await isElsewhere()); presses++) {
    assert.ok(presses < 30, `no step after "${steps}" is in another session`);
    await page.press(KEY.pageDown);
    await page.rests();
    await page.driver.sleep(ADDRESS_DELAY);
  }
  const [hash, words] = [await hashOf(page), await wordsOf(page)];
  await openAt(hash);
  assert.deepEqual(await wordsOf(page), words);
});

test('a bad address is ignored', async (t) => {
  const { page, openAt } = await openPage(t, 'out-of-room');
  const words = await wordsOf(page);
  for (const hash of [
    '#notes',
    '#call=2&view=none',
    '#call=999',
    '#session=none',
    '#%',
    '#zoom=near',
    '#span=0',
    '#place=7',
  ]) {
    await openAt(hash);
    assert.deepEqual(await wordsOf(page), words, hash);
  }
});
