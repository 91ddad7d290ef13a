// A student's questions about their own session, each within three actions from the start screen.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, integer, KEY, pageOf, scratch } from './app.mjs';
import { BilledLog, numberedLines } from './log.mjs';

const SIZE = [1024, 768];
const PROFILE = 'nav [data-view=profile]';

/** Ten calls. The ledger is read twice, the cache expires before call 7, and call 9 follows a compaction. */
function survey(folder) {
  const log = new BilledLog(join(folder, 'orchard/main.jsonl'));
  log.prompt('Survey the orchard');
  log.read('/lab/orchard/ledger.txt', numberedLines('the ledger', 900));
  log.read('/lab/orchard/map.txt', numberedLines('the map', 40));
  log.answer('Surveyed.').prompt('Now count the quinces');
  log.read('/lab/orchard/quinces.txt', numberedLines('the quinces', 100));
  log.read('/lab/orchard/ledger.txt', numberedLines('the ledger', 900));
  log.answer('Counted.').wait(3600).prompt('Thanks');
  log.read('/lab/orchard/gate.txt').answer('Welcome.');
  log.compact('The orchard was surveyed.').prompt('Close the gate');
  return log.read('/lab/orchard/latch.txt').answer('Closed.');
}

/** The start screen, with the survey among a longer, cheaper session and a dearer, smaller one. */
async function listed(t) {
  const folder = scratch();
  const log = survey(folder);
  const long = new BilledLog(join(folder, 'orchard/long.jsonl'), { sessionId: 'long' });
  for (let turn = 0; turn < 12; turn++) long.prompt('Water the beds').answer('Done.');
  const dear = new BilledLog(join(folder, 'pond/dear.jsonl'), {
    sessionId: 'dear',
    cwd: '/lab/pond',
  });
  dear.model = 'claude-opus-4-1';
  dear
    .prompt('Drain the pond')
    .read('/lab/pond/depths.txt', numberedLines('the pond', 900))
    .answer('Dry.');
  const app = await App.launch(t, { path: folder, size: SIZE });
  await app.shows('[data-figure=calls]', /^\d+,\d+,\d+$/);
  return { app, log, folder };
}

/** Two actions. */
async function inProfile(t) {
  const found = await listed(t);
  await found.app.click(`.session[title$="main.jsonl"]`);
  await found.app.rests();
  await found.app.click(PROFILE);
  await found.app.rests('[data-test=table] *');
  return found;
}

/** Fails unless the element can be seen without scrolling. */
async function sees(app, selector, expected) {
  await app.until(async () => (await app.texts(selector))[0] ?? '', expected);
  const isInView = (selector) => {
    const element = document.querySelector(selector);
    const { left, top, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(left + 2, top + height / 2));
  };
  assert.ok(await app.run(isInView, selector), `${selector} is out of view`);
}

test('what filled my window, and what did it cost?', async (t) => {
  const { app, log } = await inProfile(t);
  const peak = Math.max(...log.inputs);
  await sees(
    app,
    '[data-test=fullest]',
    new RegExp(`^Fullest in call 8, ${integer(peak)}: results \\d`),
  );
  await sees(app, '[data-test=table] tbody th', /ledger\.txt read again unchanged 1×/);

  const sent = log.inputs.reduce((sum, input) => sum + input);
  await sees(app, '[data-test=headlines]', new RegExp(`^${integer(sent)} tokens sent in 10 calls`));
  const shown = /≈\$([\d.]+) computed/.exec(await app.texts('[data-test=headlines]'))[1];
  assert.equal(shown, log.haikuDollars.toFixed(4));
  await sees(
    app,
    '[data-test=dearest]',
    /^Dearest: call 7, ≈\$.* Cache miss, probably because it expired in a pause of .*60 minutes/,
  );
  await app.click('[data-test=dearest] button');
  await app.restsAt(7, 10);
  await app.rests('[data-filter=cache]');
});

test('where did I ask for that, and what did it add?', async (t) => {
  const { app, log, folder } = await inProfile(t);
  await app.fill('aside input', 'quinces count');
  const { tokens } = ctxview(folder, 'profile', log.path).by_prompt.find(
    ({ prompt }) => prompt === 2,
  );
  await app.shows('aside li', `2 Now count the quinces +≈${integer(tokens)} call 4`);
  await app.click('aside li button');
  await app.restsAt(4, 10);
  await app.shows('[aria-label="The selected block"] strong', /Now count the quinces/);

  await app.click('[data-test=back]');
  await app.holds('aside input', 'quinces count');
  await app.fill('aside input', 'map.txt');
  await app.shows('aside li', /^1 Survey the orchard .* call 1, then in Read .*map\.txt$/);
});

test('what did it forget at the compaction?', async (t) => {
  const { app } = await inProfile(t);
  await app.click('[data-compaction="9"]');
  await sees(app, '[data-part=prompts] button', /Survey the orchard/);
  await sees(app, '[data-part=dropped] button', /ledger\.txt/);
  await app.click('[data-part=dropped] button');
  await app.restsAt(8, 10);
});

test('which of my sessions was the largest, or the dearest?', async (t) => {
  const { app, log } = await listed(t);
  await app.click('[data-sort=peak]');
  await app.shows('.session .title', ['Survey the orchard', 'Drain the pond', 'Water the beds']);
  await sees(app, '[data-figure=peak]', integer(Math.max(...log.inputs)));
  await app.click('[data-sort=cost]');
  await app.shows('.session .title', ['Drain the pond', 'Survey the orchard', 'Water the beds']);
  await app.click('[data-sort=calls]');
  await app.shows('[data-figure=calls]', ['12', '10', '2']);
  await app.click('[data-sort=calls]');
  await app.shows('[data-figure=calls]', ['2', '10', '12']);
});

