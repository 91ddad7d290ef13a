import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, integer, KEY, scratch } from './app.mjs';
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

test('the view starts with one strategy, and what the budget pushes out is in the pile', async (t) => {
  const app = await App.launch(t, { path: LESSON });
  await app.restsAt(1, CALLS);
  await app.press('8', 'e');
  await app.shows('[data-lane] h2 .clipped', 'Sliding window');
  await app.shows('[data-lane] .rule', 'When the call is too large, drop the oldest messages.');
  await app.shows('.gone strong', /^CLAUDE\.md/);
  await app.drag('#budget', 0.5, 1);
  await app.shows('.pile', 'Nothing, at any call.');

  await app.drag('#budget', 1, 0.6);
  await app.click('[data-panel=lanes]');
  await app.shows('[data-lane] h2 .clipped', ['Sliding window', 'Keep recent', 'Summarise']);
  await app.click('[data-lane=summarise] .digest');
  await app.shows('aside pre', /stand-in .* Prompts: - Fix the bug/);

  await app.press(KEY.escape, KEY.home);
  await app.shows('.gone', []);
  await app.press(...'['.repeat(30));
  await app.shows('[data-lane=keep-recent] .story', /What this rule keeps is over the budget/);
});

test('a file that compaction loaded again is followed as its original', async (t) => {
  const app = await App.launch(t, { path: LESSON });
  await app.restsAt(1, CALLS);
  await app.press(KEY.end);
  await app.restsAt(CALLS, CALLS);
  await app.rests();
  await app.click('[data-category=instructions]');
  await app.press('e');
  await app.shows('[data-lane=sliding-window] .fate', 'The block goes at call 9.');
});

test('a typed rule is followed until it goes, and stays once it is pinned', async (t) => {
  const app = await openEviction(t);
  await app.click('#follow');
  await app.press(...'did NOT sit an exam', KEY.escape);
  const stays = 'The phrase stays to the end.';
  await app.click('[data-panel=lanes]');
  await app.shows('.fate', ['The phrase goes at call 9.', stays, stays]);

  await app.press('6');
  await app.restsAt(8, CALLS);
  assert.deepEqual(await app.texts('.isFollowed'), []);
  await app.press('j');
  await app.shows('[data-lane=sliding-window] .isFollowed', /^CLAUDE\.md .*Gone at call 9$/);

  await app.press(KEY.home);
  await app.click('[data-test=strategies]');
  await app.click('[value=instructions]');
  await app.shows('.fate', [stays, stays, stays]);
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
  await app.choose('Strategy', 'Keep recent');
  await app.rests('[data-lane=keep-recent]');
  await app.press('m');
  await app.restsAt(9, CALLS);
  await app.shows(
    '[data-lane=keep-recent] .miss',
    'Call 9 edits stats.py, which it can no longer see.',
  );
  await app.shows('.isNeeded', /stats\.py.* Needed now$/);
  await app.press(KEY.home, 'v', 'v');
  await app.click('[data-outcome=keep-recent] button');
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

test('a switch leaves a file out of every call, as the command line does', async (t) => {
  const app = await openEviction(t);
  await app.click('[data-test=without]');
  await app.click('[data-by=file]');
  await app.click('[value="CLAUDE.md"]');
  const [budget] = /[\d,]+/.exec(await app.texts('[data-test=budget]'));
  const options = ['--strategy', 'sliding-window', '--budget', budget, '--without', 'CLAUDE.md'];
  const { with: whole, without } = ctxview(scratch(), 'simulate', LESSON, ...options).what_if;
  const change = `Sent in all ≈${integer(whole.sent)} → ≈${integer(without.sent)}`;
  await app.shows(
    '[data-test=what-if]',
    new RegExp(`^Without CLAUDE.md under Sliding window.* ${change}.* This is a replay`),
  );
  await app.click('aside [aria-label=Close]');
  await app.shows('.margin', /^(?!.*CLAUDE).*System prompt/);
  await app.click('[data-test=without]');
  await app.click('[data-by=file]');
  await app.click('[value="CLAUDE.md"]');
  await app.click('aside [aria-label=Close]');
  await app.shows('.margin', /CLAUDE/);
});

test('a rule runs as it is typed, names its fault, and is still there after a crash', async (t) => {
  const home = scratch();
  const write = async () => {
    const app = await App.launch(t, { path: LESSON, home });
    await app.rests();
    await app.press('e');
    await app.click('[data-test=rule]');
    return app;
  };
  const app = await write();
  for (const starter of [1, 2, 3]) {
    await app.click(`.starters button:nth-child(${starter})`);
    await app.rests('[data-lane=rule]');
  }
  await app.fill('textarea', 'fn score(block) {\n  loop {}\n}');
  await app.shows('.fault', /^Line 1: `score` takes too long/);
  await app.fill('textarea', 'fn score(block) { -block.tokens }');
  const numbers = (name) => app.texts(`[data-score=${name}] .number`);
  await app.until(() => numbers('rule'), await numbers('largest-first'));
  await app.find('[data-score=hindsight]');
  await app.crashOnceKept(home, '-block.tokens }');
  await (await write()).holds('textarea', 'fn score(block) { -block.tokens }');
});
