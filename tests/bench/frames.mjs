// The time from one frame to the next, near the end of a session.
import { KEY } from '../window/app.mjs';
import { driven } from './driving.mjs';
import { median, percentile, result } from './results.mjs';

const TIMELINE = '[role=slider]';
/** Enough to go all the way in and out. */
const LEAST_ZOOM_FRAMES = 150;

/** The pauses between two steps cost nothing, and are left out. */
async function framesWhileMoving(wanted) {
  const intervals = [];
  const isMoving = () => document.querySelector('[data-moving=true]');
  for (let before = performance.now(); intervals.length < wanted; before = performance.now()) {
    await new Promise(requestAnimationFrame);
    if (isMoving()) intervals.push(performance.now() - before);
  }
  return intervals;
}

/** Moves the held pointer once a frame, to and fro over the timeline's last tenth. */
async function framesWhileScrubbing(selector, wanted) {
  const timeline = document.querySelector(selector);
  const { right, width } = timeline.getBoundingClientRect();
  const intervals = [];
  for (let before = performance.now(); intervals.length < wanted; before = performance.now()) {
    const clientX = right - (width / 10) * (Math.abs((intervals.length % 60) - 30) / 30);
    const move = { clientX, buttons: 1, pointerId: window.heldPointer, bubbles: true };
    const call = timeline.ariaValueNow;
    timeline.dispatchEvent(new PointerEvent('pointermove', move));
    await new Promise(requestAnimationFrame);
    if (timeline.ariaValueNow === call) throw new Error('the playhead did not follow the pointer');
    intervals.push(performance.now() - before);
  }
  return intervals;
}

/** Turns the wheel once a frame, from the whole window to single tokens and back, at one point. */
async function framesWhileZooming(wanted) {
  const stage = document.querySelector('.stage');
  const { left, top, width, height } = stage.getBoundingClientRect();
  const at = { clientX: left + 0.3 * width, clientY: top + 0.5 * height, bubbles: true };
  const intervals = [];
  let [deltaY, turns] = [-20, 0];
  for (let before = performance.now(); intervals.length < wanted; before = performance.now()) {
    const isAtEnd =
      deltaY < 0 ? '[data-zoom=tokens]' : '[data-zoom=whole] .whole:not(.zoomed)[data-start="0"]';
    if (document.querySelector(isAtEnd)) [deltaY, turns] = [-deltaY, turns + 1];
    stage.dispatchEvent(new WheelEvent('wheel', { ...at, deltaY, cancelable: true }));
    await new Promise(requestAnimationFrame);
    intervals.push(performance.now() - before);
  }
  if (turns === 0) throw new Error('the zoom never reached single tokens');
  return intervals;
}

async function holdTimeline(app) {
  await app.run(() =>
    addEventListener('pointerdown', (down) => (window.heldPointer = down.pointerId)),
  );
  const middle = await app.pointIn(TIMELINE, 0.5);
  await app.driver.actions().move(middle).press().perform();
}

export function frameResults(what, intervals, most) {
  return [
    result(`${what}: median frame`, median(intervals), 'ms', most),
    result(`${what}: 95th percentile`, percentile(intervals, 0.95), 'ms'),
    result(`${what}: longest`, Math.max(...intervals), 'ms'),
  ];
}

export function frames(build, log, sizes) {
  return driven(build, log, async (app) => {
    await app.rests();
    await app.press(...Array(20).fill(KEY.left));
    await app.rests();
    await app.press(' ');
    const playing = await app.run(framesWhileMoving, sizes.frames);
    await holdTimeline(app);
    const scrubbing = await app.run(framesWhileScrubbing, TIMELINE, sizes.frames);
    const results = [
      ...frameResults('playing', playing, 20),
      ...frameResults('scrubbing', scrubbing, 33),
    ];
    await app.driver.actions().release().perform();
    await app.press(KEY.end);
    await app.rests();
    // A build that is compared with may have no zoom.
    if (!(await app.run(() => document.querySelector('[data-zoom]') !== null))) return results;
    const zooming = await app.run(framesWhileZooming, Math.max(sizes.frames, LEAST_ZOOM_FRAMES));
    return [...results, ...frameResults('zooming', zooming, 33)];
  });
}
