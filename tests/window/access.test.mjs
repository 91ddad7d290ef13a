import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { App, homeWith, KEY, scratch } from './app.mjs';
import { planTour } from './tour.mjs';

const AXE = readFileSync(
  new URL('../../ui/node_modules/axe-core/axe.min.js', import.meta.url),
  'utf8',
);
const LESSON = 'lesson:fix-the-bug';

/** Serious faults, with the room's contrast of 7:1, and canvases without a table. */
async function audit() {
  const { violations } = await window.axe.run({
    resultTypes: ['violations'],
    rules: { 'color-contrast-enhanced': { enabled: true } },
  });
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  const hasTable = (canvas) =>
    (canvas.closest('button, [role=slider]') ?? canvas).parentElement.querySelector('table td');
  return [
    ...serious.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    ),
    // The miniature only repeats the picture beside it.
    ...[...document.querySelectorAll('canvas:not(.miniature *)')]
      .filter((canvas) => !hasTable(canvas))
      .map(() => 'a canvas has no table'),
  ];
}

async function launch(t, theme) {
  const app = await App.launch(t, { home: homeWith({ theme, reduced_motion: true }) });
  await app.run(AXE);
  await app.find(`[data-theme=${theme}]`);
  return app;
}

async function check(app, ...keys) {
  await app.press(...keys);
  await app.rests();
  assert.deepEqual(await app.run(audit), [], `after ${keys}`);
}

test('axe finds no serious fault in any view, zoom, filter or panel', async (t) => {
  const app = await launch(t, 'light');
  await app.click('.lesson');
  await app.rests();
  await app.press(...'jjjjjjjj');
  const tour = await planTour(app);
  await tour(async (place) => assert.deepEqual(await app.run(audit), [], place));
  for (const key of [KEY.down, 'e', 's', KEY.escape, '?']) await check(app, key);
});

for (const theme of ['light', 'dark', 'contrast']) {
  test(`the ${theme} theme reaches a contrast of 7:1`, async (t) => {
    const app = await launch(t, theme);
    await app.find('.lesson');
    assert.deepEqual(await app.run(audit), []);
    await app.click('.lesson');
    await app.rests();
    await check(app, ...'jj', KEY.down);
    for (const key of 'zzaz') await check(app, key);
    await check(app, KEY.f5);
    await check(app, KEY.pageDown);
    await check(app, 'e');
  });
}

test('theme and text size are chosen by keyboard and remembered, and 200% loses nothing', async (t) => {
  const home = scratch();
  const textSize = (app) => app.run(() => parseFloat(getComputedStyle(document.body).fontSize));
  let app = await App.launch(t, { home, path: LESSON });
  await app.rests();
  const usual = await textSize(app);
  await app.press(...Array(5).fill([KEY.control, '=']));
  await app.run(() => document.querySelector('[aria-label=Appearance]').focus());
  await app.press(KEY.enter, KEY.tab, KEY.down, KEY.down);
  await app.shows('output', '200%');
  await app.find('[data-theme=dark]');
  const saved = () =>
    JSON.parse(readFileSync(`${home}/.config/ctxview/settings.json`)).preferences.theme;
  await app.until(saved, 'dark');
  app.quit();

  app = await App.launch(t, { home, path: LESSON });
  await app.rests('[data-theme=dark]');
  assert.ok(Math.abs((await textSize(app)) - 2 * usual) < 0.1);
  for (const key of 'szzaecg') {
    await app.press(key);
    await app.rests();
    const sideways = () => document.querySelector('.page').scrollWidth - innerWidth;
    assert.ok((await app.run(sideways)) <= 0, `the screen is too wide after ${key}`);
  }
});

test('with reduced motion neither a step nor a zoom is animated', async (t) => {
  const app = await App.launch(t, { path: LESSON, home: homeWith({ reduced_motion: true }) });
  await app.rests();
  await app.press('j');
  await app.shows('[data-test=counter]', /^Call 2 of/);
  assert.deepEqual(await app.texts('[data-moving=true]'), []);
  await app.press('+');
  assert.deepEqual(await app.texts('[data-moving=true]'), []);
  await app.find('.miniature');
});
