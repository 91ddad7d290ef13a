// The web page and the command line give the same figures. MORE_SAMPLES may name folders of other logs.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { test } from 'node:test';

import { ctxview, integer, ROOT, scratch } from '../window/app.mjs';
import { databaseOf } from './databases.mjs';
import { WebPage } from './web-page.mjs';

const SAMPLES = join(ROOT, 'tests/fixtures/samples');

/** The files to choose for each sample. Each lies alone, as a browser has it. */
function samples() {
  const own = readdirSync(SAMPLES).map((name) => join(SAMPLES, name));
  const more = (process.env.MORE_SAMPLES?.split(delimiter) ?? []).flatMap((folder) =>
    ctxview(scratch(), 'list', folder).sessions.map(({ ref }) => ref.split('#')[0]),
  );
  return [...new Set([...own, ...more])].map((path) => {
    if (path.endsWith('.sql')) {
      const database = databaseOf(path);
      return [database, `${database}-wal`];
    }
    const copy = join(scratch(), basename(path));
    cpSync(path, copy, { recursive: true });
    return statSync(copy).isFile() ? [copy] : readdirSync(copy).map((name) => join(copy, name));
  });
}

function exported(path, view) {
  const folder = scratch();
  ctxview(folder, 'export', path, '--format', 'json', '--view', view, '-o', 'table.json');
  return JSON.parse(readFileSync(join(folder, 'table.json'), 'utf8'));
}

test('every sample has the figures of the command line', async (t) => {
  const page = await WebPage.start(t);
  for (const files of samples()) {
    const log = files.find((path) => path.endsWith('index.jsonl')) ?? files[0];
    await t.test(basename(log), async () => {
      await page.reload();
      await page.pick(files);
      if (files.length > 2) await page.click(`.session[title="${basename(log)}"]`);
      await page.rests();
      const { calls } = exported(log, 'timeline');
      await page.shows('[data-test=facts]', new RegExp(` ${integer(calls.length)} calls?$`));

      await page.choose('Tools', 'Export…');
      await page.choose('Format', 'A table, JSON');
      for (const [view, name] of [
        ['timeline', 'The size of each call'],
        ['profile', 'The profile'],
        ['eviction', 'Eviction'],
      ]) {
        await page.choose('What it shows', name);
        assert.deepEqual(JSON.parse((await page.download()).bytes), exported(log, view), view);
      }
    });
  }
});
