// An exported page on a phone, with fingers only.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Pointer } from 'selenium-webdriver/lib/input.js';

import { App, pageOf } from './app.mjs';
import { placeAt, pointInColumn, viewOfWhole } from './picture.mjs';
import { faultsOfLabels } from './room.mjs';

const PHONE = { width: 390, height: 844, pixelRatio: 2, touch: true, mobile: true };
const MOST_PINCHES = 12;

/** Moves one finger for each path, all at once. A path is a list of points. */
async function touch(page, ...paths) {
  const actions = page.driver.actions({ async: true });
  paths.forEach((path, at) => {
    const finger = new Pointer(`finger ${at}`, Pointer.Type.TOUCH);
    const [first, ...moves] = path.map((point) => finger.move({ ...point, duration: 0 }));
    actions.insert(finger, first, finger.press(), ...moves, finger.release());
  });
  await actions.perform();
  await page.rests();
}

/** Two fingers above and below a point, each at these distances from it in turn. */
function pinch(page, { x, y }, distances) {
  const pathOf = (side) => distances.map((distance) => ({ x, y: y + side * distance }));
  return touch(page, pathOf(-1), pathOf(1));
}

/** The middle of a control, if a finger can reach it without scrolling sideways. */
function reach(selector) {
  const control = document.querySelector(selector);
  control.scrollIntoView({ block: 'nearest' });
  const { left, top, width, height } = control.getBoundingClientRect();
  const [x, y] = [Math.round(left + width / 2), Math.round(top + height / 2)];
  const isReached = control.contains(document.elementFromPoint(x, y));
  return isReached && document.querySelector('.page').scrollLeft === 0 ? { x, y } : null;
}

test('a page on a phone', async (t) => {
  const file = pageOf('lesson:fix-the-bug');
  const page = await App.inBrowser(t, file, { mobileEmulation: { deviceMetrics: PHONE } });
  const tap = async (selector) => {
    await page.rests(selector);
    const point = await page.run(reach, selector);
    assert.ok(point, `${selector} is out of reach`);
    await touch(page, [point]);
  };
  const assertFits = async (message) => {
    const widths = () => [innerWidth, document.querySelector('.page').scrollWidth];
    assert.deepEqual(await page.run(widths), [PHONE.width, PHONE.width], message);
    assert.deepEqual(await page.run(faultsOfLabels), [], message);
  };

  await t.test('is stepped, presented and left by tapping', async () => {
    await tap('[aria-label="Next step"]');
    await page.rests('[data-beat^="2/"]');
    await tap('[data-test=present]');
    await page.rests('.presenting');
    await assertFits('presenting');
    for (const control of ['Next', 'Next', 'Back']) await tap(`[aria-label=${control}]`);
    await page.rests('.presenting [data-beat^="3/"]');
    await tap('[aria-label="Stop presenting"]');
    await page.rests('.screen:not(.presenting) [data-beat^="3/"]');
    await tap('[aria-label="Next call"]');
    await page.shows('[data-test=counter]', /^Call 2 of/);
  });

  await t.test('is pinched from Whole to Tokens and back, about the fingers', async () => {
    await tap('[data-zoom-to=whole]');
    const point = await page.run(pointInColumn, 0.2);
    const { span } = await page.run(viewOfWhole);
    const { token } = await page.run(placeAt, point);
    const spreading = [24, 28, 32, 36, 40];
    const pinchUntil = async (selector, distances) => {
      for (let pinches = 0; (await page.texts(selector)).length === 0; pinches++) {
        assert.ok(pinches < MOST_PINCHES, `no pinch leads to ${selector}`);
        await pinch(page, point, distances);
        const moved = (await page.run(placeAt, point)).token - token;
        assert.ok(Math.abs(moved) < 0.02 * span, `the place moved by ${moved} tokens`);
      }
    };
    await pinchUntil('[data-zoom=tokens]', spreading);
    await pinchUntil('.whole:not(.zoomed)', spreading.toReversed());
    assert.equal(await page.run(() => visualViewport.scale), 1);
  });

  await t.test('has a way out of every zoom, view, panel, selection and dialog', async () => {
    const read = (selector, name) =>
      [...document.querySelectorAll(selector)].map((each) => each.getAttribute(name));
    for (const zoom of await page.run(read, '[data-zoom-to]', 'data-zoom-to')) {
      await tap(`[data-zoom-to=${zoom}]`);
      await page.rests(`[data-zoom=${zoom}]`);
      await assertFits(zoom);
      await tap('[data-zoom-to=whole]');
      await page.rests('.whole:not(.zoomed)');
    }
    for (const view of await page.run(read, 'nav [data-view]', 'data-view')) {
      await tap(`nav [data-view=${view}]`);
      await page.rests(`.screen[data-view=${view}]`);
      await assertFits(view);
      await tap('nav [data-view=sequence]');
      await page.rests('.picture');
    }
    for (const panel of (await page.texts('[aria-label=Panel] option')).slice(1)) {
      await page.choose('Panel', panel);
      await page.rests('section.side');
      await assertFits(panel);
      await tap('section.side [aria-label=Close]');
      await page.shows('section.side', []);
    }

    const selected = '[aria-label="The selected block"]';
    await tap('.label[data-category=system]');
    await page.rests(selected);
    await tap('.label[data-category=system]');
    await page.shows(selected, []);
    await tap('.label[data-category=system]');
    await tap('nav [data-view=eviction]');
    await tap('aside [aria-label=Close]');
    await page.shows(selected, []);

    for (const opener of ['[data-test=strategies]', '[aria-label=Appearance]']) {
      await tap(opener);
      await tap('dialog header .button');
      await page.shows('dialog', []);
    }
  });
});
