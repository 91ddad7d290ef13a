import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { ROOT, scratch } from '../window/app.mjs';
import { Log } from '../window/log.mjs';
import { databaseOf } from './databases.mjs';
import { BROWSER, logIn, WebPage, WITH_HANDLES } from './web-page.mjs';

const HERMES = join(ROOT, 'tests/fixtures/samples/hermes.sql');
const RETITLE = "update sessions set title = 'The newest title';";

test('the start screen names the places of this system, and what the browser can follow', async (t) => {
  const page = await WebPage.start(t);
  await page.shows(
    '[data-test=log-places] tr:first-child',
    'Claude Code~/.claude/projects CopyOpen…',
  );
  await page.shows(
    '[data-test=following]',
    BROWSER === 'chromium' ? /follows a growing log.*forgets folders/ : /forgets them/,
  );
  await page.shows('[data-test=promise]', /Nothing leaves this computer/);
});

test('a copy says that it is not live, and choosing it again shows the newer calls', async (t) => {
  const log = logIn(scratch());
  const page = await WebPage.start(t);
  await page.pick(log.path);
  await page.restsAt(2, 2);
  await page.shows('[data-test=copy], [data-test=live]', 'Not live');
  log.prompt('And the plum').answer('Done.');
  await page.driver.navigate().back();
  await page.pick(log.path);
  await page.restsAt(3, 3);
});

test('a file that is no log is refused with its cause, and the page goes on', async (t) => {
  const folder = scratch();
  writeFileSync(join(folder, 'photo.jsonl'), Buffer.from([0x89, 0x50, 0, 1, 2]));
  const page = await WebPage.start(t);
  await page.pick(join(folder, 'photo.jsonl'));
  await page.shows('.toast p', /^photo.jsonl is in no format that ctxview reads/);
  await page.pick(logIn(folder).path);
  await page.restsAt(2, 2);
});

test('a database without its companion says so, and with it has the newest rows', async (t) => {
  const database = databaseOf(HERMES, RETITLE);
  const page = await WebPage.start(t);
  await page.pick(database);
  await page.shows('.trouble', /may lack its newest rows, which would be in hermes.db-wal/);
  await page.toStart();
  await page.shows('main', /may lack its newest rows/);
  await page.pick([database, `${database}-wal`]);
  await page.shows('header h1', 'The newest title');
  await page.shows('.trouble', []);
});

test('a dropped log is followed as it grows, until it is deleted', WITH_HANDLES, async (t) => {
  const log = logIn(scratch());
  const page = await WebPage.start(t);
  await page.drop(log.path);
  await page.restsAt(2, 2);
  await page.shows('[data-test=copy], [data-test=live]', 'Live');
  log.prompt('And the plum').answer('Done.');
  await page.restsAt(3, 3);
  rmSync(log.path);
  await page.shows('.trouble', /deleted or moved/);
});

test('folders of one name stay apart and gain new sessions', WITH_HANDLES, async (t) => {
  const [first, second] = [join(scratch(), 'projects'), join(scratch(), 'projects')];
  logIn(join(first, 'a'));
  logIn(join(second, 'a'), 'Water the beds');
  mkdirSync(join(first, 'node_modules'));
  logIn(join(first, 'node_modules'), 'Never listed');
  const page = await WebPage.start(t);
  const titles = async () => (await page.texts('.session')).map((it) => it.slice(0, 5)).sort();
  for (const [folder, expected] of [
    [first, ['Prune']],
    [second, ['Prune', 'Water']],
    [first, ['Prune', 'Water']],
  ]) {
    await page.drop(folder);
    await page.until(titles, expected);
  }
  logIn(join(first, 'b'), 'Graft the apple');
  await page.until(titles, ['Graft', 'Prune', 'Water']);
});

test('a database in a dropped folder is read with its companion', WITH_HANDLES, async (t) => {
  const page = await WebPage.start(t);
  await page.drop(dirname(databaseOf(HERMES, RETITLE)));
  await page.click('.session');
  await page.shows('header h1', 'The newest title');
  assert.deepEqual(await page.texts('.trouble'), []);
});

test(
  'a picked folder lists its sessions, and leaves a login alone',
  { skip: BROWSER !== 'chromium' && 'its driver picks no folder' },
  async (t) => {
    const folder = join(scratch(), 'projects');
    logIn(join(folder, 'a'));
    new Log(join(folder, 'auth.json')).prompt('A login').answer('Done.');
    const page = await WebPage.start(t);
    await page.pick(folder, '[data-test=open-folder]');
    await page.shows('.session .title', 'Prune the pear');
    await page.click('.session');
    await page.restsAt(2, 2);
  },
);

test(
  'a log that is written without a pause is followed without an alarm',
  WITH_HANDLES,
  async (t) => {
    const folder = scratch();
    const log = logIn(folder);
    const page = await WebPage.start(t);
    await page.drop(folder);
    await page.click('.session');
    await page.restsAt(2, 2);
    await page.run(() => {
      const note = () => (window.alarm ??= document.querySelector('.trouble')?.textContent);
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
    });
    for (let call = 0; call < 400; call++) {
      log.prompt('Go on').answer('Done.');
      await sleep(4);
    }
    await page.restsAt(402, 402);
    assert.equal(await page.run(() => window.alarm ?? null), null);
  },
);
