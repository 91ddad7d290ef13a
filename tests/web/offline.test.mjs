import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { scratch } from '../window/app.mjs';
import { Log } from '../window/log.mjs';
import { BROWSER, FILE, hostPage, WebPage } from './web-page.mjs';

test('the page is under 10 MB, and its policy names no origin', () => {
  const page = readFileSync(FILE, 'latin1');
  assert.ok(page.length < 10_000_000);
  const [, policy] = /<meta http-equiv="Content-Security-Policy" content="([^"]*)">/.exec(page);
  const [first, ...rules] = policy.split('; ');
  assert.equal(first, "default-src 'none'");
  for (const source of rules.flatMap((rule) => rule.split(' ').slice(1)))
    assert.match(source, /^(data:|blob:|'(none|unsafe-inline|wasm-unsafe-eval|sha256-[^']+)')$/);
});

test('on a static host it asks for nothing but itself, and could not', async (t) => {
  const { origin, requests } = await hostPage(t);
  const log = new Log(join(scratch(), 'main.jsonl'));
  log.prompt(`<img src="${origin}/image"> ![a](${origin}/link)`).answer('Done.');

  const page = await WebPage.start(t, `${origin}/ctxview.html`);
  await page.pick(log.path);
  for (const key of ['t', 'o', 'e', 'i', 's']) {
    await page.rests();
    await page.press(key);
  }
  await page.rests();
  if (BROWSER === 'chromium')
    assert.deepEqual(await page.traffic(), { requests: [`${origin}/ctxview.html`], messages: [] });

  const outcomes = await page.run(async (address) => {
    const image = Object.assign(new Image(), { src: address });
    const attempts = await Promise.allSettled([fetch(address), image.decode()]);
    return attempts.map(({ status }) => status);
  }, `${origin}/leak`);
  assert.deepEqual([outcomes, requests], [['rejected', 'rejected'], ['/ctxview.html']]);
});
