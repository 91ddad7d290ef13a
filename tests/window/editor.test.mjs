// The lesson editor.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, KEY, pageOf, scratch } from './app.mjs';
import { Log } from './log.mjs';

const TEXT = '[aria-label="The block’s text"]';
const CAPTION = '[data-test=caption]';
const SIZES = 'aside li .number';
const STEPS = '.step .clipped';
const UNDO = [KEY.control, 'z'];
/** A text of this many o200k tokens. */
const words = (tokens) => ' word'.repeat(tokens);
const json = (file) => JSON.parse(readFileSync(file, 'utf8'));

async function edit(t, log) {
  const app = await App.open(t, log.path);
  await app.choose('Tools', 'Make a lesson');
  await app.find('.lesson-editor[aria-busy=false]');
  return app;
}

async function save(app, file) {
  await app.click('[data-test=save]:enabled');
  await app.saveAs(file);
  await app.closeSheet();
  return json(file);
}

test('a session is written, reordered, undone and saved, and survives a crash', async (t) => {
  const home = scratch();
  const open = async () => {
    const app = await App.launch(t, { home });
    await app.click('[data-tab=labs]');
    await app.click('[data-ref=editor]');
    return app;
  };
  let app = await open();
  await app.fill(TEXT, words(100));
  await app.shows(SIZES, ['≈100', '≈0']);
  await app.click('aside li:nth-child(2) button');
  await app.holds(TEXT, '');
  await app.fill(TEXT, words(10));
  await app.choose('Add a block', 'Retrieved passage');
  await app.shows(SIZES, ['≈100', '≈10', '≈0']);
  await app.fill(TEXT, words(50));
  await app.choose('Owner', 'A third party');
  await app.shows('aside .picker', /A third party/);
  await app.fill('[data-test=source]', 'the catalogue');
  await app.click('[data-test=up]');
  await app.shows(SIZES, ['≈100', '≈50', '≈10']);
  await app.press(UNDO);
  await app.shows(SIZES, ['≈100', '≈10', '≈50']);
  await app.click('[data-test=redo]');
  await app.shows(SIZES, ['≈100', '≈50', '≈10']);
  await app.click('aside li:nth-child(3) button');
  await app.choose('Add a block', 'Memory');
  await app.click('[aria-label="Block 4 is on"]');
  await app.crashOnceKept(home, '"on":false');

  app = await open();
  await app.shows(SIZES, ['≈100', '≈50', '≈10', 'off']);
  const { blocks } = await save(app, join(home, 'written.json'));
  assert.equal(blocks.length, 3);
  assert.deepEqual([blocks[2].source, blocks[2].owner], ['the catalogue', 'third_party']);
  const shown = ctxview(home, 'show', 'written.json').blocks;
  assert.deepEqual(
    shown.map(({ tokens }) => tokens),
    [100, 50, 10],
  );
});

test('steps have thumbnails and figures, and are dragged, duplicated, undone and previewed', async (t) => {
  const log = new Log(join(scratch(), 'main.jsonl')).prompt('Prune the quince');
  const app = await edit(t, log.read('a.txt', words(100)).answer('Done.'));
  await app.click('[data-test=add-step]:enabled');
  await app.fill(CAPTION, 'Second: ');
  await app.choose('Insert a computed figure', 'Sent again: 4,000');
  await app.holds(CAPTION, 'Second: {sent_again}');
  await app.press(KEY.escape, KEY.left);
  await app.restsAt(1, 2);
  await app.click('[data-test=add-step]');
  await app.fill(CAPTION, 'First');
  await app.shows(STEPS, ['1. Second: 4,000', '2. First']);
  await app.until(async () => (await app.texts('.step[data-drawn=true]')).length, 2);
  const pictures = await app.run(() =>
    [...document.querySelectorAll('.step canvas')].map((it) => it.toDataURL()),
  );
  assert.notEqual(pictures[0], pictures[1]);

  const [to, from] = [
    await app.pointIn('li:first-child .step', 0.5),
    await app.pointIn('li:last-child .step', 0.5),
  ];
  await app.driver.actions().move(from).press().move(to).release().perform();
  await app.shows(STEPS, ['1. First', '2. Second: 4,000']);
  await app.click('[data-test=duplicate]');
  await app.shows(STEPS, ['1. First', '2. First', '3. Second: 4,000']);
  await app.press(UNDO, UNDO);
  await app.shows(STEPS, ['1. Second: 4,000', '2. First']);

  await app.press(KEY.f5);
  await app.shows('.presenting .caption strong', 'Second: 4,000');
  await app.zoomTo('blocks');
  assert.doesNotMatch(await app.run(() => document.body.innerHTML), /quince/);
  await app.press(KEY.pageDown, KEY.escape);
  await app.click('[data-test=end-preview]');
  await app.holds(CAPTION, 'First');
});

test('of a real session’s blocks, one that is off is gone, and only an added one keeps its words', async (t) => {
  const folder = scratch();
  const log = new Log(join(folder, 'main.jsonl')).prompt('Prune the quince');
  const app = await edit(t, log.read('a.txt', `pips${words(100)}`).answer('Done.'));
  await app.click('[data-tab=blocks]');
  await app.click('aside li:nth-child(3) button');
  await app.fill(TEXT, `pips${words(20)}`);
  await app.choose('Add a block', 'Instruction file');
  await app.holds(TEXT, '');
  await app.press(...'Cut in winter.');
  await app.click('[aria-label="Block 1 is on"]');
  await app.shows('aside li:first-child .number', 'off');

  const saved = await save(app, join(folder, 'lesson.json'));
  assert.doesNotMatch(JSON.stringify(saved), /quince|pips/);
  assert.deepEqual(
    saved.calls.map((call) => call.reported_tokens),
    [undefined, undefined],
  );
  const { blocks } = ctxview(folder, 'show', 'lesson.json', '--call', '2');
  assert.deepEqual(
    blocks.map(({ category, text }) => [category, text]),
    [
      ['tool_calls', ''],
      ['tool_results', ''],
      ['instructions', 'Cut in winter.'],
    ],
  );
  await app.shows('aside li:nth-child(3) .number', `≈${blocks[1].tokens}`);
});

test('a lesson and a page keep a session’s sub-agents', async (t) => {
  const folder = scratch();
  const log = new Log(join(folder, 'main.jsonl')).prompt('Delegate').answer('Done.');
  new Log(join(folder, 'main/subagents/agent-a.jsonl'), { isSidechain: true, agentId: 'a' })
    .prompt('Search')
    .read('b.txt')
    .answer('Found.');
  const app = await edit(t, log);
  await app.choose('Session', 'Search');
  await app.shows('[data-test=counter]', /of 2/);
  await app.click('[data-test=add-step]:enabled');
  const saved = await save(app, join(folder, 'lesson.json'));
  assert.deepEqual(
    [saved.sessions[0].sub_agent, saved.steps[0].session],
    [true, saved.sessions[0].id],
  );

  const page = await App.inBrowser(t, pageOf(log.path));
  await page.choose('Session', 'session2');
  await page.shows('[data-test=counter]', /of 2/);
});
