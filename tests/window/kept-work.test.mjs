// Each way in which work could be lost.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { App, ctxview, homeWith, KEY, scratch } from './app.mjs';
import { Log } from './log.mjs';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const json = (file) => JSON.parse(readFileSync(file, 'utf8'));
const TITLE = '[aria-label="The lesson’s title"]';
const CAPTION = '[aria-label="The caption"].field';
const STATUS = '.save [role=status]';

const newLog = () =>
  new Log(join(scratch(), 'main.jsonl')).prompt('Look').read('a').answer('Done.');

async function openTool(t, path, tool, home) {
  const app = await App.launch(t, { path, home });
  await app.choose('Tools', tool);
  return app;
}

test('a saved lesson comes back whole, and is saved in its place', async (t) => {
  const home = homeWith({ reduced_motion: true });
  const file = join(home, 'agents.ctxlesson');
  copyFileSync(inProject('captures/sub-agents.json'), file);
  const before = { file: json(file), steps: ctxview(home, 'steps', file).steps };
  const app = await openTool(t, file, 'Edit this lesson', home);
  await app.holds(TITLE, before.file.title);
  await app.until(async () => (await app.texts('.step')).length, before.steps.length);
  await app.click('.step .summary');
  await app.fill(CAPTION, 'A new first line.');
  await app.click('[data-test=preview]');
  await app.holds('.save input', file);
  await app.saveAs(file);

  const after = ctxview(home, 'steps', file).steps;
  assert.equal(after[0].caption, 'A new first line.');
  assert.deepEqual(after.slice(1), before.steps.slice(1));
  const written = ({ blocks, sessions, steps }) => [
    blocks.map(({ id, text }) => [id, text]),
    sessions.map(({ id }) => id),
    steps.slice(1).map(({ caption, notes }) => [caption, notes]),
  ];
  assert.deepEqual(written(json(file)), written(before.file));
  assert.deepEqual(await app.texts('[data-test=bring-back]'), []);

  await app.click('input[value=structure]');
  await app.trySaving(file);
  await app.shows(STATUS, /would be gone for good. Replace it\?/);
  assert.deepEqual(written(json(file)), written(before.file));
});

test('starting afresh and removing a step are undone, even after a crash', async (t) => {
  const [home, log] = [scratch(), newLog()];
  let app = await openTool(t, log.path, 'Make a lesson', home);
  await app.fill(TITLE, 'Pruning');
  await app.click('[data-test=add-step]:enabled');
  // The new step's caption takes what is typed, in place of its suggested text.
  await app.press(...'Cut here.');
  await app.holds(CAPTION, 'Cut here.');
  await app.click('.step .controls-row button:last-child');
  await app.shows('.step', []);
  await app.click('[data-test=bring-back]');
  await app.shows('.step', /Cut here/);
  app.quit();

  app = await openTool(t, log.path, 'Make a lesson', home);
  await app.click('[data-test=afresh]');
  await app.holds(TITLE, '');
  await app.shows('[data-test=bring-back]', 'Undo');
  await app.crashOnceKept(home, '"work":{"title":""');

  app = await openTool(t, log.path, 'Make a lesson', home);
  await app.click('[data-test=bring-back]');
  await app.holds(TITLE, 'Pruning');
  await app.shows('.step', /Cut here/);
  await app.shows('[data-test=bring-back]', []);
});

test('the editor’s fresh start and the labs’ discarding are undone', async (t) => {
  const app = await openTool(t, 'lesson:fix-the-bug', 'Edit a copy of this call');
  const text = '[aria-label="The block’s text"]';
  await app.fill(text, 'My own system prompt');
  await app.click('[data-test=afresh]');
  await app.click('[data-test=bring-back]');
  await app.holds(text, 'My own system prompt');
  await app.click('.back');

  await app.choose('Tools', 'Lab: Redesign');
  await app.click('.copy');
  await app.choose('Section 2', 'Delete');
  await app.fill('[data-test=reason]', 'It is stale');
  await app.click('[data-test=afresh]');
  await app.click('[data-test=bring-back]');
  await app.holds('[data-test=reason]', 'It is stale');
});

test('a lab on a second session leaves the answers of the first', async (t) => {
  const [home, first, second] = [scratch(), newLog(), newLog()];
  for (const [log, answer] of [
    [first, 'The results.'],
    [second, 'The prompt.'],
  ]) {
    const app = await openTool(t, log.path, 'Lab: Budget', home);
    await app.holds('.answer:enabled', ['', '']);
    await app.fill('.answer', answer);
    await app.crashOnceKept(home, answer);
  }
  const app = await openTool(t, first.path, 'Lab: Budget', home);
  await app.holds('.answer', ['The results.', '']);
});

