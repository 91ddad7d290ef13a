import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, homeWith, KEY, scratch } from './app.mjs';
import { Log } from './log.mjs';

async function openOrchard(t) {
  const home = homeWith({ reduced_motion: true });
  const folder = scratch();
  const log = new Log(join(folder, 'main.jsonl')).prompt('Prune the pear tree');
  log.read('/lab/orchard/CLAUDE.md', 'Rules\nPrune in March.\nBurn nothing.');
  log.read('/lab/orchard/CLAUDE.md', 'Rules\nPrune in August.\nBurn nothing.').answer('In August.');
  new Log(join(folder, 'other.jsonl'), { sessionId: 'other' })
    .prompt('Water the figs')
    .answer('Done.');
  const app = await App.launch(t, { path: folder, home });
  await app.click(`.session[title$="main.jsonl"]`);
  await app.restsAt(3, 3);
  return { app, log, home };
}

test('a typed phrase is looked for in a real session, at each call', async (t) => {
  const { app } = await openOrchard(t);
  await app.press('/');
  await app.find('input:focus');
  await app.press(...'in march', KEY.enter);
  await app.shows('.answer strong', '● Present');
  await app.shows('mark', 'in March');
  await app.shows('.label.lit strong', 'CLAUDE.md');
  await app.press(KEY.home);
  await app.shows('.answer strong', '○ Not sent yet');
  await app.press('/');
  await app.find('input:focus');
  await app.press(...'in june');
  await app.shows('.answer strong', '? This log cannot tell');
});

test('versions, tools and sizes are shown for a real session', async (t) => {
  const { app } = await openOrchard(t);
  await app.choose('Panel', 'Versions of a file');
  await app.shows('.side .line', ['−Prune in March.', '+Prune in August.']);
  await app.choose('Panel', 'Tools');
  await app.shows('.tool', 'Read ? used 2×');
  await app.choose('Panel', 'In other windows');
  await app.shows(
    '.side .size',
    /^1K overflows at call 1,2K overflows at call 1,8K fits, and fills 75.0%/,
  );
});

test('the log panel follows the file, and flags a call without a result', async (t) => {
  const { app, log } = await openOrchard(t);
  await app.choose('Panel', 'The log’s lines');
  await app.shows('[data-reach=reply] strong', '6');
  log.write('{"type": "queue-operation"}\n');
  await app.shows('[data-reach=never] strong', '7');
  log.prompt('Check it');
  log.write(
    log.replyLine([{ type: 'tool_use', id: 'lost', name: 'Bash', input: { command: 'ls' } }]),
  );
  log.prompt('Hello?').answer('Yes.');
  await app.restsAt(5, 5);
  await app.shows('.fault .tag', 'no result');
});

test('a call is compared with another call, and with another session', async (t) => {
  const { app } = await openOrchard(t);
  await app.press('c');
  await app.shows('.head p', ['6,000 call 3 of 3', '4,000 call 1 of 3']);
  await app.choose('The other session', 'Water the figs');
  await app.shows('.head h2', ['Prune the pear tree', 'Water the figs']);
  await app.shows('.absent', ['its log cannot tell', 'its log cannot tell']);
});

test('an opened file is remembered among the recent ones', async (t) => {
  const { app, log, home } = await openOrchard(t);
  const recent = () => JSON.parse(readFileSync(join(home, '.config/ctxview/settings.json'))).recent;
  await app.until(recent, [log.path]);
});

test('the first call is compared with the last, and not with itself', async (t) => {
  const app = await App.open(t, 'lesson:fix-the-bug');
  await app.press(KEY.home, 'c');
  await app.shows('.compare .head:last-child span', /^call (\d+) of \1$/);
});
