// The worker. It does one job at a time, in the order in which they arrive.
import type { Failure } from '../../../generated/types';
import { failureOf, type Port, type ToWorker, type WebQueries } from '../messages';
import { keepLooking, noteChange, workOn } from './idle-work';
import { withOwnFiles } from './own-files';
import { ask, documentBytes, start } from './program';
import { canReadFiles, holding, lend } from './reading';
import { add, filesOf, lookAgain, remove, wantedFiles } from './tree';
import { FIRST, NOTES, send, sendEvent, windows } from './windows';

/** A picture takes several requests in a row, and idle work waits until they have ended. */
const QUIET_MILLISECONDS = 40;
const CANCELLED = '{"value":null}';

let queue = Promise.resolve();
let waitingJobs = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;
/** For each window, the id of its newest simulation. */
const newestSimulation: number[] = [];

function addWindow(slot: number, port: Port): void {
  [windows[slot], newestSimulation[slot]] = [port, 0];
  port.onmessage = ({ data: job }: MessageEvent<ToWorker>) => {
    if (job.type === 'ask' && job.kind === 'simulate') newestSimulation[slot] = job.id;
    waitingJobs++;
    queue = queue.then(() => answer(slot, job));
  };
}

async function answer(slot: number, job: ToWorker): Promise<void> {
  try {
    send(slot, { type: 'answer', id: job.id, value: await run(slot, job) });
  } catch (cause) {
    const failure = cause instanceof Error ? failureOf(cause.message) : (cause as Failure);
    send(slot, { type: 'failure', id: job.id, failure });
  }
  waitingJobs--;
  workLater(QUIET_MILLISECONDS);
}

async function run(slot: number, job: ToWorker): Promise<unknown> {
  switch (job.type) {
    case 'start':
      await start(job.program);
      return keepLooking(takeChange);
    case 'add_window':
      return addWindow(NOTES, job.port);
    case 'unreadable':
      return (await canReadFiles()) ? [] : job.choices.flatMap(wantedFiles).map(([path]) => path);
    case 'add':
      await add(job.choices);
      job.contents?.forEach((content, path) => lend(path, content));
      return takeChange();
    case 'remove':
      return remove(job.name);
    case 'document':
      return withOwnFiles(() => documentBytes(slot, job.json));
    case 'ask':
      if (await isSuperseded(slot, job.kind, job.id)) return CANCELLED;
      // Another tab may have masked a phrase since.
      if (job.kind === 'set_privacy') await withOwnFiles(() => undefined);
      return ask('ask', slot, job.kind, job.json);
    case 'ask_program': {
      const asked = (): Promise<string> =>
        withOwnFiles(() => ask(job.type, slot, job.kind, job.json));
      return job.kind === 'open_session' ? open(slot, job.json, asked) : asked();
    }
  }
}

/** A simulation cannot be stopped once it runs, but one that a newer one outdates is never begun. */
async function isSuperseded(slot: number, kind: string, id: number): Promise<boolean> {
  if (kind !== 'simulate' && kind !== 'sweep') return false;
  // This lets in the messages that arrived during the last job.
  await new Promise((done) => setTimeout(done));
  return id < (newestSimulation[slot] ?? 0);
}

async function open(slot: number, query: string, asked: () => Promise<string>): Promise<string> {
  const paths = filesOf((JSON.parse(query) as WebQueries['open_session']).reference);
  if ((await Promise.all(paths.map(lookAgain))).includes(true)) noteChange();
  return holding(paths, (share) => send(slot, { type: 'progress', share }), asked);
}

function takeChange(): void {
  noteChange();
  workLater(0);
}

function workLater(milliseconds: number): void {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => {
    try {
      if (waitingJobs === 0 && workOn()) workLater(0);
    } catch (cause) {
      sendEvent(JSON.stringify({ type: 'notice', message: (cause as Failure).message }));
    }
  }, milliseconds);
}

addWindow(FIRST, globalThis as unknown as Port);
