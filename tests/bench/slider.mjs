// How soon the eviction lanes follow the budget slider.
import { driven, teachToWait } from './driving.mjs';
import { median, percentile, result } from './results.mjs';

/** Each move runs every lane's simulation again. */
async function moveSlider(moves) {
  const slider = document.querySelector('#budget');
  const [least, most] = [Number(slider.min), Number(slider.max)];
  const drawn = () => document.querySelector('[data-budget]').dataset.budget;
  const delays = [];
  while (delays.length < moves) {
    const start = Date.now();
    slider.value = least + ((most - least) * (delays.length + 1)) / (moves + 1);
    slider.dispatchEvent(new Event('input', { bubbles: true }));
    delays.push((await window.painted(() => drawn() === slider.value)) - start);
  }
  return delays;
}

export function slider(build, log, { moves }) {
  return driven(build, log, async (app) => {
    await app.rests();
    await app.press('e');
    await app.find('[data-lane]');
    await teachToWait(app);
    const delays = await app.run(moveSlider, moves);
    return [
      result('from a move to the painted lanes: median', median(delays), 'ms'),
      result('95th percentile', percentile(delays, 0.95), 'ms'),
    ];
  });
}
