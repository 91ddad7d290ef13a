import assert from 'node:assert/strict';
import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { App, KEY, scratch } from './app.mjs';
import { Log } from './log.mjs';

const LABELS = '.sent .label';

function twoCalls(folder) {
  return new Log(join(folder, 'orchard/main.jsonl'))
    .prompt('Count the trees')
    .read('trees.py')
    .answer('Twelve.');
}

test('a folder lists its sessions, finds new ones by itself, and is remembered', async (t) => {
  const [folder, home] = [scratch(), scratch()];
  twoCalls(folder);
  const subAgent = { isSidechain: true, agentId: 'a1', timestamp: '2026-03-01T09:05:00Z' };
  new Log(join(folder, 'orchard/main/subagents/agent-a1.jsonl'), subAgent).prompt('Look for pears');
  const app = await App.launch(t, { path: folder, home });
  await app.shows('.session .title', ['Count the trees', 'Look for pears']);
  await app.shows('.sub-agent .title', 'Look for pears');

  const newer = { sessionId: 'other', cwd: '/lab/pond', timestamp: '2026-03-02T09:00:00Z' };
  new Log(join(folder, 'pond/other.jsonl'), newer).prompt('Feed the ducks');
  await app.shows('.list h2', ['pond /lab/pond', 'orchard /lab/orchard']);
  await app.press(...'pears');
  await app.shows('.session .title', ['Count the trees', 'Look for pears']);

  app.quit();
  const again = await App.launch(t, { home });
  await again.shows('.session .title', ['Feed the ducks', 'Count the trees', 'Look for pears']);
});

test('the list tells side requests from sub-agents', async (t) => {
  const folder = scratch();
  copyFileSync(new URL('../fixtures/samples/pi.jsonl', import.meta.url), join(folder, 'pi.jsonl'));
  const app = await App.launch(t, { path: folder });
  await app.shows('.session[title$="#agent-1"] .source', 'sub-agent');
  await app.shows('.session[title$="#side"] .source', 'side requests');
});

test('the usual places are searched only when asked', async (t) => {
  const home = scratch();
  twoCalls(join(home, '.claude/projects'));
  const app = await App.launch(t, { home });
  await app.click('[data-tab=sessions]');
  await app.shows('.drop strong', 'Drop a session file or a folder here');
  await app.click('.find');
  await app.shows('.session .title', 'Count the trees');
});

test('an appended call arrives; stepping back pauses following, and L returns', async (t) => {
  const folder = scratch();
  const log = twoCalls(folder);
  const app = await App.launch(t, { path: folder });
  await app.click('.session');
  await app.restsAt(2, 2);
  await app.zoomTo('blocks');
  await app.shows(LABELS, ['Not in this log', '“Count the trees”', 'Read trees.py', 'trees.py']);

  log.prompt('And the pears?');
  await app.shows('.unsent .label', '“And the pears?”');
  await app.zoomTo('whole');
  await app.shows('.label.unsent .tag', 'not yet sent');
  await app.zoomTo('text');
  await app.shows('.passage.unsent .letters', 'And the pears?');
  await app.zoomTo('blocks');
  const reply = log.replyLine([{ type: 'text', text: 'Five.' }]);
  log.write(reply.slice(0, 40));
  await sleep(300);
  assert.deepEqual(await app.texts('[data-test=counter], .problems'), ['Call 2 of 2']);
  log.write(reply.slice(40));
  await app.shows('[data-moving=true] [data-test=counter]', 'Call 3 of 3');
  await app.restsAt(3, 3);
  await app.shows('.fresh .label', ['“Twelve.”', '“And the pears?”']);
  await app.shows('[data-test=total]', '6,000');

  await app.press(KEY.left);
  log.prompt('Thanks').answer('Gladly.');
  await app.restsAt(2, 4);
  await app.shows('[data-test=live]', 'Go live L');
  await app.press('l');
  await app.restsAt(4, 4);
  await app.shows('[data-test=live]', 'Live');
});

test('after a burst of writes the screen shows the last call', async (t) => {
  const log = twoCalls(scratch());
  const app = await App.launch(t, { path: log.path });
  await app.restsAt(2, 2);
  for (let call = 3; call <= 500; call++) {
    log.prompt(`Question ${call}`).answer(`Answer ${call}`);
    await sleep(2);
  }
  await app.restsAt(500, 500);
  await app.zoomTo('blocks');
  await app.shows('.fresh .label', ['“Answer 499”', '“Question 500”']);
  await app.shows('[data-test=live]', 'Live');
});

test('a damaged line, and a replaced, emptied or deleted file, are all handled', async (t) => {
  const folder = scratch();
  const log = twoCalls(folder);
  const app = await App.launch(t, { path: log.path });
  await app.restsAt(2, 2);
  await app.zoomTo('text');
  await app.press(KEY.up, 'e');
  await app.find('[data-lane]');

  log.write('{"type": "us\n').prompt('More').answer('Yes.');
  await app.restsAt(3, 3);
  await app.click('.problems');
  await app.shows('dialog dt', 'line 5');
  await app.click('dialog .button');

  const other = new Log(join(folder, 'new.tmp')).prompt('Start again').answer('Done.');
  renameSync(other.path, log.path);
  await app.restsAt(1, 1);
  await app.zoomTo('text');
  await app.shows('.letters', ['Start again', 'Done.']);
  await app.zoomTo('blocks');
  await app.shows(LABELS, ['Not in this log', '“Start again”']);

  writeFileSync(log.path, '');
  await app.shows('[role=alert]', /empty/);
  rmSync(log.path);
  await app.shows('[role=alert]', /deleted/);
  await app.restsAt(1, 1);
});

test('text from a log stays text, and an unknown file says what was expected', async (t) => {
  const folder = scratch();
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  const log = new Log(join(folder, 'a.jsonl')).prompt(markup).answer('No.');
  const app = await App.launch(t, { path: log.path });
  await app.restsAt(1, 1);
  await app.press(KEY.up);
  const assertNoMarkup = async () =>
    assert.deepEqual(await app.texts('.screen img, .screen b:not(.facts > *)'), []);
  for (const zoom of ['whole', 'blocks', 'tokens', 'text']) {
    await app.zoomTo(zoom);
    await assertNoMarkup();
  }
  await app.shows('.passage.selected .letters', markup);
  await app.press('e');
  await app.shows('aside pre', markup);
  await assertNoMarkup();
  app.quit();

  writeFileSync(join(folder, 'notes.json'), '{"shopping": []}');
  const second = await App.launch(t, { path: join(folder, 'notes.json') });
  await second.shows('[role=alert] p', /notes\.json is in no format .* Claude Code/);
});
