// Visits every view, lens, panel and tab that the app offers, so that a test cannot miss a new one.
import assert from 'node:assert/strict';

/** In the view that `view` opens, `key` steps through the `choices`, and `shown` names the current. */
const CYCLES = [
  { view: 's', key: 'd', choices: '[aria-label=Lens] option', shown: ['[data-lens]', 'lens'] },
  { view: 's', key: 'w', choices: '[aria-label=Panel] option', shown: ['.side', 'panel'] },
  { view: 'e', key: 'v', choices: '.tab', shown: ['.tab[aria-current=true]', 'panel'] },
];

function readViews() {
  return [...document.querySelectorAll('nav[aria-label=Views] button')].map((button) => ({
    name: button.dataset.view,
    key: button.getAttribute('aria-keyshortcuts').toLowerCase(),
  }));
}

const readShown = (selector, field) => document.querySelector(selector).dataset[field];

/**
 * Reads the choices, which the screen hides while presenting. Gives a function that visits them all
 * by keyboard, and calls `look` at each.
 */
export async function planTour(app) {
  const go = async (key, selector) => {
    await app.press(key);
    await app.rests(selector);
  };
  const cycles = [];
  for (const cycle of CYCLES) {
    await go(cycle.view, cycle.choices);
    cycles.push({ ...cycle, count: (await app.texts(cycle.choices)).length });
  }
  await go('s', 'nav[aria-label=Views] button');
  const views = await app.run(readViews);

  return async (look = () => {}) => {
    for (const { name, key } of views) {
      await go(key, `.screen[data-view=${name}]`);
      await look(name);
    }
    for (const { view, key, shown, count } of cycles) {
      await go(view);
      const seen = new Set();
      for (let step = 0; step < count; step++) {
        await go(key);
        const name = await app.run(readShown, ...shown);
        seen.add(name);
        await look(name);
      }
      assert.equal(seen.size, count, `${key} only shows ${[...seen]}`);
    }
    await go('s');
  };
}
