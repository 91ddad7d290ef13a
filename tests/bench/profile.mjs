// The profile of a long session: the command beside `report`, and the view under the pointer.
import { driven } from './driving.mjs';
import { frameResults } from './frames.mjs';
import { cost } from './processes.mjs';
import { quickestOfTurns } from './report.mjs';
import { result } from './results.mjs';

export function profileCommand(build, log) {
  const run =
    (...words) =>
    () =>
      cost([build.commandLine, ...words, log.path], log.home);
  const [report, text, json] = quickestOfTurns(
    run('report'),
    run('profile'),
    run('profile', '--json'),
  );
  return [
    result('wall time over that of report', text.wall / report.wall, '×', 1.5),
    result('the same, with --json', json.wall / report.wall, '×', 1.5),
    result('CPU time over that of report', text.cpu / report.cpu, '×', 1.5),
    result('peak memory', text.memory, 'MB'),
  ];
}

async function timeToOpen() {
  const started = performance.now();
  document.querySelector('nav [data-view=profile]').click();
  while (!document.querySelector('[data-test=table] table'))
    await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - started;
}

/** Moves the pointer across the layers once a frame. */
async function framesOverLayers(wanted) {
  const layers = document.querySelector('[data-test=layers]');
  const { left, top, width, height } = layers.getBoundingClientRect();
  const intervals = [];
  for (let before = performance.now(); intervals.length < wanted; before = performance.now()) {
    const clientX = left + (width * intervals.length) / wanted;
    layers.dispatchEvent(
      new PointerEvent('pointermove', { clientX, clientY: top + 0.9 * height, bubbles: true }),
    );
    await new Promise(requestAnimationFrame);
    intervals.push(performance.now() - before);
  }
  return intervals;
}

/** Points at another row in each frame, which paints all layers again. */
async function framesOverRows(wanted) {
  const rows = document.querySelectorAll('[data-kind=group]');
  const intervals = [];
  for (let before = performance.now(); intervals.length < wanted; before = performance.now()) {
    rows[intervals.length % rows.length].dispatchEvent(new PointerEvent('pointerenter'));
    await new Promise(requestAnimationFrame);
    intervals.push(performance.now() - before);
  }
  return intervals;
}

export function profileView(build, log, sizes) {
  return driven(build, log, async (app) => {
    await app.rests();
    const opening = await app.run(timeToOpen);
    await app.rests();
    return [
      result('from the click to the profile', opening, 'ms', 1000),
      ...frameResults('over the layers', await app.run(framesOverLayers, sizes.frames), 20),
      ...frameResults('over the table', await app.run(framesOverRows, sizes.frames), 33),
    ];
  });
}
