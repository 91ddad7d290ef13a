import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, KEY, scratch } from './app.mjs';
import { lessonFile } from './lessons.mjs';

const LESSON = 'lesson:fix-the-bug';
const CALLS = 12;

async function openEviction(t) {
  const app = await App.launch(t, { path: LESSON });
  await app.restsAt(1, CALLS);
  await app.press('e');
  await app.find('[data-lane]');
  return app;
}

test('moving the budget makes a block go', async (t) => {
  const app = await App.launch(t, { path: LESSON });
  await app.restsAt(1, CALLS);
  await app.press('8', 'e');
  const ghosts = () =>
    app.run(() =>
      [...document.querySelectorAll('[data-lane]')].map((lane) => lane.dataset.ghosts > 0),
    );
  await app.shows('[data-lane] h2', [
    'As it happened',
    'Sliding window',
    'Keep recent',
    'Summarise',
  ]);
  await app.until(ghosts, [false, true, true, true]);

  await app.drag('#budget', 0.5, 1);
  await app.until(ghosts, [false, false, false, false]);
  await app.drag('#budget', 1, 0.6);
  await app.shows('[data-lane=sliding-window] .story', /CLAUDE\.md went at call 9/);
  await app.click('[data-lane=summarise] .digest');
  await app.shows('aside pre', /stand-in .* Prompts: - Fix the bug/);

  await app.press(KEY.escape, KEY.home);
  await app.until(ghosts, [false, false, false, false]);
  await app.press(...'['.repeat(30));
  await app.shows('[data-lane=keep-recent] .story', /What this rule keeps is over the budget/);
});

test('a file that compaction loaded again is followed as its original', async (t) => {
  const app = await App.launch(t, { path: LESSON });
  await app.restsAt(1, CALLS);
  await app.press(KEY.end);
  await app.click('[data-category=instructions]');
  await app.press('e');
  await app.shows('[data-lane=real] .fate', 'The block stays to the end.');
  await app.shows('[data-lane=sliding-window] .fate', 'The block goes at call 9.');
});

test('a typed rule is followed until it goes, and stays once it is pinned', async (t) => {
  const app = await openEviction(t);
  await app.click('#follow');
  await app.press(...'did NOT sit an exam', KEY.escape);
  const stays = 'The phrase stays to the end.';
  await app.shows('.fate', [stays, 'The phrase goes at call 9.', stays, stays]);

  const ghosts = () =>
    app.run(() => document.querySelector('[data-lane=sliding-window]').dataset.ghosts > 0);
  await app.press('6');
  await app.restsAt(8, CALLS);
  assert.equal(await ghosts(), false);
  await app.press('j');
  await app.until(ghosts, true);

  await app.click('[data-test=strategies]');
  await app.click('[value=instructions]');
  await app.shows('.fate', [stays, stays, stays, stays]);
});

test('a rule that a reply repeats outlives its file', async (t) => {
  const app = await openEviction(t);
  await app.click('#follow');
  await app.press(...'absent is not zero', KEY.escape);
  await app.shows(
    '[data-lane=sliding-window] .fate',
    'The phrase stays, though one copy goes at call 9.',
  );
});

test('a miss is described, and leads to its call and its block', async (t) => {
  const app = await openEviction(t);
  await app.click('[data-test=strategies]');
  await app.click('[value=hindsight]');
  await app.click('dialog .button');
  await app.shows('[data-lane=hindsight] h2', 'With hindsight');
  assert.deepEqual(await app.texts('[data-lane=hindsight] .misses'), []);

  await app.press('m');
  await app.restsAt(9, CALLS);
  await app.shows(
    '[data-lane=keep-recent] .miss',
    'Call 9 edits stats.py, which it can no longer see.',
  );
  await app.press(KEY.home, 'v');
  await app.click('.card .miss');
  await app.restsAt(9, CALLS);
  await app.shows('aside h2', 'stats.py');
});

test('the scorecard, the chart and a real compaction are shown', async (t) => {
  const app = await openEviction(t);
  await app.click('[data-panel=scorecard]');
  await app.shows('.numbers th', [
    'As it happened',
    'Keep everything',
    'Sliding window',
    'Keep recent',
    'Summarise',
  ]);

  await app.click('[data-panel=chart]');
  await app.until(async () => (await app.texts('polyline')).length, 2 * 15);
  const before = await app.texts('[data-test=budget]');
  await app.drag('figure svg', 0.3);
  await app.until(async () => `${await app.texts('[data-test=budget]')}` === `${before}`, false);

  await app.press('o');
  await app.click('[data-table=compactions]');
  await app.shows('[data-part=put-in] .label', /^Summary.*,CLAUDE\.md,MEMORY\.md,Skill list$/);
  await app.shows('[data-part=dropped] .block', /^report\.py/);
});

test('the scorecard tells where evicting costs more than keeping everything', async (t) => {
  const path = join(scratch(), 'lesson.json');
  // This model's cached tokens are cheaper.
  writeFileSync(path, JSON.stringify({ ...lessonFile('fix-the-bug'), model: 'claude-sonnet-4-5' }));
  const app = await App.open(t, path);
  await app.press('e');
  await app.click('[data-panel=scorecard]');
  await app.shows(
    '[data-test=surprise]',
    /Sliding window.* would cost more than keeping everything/,
  );
});
