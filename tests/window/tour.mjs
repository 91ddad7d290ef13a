// Visits every view, zoom, filter, panel and tab that the app offers, so that a test cannot miss a new one.
import assert from 'node:assert/strict';

/** `key` steps through the `choices`, and `shown` is the element and field that name the current one. */
const FILTERS = { key: 'd', choices: '[aria-label=Show] option', shown: ['.picture', 'filter'] };
const PANELS = { key: 'w', choices: '[aria-label=Panel] option', shown: ['section.side', 'panel'] };
const TABS = { key: 'v', choices: '.tab', shown: ['[data-shown]', 'shown'] };
/** The key also reaches the tables that a session has no tab for. */
const TABLES = { key: 'v', count: 9, shown: ['[data-shown]', 'shown'] };
/** The keys that show the other form of a zoom, and that undo it. */
const OTHER_FORMS = { whole: ['+', '-'], tokens: ['t', 't'], blocks: ['a', 'a'] };

function readViews() {
  return [...document.querySelectorAll('nav[aria-label=Views] button')].map((button) => ({
    name: button.dataset.view,
    key: button.getAttribute('aria-keyshortcuts').toLowerCase(),
  }));
}

const readZooms = () =>
  [...document.querySelectorAll('[data-zoom-to]')].map((button) => button.dataset.zoomTo);
const readShown = (selector, field) => document.querySelector(selector)?.dataset[field] ?? 'none';

/**
 * Reads the choices, which the screen hides while presenting. Gives a function that visits them all
 * by keyboard, every filter at every zoom, and calls `look` at each.
 */
export async function planTour(app) {
  const go = async (key, selector) => {
    await app.press(key);
    await app.rests(selector);
  };
  const counted = async (view, cycle) => {
    await go(view, cycle.choices);
    return { ...cycle, count: (await app.texts(cycle.choices)).length };
  };
  const tabs = await counted('e', TABS);
  const [filters, panels] = [await counted('s', FILTERS), await counted('s', PANELS)];
  const [views, zooms] = [await app.run(readViews), await app.run(readZooms)];
  assert.ok(zooms.length > 0, 'no zoom is offered');

  async function goRound({ key, shown, count }, look) {
    const seen = new Set();
    for (let step = 0; step < count; step++) {
      await go(key);
      const name = await app.run(readShown, ...shown);
      seen.add(name);
      await look(name);
    }
    assert.equal(seen.size, count, `${key} only shows ${[...seen]}`);
  }

  return async (look = () => {}) => {
    for (const { name, key } of views) {
      await go(key, `.screen[data-view=${name}]`);
      await look(name);
    }
    for (const zoom of zooms) {
      await app.zoomTo(zoom);
      await goRound(filters, (filter) => look(`${zoom}, ${filter}`));
      const [other, back] = OTHER_FORMS[zoom] ?? [];
      if (!other) continue;
      await go(other);
      await look(`${zoom}, after ${other}`);
      await go(back);
    }
    await app.zoomTo('whole');
    await goRound(panels, look);
    await go('o', '[data-shown]');
    await goRound(TABLES, look);
    await go('e');
    await goRound(tabs, look);
    await go('s');
  };
}
