// What the screen says where a log cannot tell.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, KEY, scratch } from './app.mjs';
import { Log } from './log.mjs';

test('the hatched part says what it holds and how to see it', async (t) => {
  const log = new Log(join(scratch(), 'main.jsonl')).prompt('Count the trees').answer('Twelve.');
  const app = await App.launch(t, { path: log.path });
  await app.rests();
  await app.click('[data-label=unlogged]');
  await app.shows('[data-test=unlogged] strong', /^the system prompt, tool definitions/);
  await app.shows('[data-test=unlogged] [data-test=recording-command]', /record -- claude/);
  await app.press(KEY.escape);
  await app.choose('Panel', 'Versions of a file');
  await app.shows('[data-panel=versions] p.quiet', /^This log cannot tell/);
  await app.press('c');
  await app.shows('.compare .quiet:last-child', /These logs cannot tell/);
});

test('a file with two conversations offers the other', async (t) => {
  const path = join(scratch(), 'capture.jsonl');
  const request = (topic) => ({
    model: 'gpt-5',
    tools: [{ type: 'function', function: { name: 'count', parameters: {} } }],
    messages: [
      { role: 'system', content: `You know all about ${topic}.` },
      { role: 'user', content: `Count the ${topic}` },
    ],
  });
  writeFileSync(path, ['trees', 'ducks'].map((it) => `${JSON.stringify(request(it))}\n`).join(''));
  const app = await App.launch(t, { path });
  await app.shows('h1', 'Count the trees');
  await app.choose('Conversation', '2 of 2 in this file: Count the ducks');
  await app.shows('h1', 'Count the ducks');
});

test('the budget lab asks only for the logged part of a category', async (t) => {
  const log = new Log(join(scratch(), 'main.jsonl'));
  log.prompt('<system-reminder>\nMind the frost\n</system-reminder>\nCount the trees');
  const app = await App.open(t, log.answer('Twelve.').path);
  await app.choose('Tools', 'Lab: Budget');
  await app.shows('[data-test=partly-logged]', /guess that part: Harness notes\.$/);
  await app.click('[data-test=fill]');
  await app.shows('[data-test=partly-logged]', []);
});
