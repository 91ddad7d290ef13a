import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, homeWith, KEY, pageOf, scratch } from './app.mjs';
import { LESSONS } from './lessons.mjs';
import { Log, longLog } from './log.mjs';
import { planTour } from './tour.mjs';

/** The parts of the screen whose words do not depend on its size. */
const COMPARED = [
  '.caption p, .trouble, [data-test=counter], [data-test=budget], [data-test=total]',
  '[data-test=status], .passage, .whole table, [role=row], .answer, .head p, aside dd',
  'article header',
].join();

async function assertOfflineAndFaultless(page) {
  const { requests, messages } = await page.traffic();
  assert.deepEqual([requests.map((url) => url.endsWith('page.html')), messages], [[true], []]);
}

/** The zoom, words and numbers of each step. */
async function walk(app) {
  const steps = [];
  await app.rests('[data-beat]');
  const beats = Number(
    (await app.run(() => document.querySelector('[data-beat]').dataset.beat)).split('/')[1],
  );
  for (let beat = 1; beat <= beats; beat++) {
    await app.rests(`[data-beat="${beat}/${beats}"]`);
    steps.push([await app.zoom(), ...(await app.texts(COMPARED))]);
    await app.press(KEY.pageDown);
  }
  return steps;
}

test('each lesson’s page is stepped through offline, and shows what the app does', async (t) => {
  const page = await App.inBrowser(t);
  const app = await App.launch(t, { home: homeWith({ reduced_motion: true }) });
  for (const lesson of LESSONS.map((name) => `lesson:${name}`)) {
    await t.test(lesson, async (t) => {
      await page.load(pageOf(lesson));
      await app.click(`[data-ref="${lesson}"]`);
      t.after(() => app.press(KEY.backspace));
      const [inPage, inApp] = await Promise.all([walk(page), walk(app)]);
      await assertOfflineAndFaultless(page);
      assert.deepEqual(inPage, inApp);
    });
  }
});

test('every view, zoom, filter and panel of a page shows what the app does', async (t) => {
  const lesson = 'lesson:fix-the-bug';
  const [page, app] = [await App.inBrowser(t, pageOf(lesson)), await App.open(t, lesson)];
  const visit = async (screen) => {
    const seen = [];
    await screen.rests();
    await screen.press(...'jjjjjjjj');
    const tour = await planTour(screen);
    await tour(async (place) => seen.push([place, ...(await screen.texts(COMPARED))]));
    return seen;
  };
  const [inPage, inApp] = await Promise.all([visit(page), visit(app)]);
  await assertOfflineAndFaultless(page);
  // A page cannot search, and does not offer to.
  assert.deepEqual(
    inPage,
    inApp.filter(([place]) => place !== 'find'),
  );
});

test('a long session’s page offers at each call only what it holds', async (t) => {
  const { path } = longLog(join(scratch(), 'main.jsonl'), 20);
  const page = await App.inBrowser(t, pageOf(path));
  const views = 'nav [data-view]';
  await page.shows(views, ['Sequence', 'Profile', 'Eviction']);
  const panels = ['Nothing', 'Tokens by category', 'The loop', 'New and sent again'];
  await page.shows('[aria-label=Panel] option', panels);
  await page.press(KEY.end);
  await page.shows(views, ['Sequence', 'Profile', 'Eviction', 'Compare', 'Bytes']);
  await page.choose('Panel', 'In other windows');
  await page.shows('section.side', /The peak is/);
});

test('a page of a real log shows hostile text as text, and evicts at each of its budgets', async (t) => {
  const hostile = '</script><!--<script><img src=x onerror="document.title=1">';
  const log = new Log(join(scratch(), 'main.jsonl')).prompt(hostile);
  for (const file of ['a', 'b', 'c']) log.read(file, `${hostile} ${'word '.repeat(800)}`);
  log.answer('Done.');
  const page = await App.inBrowser(t, pageOf(log.path, '--text', 'masked'));
  await page.restsAt(1, 4);
  await page.press(KEY.down);
  await page.zoomTo('text');
  await page.shows('.passage.selected .letters', hostile);
  await page.zoomTo('tokens');
  await page.press('e');
  await page.shows('aside pre', hostile);
  assert.deepEqual(await page.run(() => [document.title, document.images.length]), [hostile, 0]);

  await page.press(KEY.end);
  const budgets = new Set();
  for (const key of [...'['.repeat(14), ...']'.repeat(14)]) {
    await page.rests('[data-test=budget]');
    budgets.add((await page.texts('[data-test=budget]'))[0]);
    await page.press(key);
  }
  assert.ok(budgets.size >= 12, [...budgets].join());
  await assertOfflineAndFaultless(page);
});

test('a figure that the window exports has the window’s figures', async (t) => {
  const app = await App.launch(t, {
    path: 'lesson:fix-the-bug',
    home: homeWith({ reduced_motion: true }),
  });
  await app.rests();
  await app.press(KEY.end);
  await app.restsAt(12, 12);
  await app.rests('.label');
  // A figure draws what is sent, so it has no reply.
  const shown = await app.texts(
    '[data-test=total], .label:not(.reply, [data-category=tool_calls]) .size',
  );

  await app.choose('Tools', 'Export…');
  await app.choose('Format', 'A figure, SVG');
  const file = join(scratch(), 'call.svg');
  await app.saveAs(file);
  const words = [...readFileSync(file, 'utf8').matchAll(/>([^<]*)<\/text>/g)].map(
    (found) => found[1],
  );
  assert.ok(shown.length > 8);
  const numbers = words.flatMap((text) => text.split(' '));
  assert.deepEqual(
    shown.filter((size) => !numbers.includes(size)),
    [],
  );
});
