// WebKitGTK has no reload keys, so these tests check that the page cancels what WebView2 would act on.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { App, KEY, pageOf } from './app.mjs';

const NAVIGATION = ['Ctrl+R', 'Alt+Left', 'back button', 'context menu'];

/** Runs in the page. */
function cancelledEvents() {
  const options = { bubbles: true, cancelable: true };
  const events = {
    'Ctrl+R': new KeyboardEvent('keydown', { ...options, key: 'r', ctrlKey: true }),
    'Ctrl+C': new KeyboardEvent('keydown', { ...options, key: 'c', ctrlKey: true }),
    'Alt+Left': new KeyboardEvent('keydown', { ...options, key: 'ArrowLeft', altKey: true }),
    'back button': new MouseEvent('mouseup', { ...options, button: 3 }),
    'left button': new MouseEvent('mouseup', options),
    'context menu': new MouseEvent('contextmenu', options),
  };
  return Object.keys(events).filter((name) => !document.body.dispatchEvent(events[name]));
}

/** Runs in the page. Whether a right click in the middle of an element would open a menu. */
function opensMenu(selector) {
  const element = document.querySelector(selector);
  const { x, y, width, height } = element.getBoundingClientRect();
  const place = { clientX: x + width / 2, clientY: y + height / 2 };
  return element.dispatchEvent(
    new MouseEvent('contextmenu', { bubbles: true, cancelable: true, ...place }),
  );
}

test('neither window can be reloaded or left', async (t) => {
  const app = await App.launch(t, { path: 'lesson:fix-the-bug' });
  await app.rests();
  assert.deepEqual(await app.run(cancelledEvents), NAVIGATION);
  await app.press('n');
  await app.inNotes(async () => assert.deepEqual(await app.run(cancelledEvents), NAVIGATION));
});

test('text fields and selected text keep their menu, and copy and paste work', async (t) => {
  const app = await App.launch(t, { path: 'lesson:fix-the-bug' });
  await app.rests();
  const counter = '[data-test=counter]';
  assert.equal(await app.run(opensMenu, counter), false);
  await app.run(
    (selector) => getSelection().selectAllChildren(document.querySelector(selector)),
    counter,
  );
  assert.equal(await app.run(opensMenu, counter), true);
  assert.equal(await app.run(opensMenu, '.caption p'), false);

  await app.press([KEY.control, 'f']);
  await app.find('input:focus');
  assert.equal(await app.run(opensMenu, 'input:focus'), true);
  await app.press('a', 'b', ...[...'acvv'].map((letter) => [KEY.control, letter]));
  await app.until(() => app.run(() => document.activeElement.value), 'abab');
});

test('an exported page leaves the browser its keys and its menu', async (t) => {
  const page = await App.inBrowser(t, pageOf('lesson:fix-the-bug'));
  await page.rests('[data-beat]');
  assert.deepEqual(await page.run(cancelledEvents), []);
});
