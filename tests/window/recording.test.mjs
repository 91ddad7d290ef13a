import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, scratch } from './app.mjs';
import { Log } from './log.mjs';

/** Stands in for Claude Code: it asks once for each line that it is given. */
const AGENT = `#!${process.execPath}
(async () => {
  const messages = [];
  for await (const content of require('node:readline').createInterface(process.stdin)) {
    if (content.startsWith('Anew')) messages.length = 0;
    messages.push({ role: 'user', content });
    const body = JSON.stringify({ model: 'claude-sonnet-4-6', system: 'Keep records.', messages });
    const reply = await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', body });
    messages.push({ role: 'assistant', content: (await reply.json()).content });
  }
})();`;

async function startModel(t) {
  const content = [{ type: 'text', text: 'Twelve.' }];
  const server = createServer((_, response) => response.end(JSON.stringify({ content })));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test('the hatched part leads to a command, whose recording opens by itself and is followed', async (t) => {
  const [folder, home] = [scratch(), scratch()];
  const path = join(folder, 'main.jsonl');
  new Log(path).prompt('Count the trees').answer('Twelve.');
  const app = await App.launch(t, { path, home });
  await app.restsAt(1, 1);
  await app.zoomTo('blocks');
  await app.click('.sent .label');
  await app.shows('[data-test=recording-command]', /\/ctxview record -- claude$/);
  const command = await app.run(
    () => document.querySelector('[data-test=recording-command]').textContent,
  );

  writeFileSync(join(folder, 'claude'), AGENT, { mode: 0o755 });
  const env = { HOME: home, PATH: folder, ANTHROPIC_BASE_URL: await startModel(t) };
  const agent = spawn('/bin/sh', ['-c', command], { cwd: folder, env });
  t.after(() => agent.stdin.end());
  agent.stdin.write('Count the pears\n');
  await app.shows('h1', 'Count the pears');
  await app.shows('.sent .label', ['System prompt', '“Count the pears”']);

  agent.stdin.write('And the plums?\n');
  await app.restsAt(2, 2);
  agent.stdin.end('Anew: count the figs\n');
  assert.deepEqual(await once(agent, 'exit'), [0, null]);
  await app.shows('h1', 'Anew: count the figs');
});