test('two running copies keep each other’s answers and settings', async (t) => {
  const [home, log] = [scratch(), newLog()];
  const one = await openTool(t, log.path, 'Lab: Budget', home);
  const two = await openTool(t, log.path, 'Lab: Budget', home);
  await one.find('.answer:enabled');
  await two.find('.answer:enabled');
  await one.fill('.answer', 'From one.');
  await one.keeps(home, 'From one.');
  await two.fill('label:last-of-type .answer', 'From two.');
  await two.holds('.answer', ['From one.', 'From two.']);

  await two.fill('[data-test=student]', 'Seat 2');
  await two.keeps(home, 'Seat 2');
  await one.fill('[data-test=student]', 'Seat 1');
  await one.holds('.answer', ['From one.', 'From two.']);
  await one.keeps(home, 'Seat 2');
  await one.keeps(home, 'Seat 1');

  const settings = () => json(join(home, '.config/ctxview/settings.json')).preferences;
  for (const app of [one, two]) {
    await app.click('.back');
    await app.click('[aria-label=Appearance]');
  }
  await one.click('input[value=dark]');
  await one.until(() => settings().theme, 'dark');
  await two.click('dialog input[type=checkbox]');
  await two.until(settings, { theme: 'dark', text_size: 100, reduced_motion: true });
});

test('a lesson is named after its title, and other work is replaced only after a question', async (t) => {
  const [home, log] = [scratch(), newLog()];
  const taken = join(home, 'week-3-pruning.ctxlesson');
  copyFileSync(inProject('captures/memory.json'), taken);
  const app = await openTool(t, log.path, 'Make a lesson', home);
  await app.fill(TITLE, 'Week 3: Pruning');
  await app.click('[data-test=preview]');
  await app.holds('.save input', join(home, 'week-3-pruning-2.ctxlesson'));

  await app.trySaving(log.path);
  await app.shows(STATUS, /is a log, which ctxview never replaces/);
  await app.trySaving(taken);
  await app.shows(STATUS, /is a lesson with steps. Replace it\?/);
  await app.click('.save .primary');
  await app.shows(STATUS, /Replace it\?/);
  assert.deepEqual(json(taken), json(inProject('captures/memory.json')));
  await app.click('[data-test=replace]');
  await app.shows(STATUS, `Saved as ${taken}`);
  assert.equal(json(taken).title, 'Week 3: Pruning');
  await app.closeSheet();

  await app.choose('Tools', 'Export…');
  await app.saveAs(join(home, 'page.html'));
  await app.click('input[value=masked]');
  await app.saveAs(join(home, 'page.html'));
  assert.match(readFileSync(join(home, 'page.html'), 'utf8'), /Done\./);
});

test('the settings and drafts of release 0.1 open whole', async (t) => {
  const [home, saved] = [scratch(), inProject('tests/fixtures/saved/home.v1')];
  const settings = join(home, '.config/ctxview/settings.json');
  cpSync(join(saved, 'drafts'), join(home, '.local/share/ctxview/drafts'), { recursive: true });
  cpSync(join(saved, 'settings.json'), settings);
  const steps = ctxview(home, 'steps', 'lesson:fix-the-bug').steps.length;

  let app = await openTool(t, 'lesson:fix-the-bug', 'Edit this lesson', home);
  await app.until(async () => (await app.texts('.step')).length, steps + 1);
  await app.shows('.step:last-of-type', /Call 1 sends \{tokens} tokens\./);
  await app.choose('Tools', 'Lab: Redesign');
  await app.shows('.task strong', /CLAUDE\.md/);
  await app.holds('.answer, [data-test=student]', ['Code', 'Ana']);
  await app.click('.back');
  await app.choose('Tools', 'Lab: Write a window');
  await app.holds('[aria-label="The block’s text"]', 'Be brief.');
  await app.holds('.answer', ['boot', '', '']);
  app.quit();

  app = await openTool(t, 'lesson:out-of-room', 'Lab: Budget', home);
  await app.holds('[aria-label="Your guess: Tool results"]', '9000');
  await app.holds('[aria-label="Your limit: The whole call"]', '25000');
  await app.shows('.files tbody th', ['CLAUDE.md', '.claude/skills/rel/SKILL.md']);
  await app.holds('.answer', ['Grßer; viel, 82,1%', '=Results']);
  await app.click('.back');
  await app.choose('Tools', 'Lab: Buried instruction');
  const { work } = json(join(saved, 'drafts/b26b13ffb8cabfad.json'));
  await app.holds('fieldset textarea', work.experiment.filler);
  await app.until(async () => (await app.texts('.trial')).length, work.trials.length);
  await app.shows('.task', /Requests go to mock at http:\/\/127.0.0.1:8080\/v1/);

  await app.press([KEY.control, '+']);
  const expected = json(join(saved, 'settings.json'));
  expected.preferences.text_size = 125;
  await app.until(() => json(settings), expected);
});
