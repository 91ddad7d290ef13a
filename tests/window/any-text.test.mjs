// A text that is typed or opened, and its tokens.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, homeWith, KEY } from './app.mjs';

const TOTAL = '[data-test=total]';
const FIELD = 'textarea[aria-label="Your text"]';

function filesHolding(folder, words) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true });
  return files
    .filter((file) => file.isFile())
    .map((file) => join(file.parentPath, file.name))
    .filter((path) => readFileSync(path).includes(words));
}

test('a typed text shows its tokens, outlasts a slip and stays off the disk', async (t) => {
  const home = homeWith({ reduced_motion: true });
  const app = await App.launch(t, { home });
  await app.click('[data-test=type]');
  await app.holds(`${FIELD}:focus`, '');
  await app.press(...'one quince');
  await app.shows(TOTAL, /^≈[1-9]/);

  await app.click('input[value=gpt]');
  await app.shows('.chip', ['one', 'quince']);
  await app.shows(TOTAL, '2');
  await app.click('.toolbar [type=checkbox]');
  await app.until(() => app.run(() => document.querySelector('.chip').dataset.id), '690');
  const [screen] = await app.texts('.screen');
  assert.doesNotMatch(screen, /everything is new|Call 1|Eviction|Sent up to here/);

  await app.click('header .back');
  await app.click('[data-test=type]');
  await app.holds(FIELD, 'one quince');
  await app.shows(TOTAL, '2');
  assert.deepEqual(filesHolding(home, 'quince'), []);

  await app.press(KEY.f5);
  await app.rests('.presenting');
  await app.holds(FIELD, []);
  assert.doesNotMatch((await app.texts('.screen'))[0], /ince/);
});

test('a file opens at its tokens, with the count of the command line, and is followed', async (t) => {
  const home = homeWith({ reduced_motion: true });
  const path = join(home, 'CLAUDE.md');
  writeFileSync(path, '# Rules\r\n\r\nAlways run the tests.\r\n');
  const [claude] = ctxview(home, 'report', path).text_counts;
  const app = await App.launch(t, { path, home });
  await app.rests('[data-zoom=tokens]');
  await app.shows(TOTAL, `≈${claude.tokens}`);
  await app.holds(FIELD, []);

  await app.click('input[value=gpt]');
  writeFileSync(path, 'Always run the tests.');
  await app.shows(TOTAL, '5');

  await app.click('header .back');
  await app.click('[data-tab=sessions]');
  await app.shows('.drop strong', /Drop a session file/);
});
