// How soon there is something to see: at launch, in a large log and in a large folder.
import { closeSync, mkdirSync, openSync, readSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { scratch } from '../window/app.mjs';
import { driven, teachToWait, undriven } from './driving.mjs';
import { FOLDER_SESSIONS } from './logs.mjs';
import { result } from './results.mjs';

/** The first lesson's card on the start screen. */
const CARD = { x: 60, colour: 0x14171f, leastHeight: 60 };

/** Reads Xvfb's own screen, an XWD file, so that the clock runs until the pixels are there. */
function showsCard() {
  const screen = openSync(join(process.env.SCREEN_FOLDER, 'Xvfb_screen0'));
  const bytes = Buffer.alloc(4);
  const at = (offset) => readSync(screen, bytes, 0, 4, offset) && bytes;
  const [header, height, lineBytes, colours] = [0, 20, 48, 76].map((i) => at(i).readUInt32BE());
  const colourOn = (_, y) =>
    at(header + 12 * colours + y * lineBytes + 4 * CARD.x).readUIntLE(0, 3);
  const column = Array.from({ length: height / 2 }, colourOn);
  closeSync(screen);
  return column.filter((colour) => colour === CARD.colour).length >= CARD.leastHeight;
}

async function waitFor(condition) {
  const start = Date.now();
  while (!condition()) {
    if (Date.now() - start > 20_000) throw new Error('the screen did not change in 20 s');
    await sleep(10);
  }
  return Date.now() - start;
}

export async function launch(build) {
  await waitFor(() => !showsCard());
  const picture = await undriven(build, [], () => waitFor(showsCard));
  return [result('from the start of the process to the first picture', picture, 'ms', 1000)];
}

async function clickAndStep() {
  const slider = () => document.querySelector('[role=slider]');
  const facts = () => document.querySelector('[data-test=facts]').textContent;
  const start = Date.now();
  document.querySelector('.session').click();
  const shown = await window.painted(slider);
  const call = slider().ariaValueNow;
  document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowLeft', bubbles: true }));
  const stepped = await window.painted(() => slider().ariaValueNow !== call);
  const counted = await window.painted(() => !facts().startsWith('counting'));
  return { shown: shown - start, stepped: stepped - start, counted: counted - start };
}

export function open(build, log) {
  return driven(build, { path: log.folder }, async (app) => {
    await app.find('.session');
    await teachToWait(app);
    const { shown, stepped, counted } = await app.run(clickAndStep);
    return [
      result('from the click to the first picture', shown, 'ms'),
      result('to the first frame of a step', stepped, 'ms', 1000),
      result('to every token counted', counted, 'ms'),
    ];
  });
}

async function findSessions(sessions) {
  const field = () => document.querySelector('input[type=search]');
  const isReading = () => document.querySelector('main').textContent.includes(' to go)');
  const start = Date.now();
  document.querySelector('.find').click();
  const first = await window.painted(() => document.querySelector('.session'));
  const whole = await window.painted(() => field().placeholder.includes(sessions) && !isReading());
  return { first: first - start, whole: whole - start };
}

export function list(build, { folder }) {
  const home = scratch();
  mkdirSync(join(home, '.claude'));
  symlinkSync(folder, join(home, '.claude/projects'));
  return driven(build, { home }, async (app) => {
    await teachToWait(app);
    const { first, whole } = await app.run(findSessions, FOLDER_SESSIONS.toLocaleString('en'));
    return [
      result('from the click to the first rows', first, 'ms', 300),
      result('to the whole list', whole, 'ms', 2000),
    ];
  });
}
