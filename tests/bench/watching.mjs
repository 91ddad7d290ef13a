// Following a log: how soon a line shows, and what waiting and growing cost.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

import { driven, teachToWait, undriven } from './driving.mjs';
import { median, print } from './figures.mjs';
import { MB, ofSize } from './logs.mjs';
import { usageOf } from './processes.mjs';

const TIMED_LINES = 20;
/** WebKit hands freed memory back to the system over about this long. */
const SETTLING_SECONDS = 30;
/** Long enough to hold two of the session list's slow polls. */
const IDLE_SECONDS = 60;
const APPENDS = 10_000;
const APPENDS_BEFORE_WARM = 2000;
const APPEND_PAUSE = 5;

/** A prompt or a reply in turn. Without a parent, each goes on from the line before. */
function lineNumbered(number) {
  const [type, content] = [number % 2 ? 'assistant' : 'user', `Line ${number}.`];
  const usage = { input_tokens: 100_000 + number };
  const reply = number % 2 ? { id: `appended-${number}`, model: 'claude-opus-4-6', usage } : {};
  const message = { role: type, content, ...reply };
  return `${JSON.stringify({ type, uuid: `appended-${number}`, message })}\n`;
}

/** A prompt shows as a row that is not yet sent, and a reply as a new call. */
function expectChange() {
  const state = () => [
    document.querySelector('[role=slider]').ariaValueMax,
    document.querySelectorAll('.unsent').length,
  ];
  const before = state().join();
  window.changed = window.painted(() => state().join() !== before);
}

export function append(log) {
  return driven(log, async (app) => {
    await teachToWait(app);
    const delays = [];
    for (let number = 0; number < TIMED_LINES; number++) {
      await app.rests();
      await app.run(expectChange);
      const start = Date.now();
      appendFileSync(log.path, lineNumbered(number));
      delays.push((await app.run(() => window.changed)) - start);
    }
    print('from the write to the screen: median', median(delays), 'ms', 100);
    print('longest', Math.max(...delays), 'ms');
  });
}

export async function idle(places) {
  for (const [what, path] of Object.entries(places)) {
    await undriven([path], async (group) => {
      await sleep(1000 * SETTLING_SECONDS);
      const before = usageOf(group).cpu;
      await sleep(1000 * IDLE_SECONDS);
      const { cpu, memory } = usageOf(group);
      print(`${what}: share of a core`, (100 * (cpu - before)) / IDLE_SECONDS, '%', 1);
      print(`${what}: memory`, memory, 'MB');
    });
  }
}

export function memory() {
  const { path, generator } = ofSize(MB);
  return undriven([path], async (group) => {
    let appended = 0;
    const memoryAfter = async (appends) => {
      for (; appended < appends; appended++) {
        (appended % 2 ? generator.answer(1) : generator.prompt(1)).flush();
        await sleep(APPEND_PAUSE);
      }
      await sleep(1000 * SETTLING_SECONDS);
      return { memory: usageOf(group).memory, bytes: generator.bytes };
    };
    const [warm, last] = [await memoryAfter(APPENDS_BEFORE_WARM), await memoryAfter(APPENDS)];
    print(`memory after ${APPENDS_BEFORE_WARM} appends`, warm.memory, 'MB');
    print(`memory after ${APPENDS} appends`, last.memory, 'MB');
    print('growth of the log in between', (last.bytes - warm.bytes) / MB, 'MB');
    print('growth of the memory', 100 * (last.memory / warm.memory - 1), '%', 10);
    const { memory } = await memoryAfter(2 * APPENDS);
    print(`memory after ${2 * APPENDS} appends`, memory, 'MB');
  });
}