test('a click on a layer leads to its block, a drag selects calls, and Back undoes each', async (t) => {
  const { app, log } = await inProfile(t);
  await app.drag('[data-test=layers]', 0.25, 0.55);
  await app.shows('[data-test=range]', 'Calls 3 to 6');
  const sent = log.inputs.slice(2, 6).reduce((sum, input) => sum + input);
  await app.shows('[data-test=headlines]', new RegExp(`^${integer(sent)} tokens sent in 4 calls`));
  await app.shows('.sum .number', [integer(sent), '100%']);

  const { x, y, width, height } = await app.find('[data-test=layers]').getRect();
  await app.clickAt({ x: Math.round(x + 0.4 * width), y: Math.round(y + 0.65 * height) });
  await app.restsAt(4, 10);
  await app.shows('[aria-label="The selected block"] strong', /ledger\.txt/);
  await app.press([KEY.alt, KEY.left]);
  await app.shows('[data-test=range]', 'Calls 3 to 6');
  await app.click('[data-test=back]');
  await app.shows('[data-test=range]', []);

  await app.press('g');
  await app.fill('dialog input', '11');
  await app.press(KEY.enter);
  await app.shows('dialog .alert', /10/);
  await app.fill('dialog input', '6');
  await app.press(KEY.enter);
  await app.restsAt(6, 10);
});

test('coming back from a sub-agent returns to the same call, zoom and selection', async (t) => {
  const log = survey(scratch());
  const path = join(log.path, '../main/subagents/agent-a1.jsonl');
  const child = new BilledLog(path, { isSidechain: true, agentId: 'a1' })
    .prompt('Look for pears')
    .answer('None.');
  const app = await App.open(t, log.path, SIZE);
  await app.press('5', KEY.down, 't');
  await app.rests('[data-zoom=tokens]');
  await app.press('o');
  const together = (log.haikuDollars + child.haikuDollars).toFixed(4);
  await app.shows('[data-test=headlines] p:last-child', `≈$${together} with its sub-agents`);
  await app.click('[data-test=headlines] button');
  await app.rests('[data-test=open-agent]');
  await app.click('[data-test=open-agent]');
  await app.shows('h1', 'Look for pears');
  await app.rests('[data-test=headlines]');
  await app.click('[data-test=back]');
  await app.rests('[data-table=agents][aria-current=true]');
  await app.click('[data-test=back]');
  await app.click('[data-test=back]');
  await app.restsAt(6, 10);
  assert.equal(await app.zoom(), 'tokens');
  await app.press('a');
  await app.shows('[aria-label="The selected block"] strong', /Survey the orchard/);
});

test('a sub-agent’s task is not shown as the user’s words', async (t) => {
  const path = join(scratch(), 'main/subagents/agent-a1.jsonl');
  new BilledLog(path, { isSidechain: true, agentId: 'a1' })
    .prompt('Look for pears')
    .answer('None.');
  const app = await App.open(t, path, SIZE);
  await app.shows('[data-test=facts]', /^sub-agent · /);
  await app.shows('.label.typed strong', 'From its parent');
});

test('the profile follows a live session, is copied, and is presented without words', async (t) => {
  const log = survey(scratch());
  const app = await App.open(t, log.path, SIZE);
  await app.press('o');
  await app.rests('[data-test=table] table');
  log.prompt('One more').answer('Done.');
  await app.shows('[data-test=headlines]', /sent in 11 calls/);
  await app.shows('aside h2', '5 prompts');

  await app.click('[aria-label="Copy the figure"]');
  await app.shows('[aria-label="Copy the figure"]', 'Copied');
  await app.click('[aria-label="Copy the table"]');
  await app.shows('[aria-label="Copy the table"]', 'Copied');
  await app.click('aside input');
  await app.press([KEY.control, 'v']);
  const pasted = () => app.run(() => document.querySelector('aside input').value);
  await app.until(pasted, /^File\tReads\tTokens\tIn calls\tSent in all\tShare.*ledger\.txt/);

  await app.present(SIZE);
  for (let table = 0; table < 8; table++) {
    await app.rests('[data-test=table] *');
    assert.doesNotMatch(await app.run(() => document.body.innerHTML), /quinces|ledger|orchard/i);
    await app.press('v');
  }
});

test('a log without usage shows no cost, and no zeros', async (t) => {
  const app = await App.open(t, 'lesson:fix-the-bug', SIZE);
  await app.press('o');
  await app.shows('[data-test=notes]', /records no usage/);
  await app.shows('[data-test=headlines] span', /^tokens sent in \d+ calls$/);
  await app.shows('[data-test=costs]', []);
});

test('an exported page has the profile, and the browser’s Back returns to it', async (t) => {
  const page = await App.inBrowser(t, pageOf(survey(scratch()).path, '--text', 'masked'));
  await page.rests();
  await page.click(PROFILE);
  await page.fill('aside input', 'quinces');
  await page.shows('aside li', /^2 Now count the quinces/);
  await page.click('aside li button');
  await page.restsAt(4, 10);
  await page.driver.navigate().back();
  await page.shows('[data-test=dearest]', /call 7/);
});
