// How soon three strategies' frames follow the budget slider, and a typed rule.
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

/** From a change of the rule to its result, with the pause that the editor waits for. */
async function typeRule() {
  const field = document.querySelector('textarea');
  const lost = (name) =>
    document.querySelector(`[data-score=${name}] td:nth-child(3)`)?.textContent;
  const start = Date.now();
  field.value = 'fn score(block) { if block.file == "?" { 0 } else { -block.tokens } }';
  field.dispatchEvent(new Event('input', { bubbles: true }));
  return (await window.painted(() => lost('rule') === lost('largest-first'))) - start;
}

export function slider(build, log, { moves }) {
  return driven(build, log, async (app) => {
    await app.rests();
    await app.press('e');
    await app.find('[data-lane]');
    await teachToWait(app);
    const alone = await app.run(moveSlider, moves);
    await app.click('[data-panel=lanes]');
    await app.rests('[data-lane=summarise]');
    const delays = await app.run(moveSlider, moves);
    await app.fill('#budget', '100000');
    await app.click('[data-test=rule]');
    await app.rests('[data-score=rule]');
    const ruling = await app.run(typeRule);
    return [
      result('from a move to one painted frame: median', median(alone), 'ms'),
      result('to three frames: median', median(delays), 'ms'),
      result('95th percentile', percentile(delays, 0.95), 'ms'),
      result('from a typed rule to its result', ruling, 'ms', 1000),
    ];
  });
}
