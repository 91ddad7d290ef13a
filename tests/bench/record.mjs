// What `ctxview record` adds to the wait for a reply's first byte, with a model on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { median, percentile, result } from './results.mjs';

const CALLS = 200;
const TURN_BYTES = 4000;
/** No model answers sooner, and the recorder writes meanwhile. */
const PAUSE_MILLISECONDS = 20;

async function startModel() {
  const event = { choices: [{ delta: { content: 'Plum.' } }] };
  const server = createServer((asked, reply) =>
    asked.resume().on('end', () => reply.end(`data: ${JSON.stringify(event)}\n\n`)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

async function firstByte(url, body, agent) {
  const started = performance.now();
  const asking = request(`${url}/chat/completions`, { method: 'POST', agent });
  const [reply] = await once(asking.end(body), 'response');
  const ended = once(reply, 'end');
  await once(reply, 'data');
  const waited = performance.now() - started;
  await ended;
  return waited;
}

export async function record(build) {
  const [model, home] = [await startModel(), mkdtempSync(join(tmpdir(), 'ctxview-bench-'))];
  const [direct, file] = [`http://127.0.0.1:${model.address().port}/v1`, join(home, 'a.jsonl')];
  const script = 'echo "$OPENAI_BASE_URL"; read -r line';
  const env = { HOME: home, OPENAI_BASE_URL: direct };
  const words = ['record', '-o', file, '--', '/bin/sh', '-c', script];
  const recorder = spawn(build.commandLine, words, { env, cwd: home });
  const proxied = String(await once(recorder.stdout, 'data')).trim();

  const [agent, messages, added] = [new Agent({ keepAlive: true }), [], []];
  for (let call = 0; call < CALLS; call++) {
    messages.push({ role: 'user', content: `${call} ${'pear '.repeat(TURN_BYTES / 5)}` });
    const body = Buffer.from(JSON.stringify({ model: 'gpt-5', stream: true, messages }));
    const without = await firstByte(direct, body, agent);
    added.push((await firstByte(proxied, body, agent)) - without);
    messages.push({ role: 'assistant', content: 'Plum.' });
    await sleep(PAUSE_MILLISECONDS);
  }
  recorder.stdin.end();
  await once(recorder, 'exit');
  const growth = statSync(file).size / JSON.stringify(messages).length;
  agent.destroy();
  model.close();
  rmSync(home, { recursive: true });
  return [
    result('added to the first byte, median', median(added), 'ms', 5),
    result('the same, 95th percentile', percentile(added, 0.95), 'ms', 5),
    result('size over that of the conversation', growth, '×', 1.5),
  ];
}
