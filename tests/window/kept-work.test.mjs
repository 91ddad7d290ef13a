// Each way in which work could be lost.
import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, cpSync, readFileSync } from 'node:fs';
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

/** Writes a draft of version 1. Its file is named by the FNV-1a hash of its name. */
function keepDraft(home, name, work) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(name))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  const file = join(
    home,
    `.local/share/ctxview/drafts/${hash.toString(16).padStart(16, '0')}.json`,
  );
  new Log(file).write(JSON.stringify({ ctxview_draft: 1, name, work }));
}

/** Opens the budget lab at its two free texts. */
async function openAnswers(t, path, home) {
  const app = await openTool(t, path, 'Lab: Budget', home);
  await app.toHandIn();
  await app.click('[data-test=previous]');
  return app;
}

async function openLab(app, lab) {
  await app.click('[data-tab=labs]');
  await app.click(`[data-ref="lab:${lab}"]`);
}

async function leaveLab(app) {
  await app.click('[data-test=close-assignment]');
  await app.click('.back');
}

test('a saved lesson comes back whole, and is saved in its place', async (t) => {
  const home = homeWith({ reduced_motion: true });
  const file = join(home, 'agents.ctxlesson');
  copyFileSync(inProject('captures/sub-agents.json'), file);
  const before = { file: json(file), steps: ctxview(home, 'steps', file).steps };
  const app = await openTool(t, file, 'Edit this lesson', home);
  await app.holds(TITLE, before.file.title);
  await app.until(async () => (await app.texts('.step')).length, before.steps.length);
  await app.click('.step');
  await app.fill(CAPTION, 'A new first line.');
  await app.click('[data-test=save]:enabled');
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

  appendFileSync(file, '\n');
  await app.trySaving(file);
  await app.shows(STATUS, /is a lesson with steps. Replace it\?/);
  await app.click('[data-test=replace]');
  await app.shows(STATUS, /^Saved/);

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
  await app.click('[data-test=remove-step]');
  await app.shows('.step', []);
  await app.click('[data-test=bring-back]');
  await app.shows('.step', /Cut here/);
  app.quit();

  app = await openTool(t, log.path, 'Make a lesson', home);
  await app.click('[data-tab=lesson]');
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

test('a lab’s discarding is undone', async (t) => {
  const app = await App.launch(t, { path: 'lab:redesign' });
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
    const app = await openAnswers(t, log.path, home);
    await app.holds('.answer:enabled', ['', '']);
    await app.fill('.answer', answer);
    await app.crashOnceKept(home, answer);
  }
  const app = await openAnswers(t, first.path, home);
  await app.holds('.answer', ['The results.', '']);
  await leaveLab(app);
  await openLab(app, 'budget');
  await app.click('[data-test=go-on]');
  await app.holds('.answer', ['The results.', '']);
});

test('two running copies keep each other’s answers and settings', async (t) => {
  const [home, log] = [scratch(), newLog()];
  const one = await openAnswers(t, log.path, home);
  const two = await openAnswers(t, log.path, home);
  await one.find('.answer:enabled');
  await two.find('.answer:enabled');
  await one.fill('.answer', 'From one.');
  await one.keeps(home, 'From one.');
  await two.fill('.question:last-of-type .answer', 'From two.');
  await two.holds('.answer', ['From one.', 'From two.']);

  await one.toHandIn();
  await one.keeps(home, '"position":3');
  await two.toHandIn();
  await two.fill('[data-test=student]', 'Seat 2');
  await two.keeps(home, 'Seat 2');
  await one.fill('[data-test=student]', 'Seat 1');
  await one.keeps(home, 'Seat 1');
  await one.keeps(home, 'Seat 2');
  await one.click('[data-test=previous]');
  await one.holds('.answer', ['From one.', 'From two.']);

  const settings = () => json(join(home, '.config/ctxview/settings.json')).preferences;
  for (const app of [one, two]) {
    await app.click('[data-test=close-assignment]');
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
  await app.click('[data-test=save]:enabled');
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
  await app.click('[data-test=close-editor]');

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

  const app = await openTool(t, 'lesson:fix-the-bug', 'Edit this lesson', home);
  await app.until(async () => (await app.texts('.step')).length, steps + 1);
  await app.shows('li:last-child .step', /Call 1 sends 2,744 tokens\./);
  await app.click('[data-test=close-editor]');
  await app.click('.back:not([data-test])');

  await openLab(app, 'redesign');
  await app.shows('.task strong', /CLAUDE\.md/);
  await app.click('[data-test=next]');
  await app.holds('.answer', 'Code');
  await app.toHandIn();
  await app.holds('[data-test=student]', 'Ana');
  await leaveLab(app);

  await openLab(app, 'window');
  await app.holds('[aria-label="The block’s text"]', 'Be brief.');
  await app.shows('.task', /Without both, you predicted/);
  await app.holds('.answer', ['boot', '', '']);
  await leaveLab(app);

  await openLab(app, 'budget');
  await app.holds('[aria-label="Your guess: Tool results"]', '9000');
  await app.holds('[aria-label="Your limit: The whole call"]', '25000');
  await app.shows('.files tbody th', ['CLAUDE.md', '.claude/skills/rel/SKILL.md']);
  await app.toHandIn();
  await app.click('[data-test=previous]');
  await app.holds('.answer', ['Grßer; viel, 82,1%', '=Results']);
  await leaveLab(app);

  await openLab(app, 'buried');
  const { work } = json(join(saved, 'drafts/b26b13ffb8cabfad.json'));
  await app.holds('.bench fieldset textarea', work.experiment.filler);
  await app.until(async () => (await app.texts('.trial')).length, work.trials.length);
  await app.shows('.task', /Requests go to mock at http:\/\/127.0.0.1:8080\/v1/);

  await app.press([KEY.control, '+']);
  const expected = json(join(saved, 'settings.json'));
  expected.preferences.text_size = 125;
  await app.until(() => json(settings), expected);
});

test('the windows that release 0.1’s editor kept open in the lesson editor', async (t) => {
  const [home, log] = [scratch(), newLog()];
  const block = (text, copied) => ({
    role: 'user',
    category: 'user',
    name: '',
    source: '',
    owner: null,
    text,
    on: true,
    copied,
  });
  const copied = { label: 'Look', tokens: 77, tool_call_id: null, opens_message: false };
  for (const [name, blocks] of [
    ['editor', [block('Written', null)]],
    [`editor ${log.path} 1`, [block('Copied', copied)]],
  ])
    keepDraft(home, name, { written: { title: 'Mine', model: 'gpt-5', unlogged: 0, blocks } });
  const text = '[aria-label="The block’s text"]';

  const app = await openTool(t, log.path, 'Make a lesson', home);
  await app.click('[data-tab=blocks]');
  await app.click('[data-test=earlier-copy]');
  await app.holds(text, 'Copied');
  await app.shows('aside li .number', '≈77');
  await app.click('[data-test=save]:enabled');
  await app.saveAs(join(home, 'copy.json'));
  assert.doesNotMatch(readFileSync(join(home, 'copy.json'), 'utf8'), /Copied/);
  await app.closeSheet();
  await app.click('[data-test=close-editor]');

  await app.click('[data-tab=labs]');
  await app.click('[data-ref=editor]');
  await app.holds(text, 'Written');
  await app.holds(TITLE, 'Mine');
});

test('a lab stays open behind an export, and hands in guesses that have no limit', async (t) => {
  const folder = scratch();
  const app = await openTool(t, newLog().path, 'Lab: Budget', homeWith({}));
  await app.fill('[aria-label="Your guess: Tool results"]', '700');
  await app.toHandIn();
  await app.choose('Tools', 'Export…');
  await app.find('dialog');
  await app.press(KEY.escape);
  await app.shows('dialog', []);
  await app.fill('[data-test=student]', 'seat 7');
  await app.saveAs(join(folder, 'hand-in.json'));
  const [{ evidence }] = json(join(folder, 'hand-in.json')).answers;
  assert.deepEqual([evidence.work.guesses.results, evidence.work.policy.limits], [700, {}]);
});
