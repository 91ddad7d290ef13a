// Nobody loses their place between Whole and Tokens, and what is marked is marked at every zoom.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, KEY, scratch } from './app.mjs';
import { blocksOf, budgetOf, callsOf, missesAt } from './lessons.mjs';
import { longLog } from './log.mjs';
import { marksInView, placeAt, pointInColumn, viewOfWhole } from './picture.mjs';

const NOTCH = 120;
const MOST_STEPS = 40;
/** In milliseconds. Clicks that are further apart are not counted together. */
const DOUBLE_CLICK_TIME = 500;
/** How far the place may move: a share of what Whole has in view, or a few lines' tokens. */
const SLACK = { share: 0.01, tokens: 40 };
const THERE_AND_BACK = ['whole', 'text', 'tokens', 'text', 'whole'];
const SELECTED = '[aria-label="The selected block"] strong';

const isZoomedIn = (app) => app.run(() => Boolean(document.querySelector('.miniature')));

function assertNear(found, expected, slack, message) {
  assert.ok(Math.abs(found - expected) <= slack, `${message}: ${found} is far from ${expected}`);
}

/** Zooms in step by step to Tokens, and out to the whole window. Calls `look` after each step. */
async function zoomThereAndBack(app, step, look) {
  const zooms = [];
  const goOn = async (direction) => {
    assert.ok(zooms.length < 2 * MOST_STEPS, `the zoom goes ${zooms}`);
    await step(direction);
    await app.rests();
    zooms.push(await app.zoom());
    await look(zooms.at(-1));
  };
  while (zooms.at(-1) !== 'tokens') await goOn(1);
  while (await isZoomedIn(app)) await goOn(-1);
  const changes = zooms.filter((zoom, at) => zoom !== zooms[at - 1]);
  assert.deepEqual(changes, THERE_AND_BACK);
}

/** Whole marks the token, somewhere in what it has in view. */
async function assertMarkedAt(app, kind, token) {
  const { [kind]: marks } = await app.run(marksInView);
  assert.equal(marks.length, 1, `there is no mark of the ${kind}`);
  const { span } = await app.run(viewOfWhole);
  const marked = await app.run(placeAt, marks[0]);
  assertNear(marked.token, token, SLACK.share * span + SLACK.tokens, `the mark of the ${kind}`);
}

test('in a long session', async (t) => {
  const { path } = longLog(join(scratch(), 'main.jsonl'), 25);
  const blocks = blocksOf(path, callsOf(path).length);
  const app = await App.open(t, path);
  const reset = async () => {
    await app.press(KEY.escape, KEY.escape, KEY.escape);
    await app.rests('.whole:not(.zoomed)');
  };

  /** A point in the middle of a long result, which a click there names. */
  async function pointAtResult(name) {
    const { position, block } = ctxview(scratch(), 'find', path, `Tree 150 of ${name} `);
    const point = await app.run(pointInColumn, position / (await app.run(viewOfWhole)).span);
    await app.clickAt(point);
    await app.shows(SELECTED, `${name}.txt`);
    await reset();
    return { point, block, token: (await app.run(placeAt, point)).token };
  }

  await t.test('the wheel zooms about the pointer', async (t) => {
    t.after(reset);
    const { point, block, token } = await pointAtResult('row-12-4');
    let slack = SLACK.share * (await app.run(viewOfWhole)).span;
    let last = token;
    await zoomThereAndBack(
      app,
      (direction) => app.wheel(point, -direction * NOTCH),
      async (zoom) => {
        const place = await app.run(placeAt, point);
        const isWhole = zoom === 'whole';
        const own = isWhole ? SLACK.share * (await app.run(viewOfWhole)).span : SLACK.tokens;
        assertNear(place.token, last, Math.max(slack, own), zoom);
        if (!isWhole) assert.equal(place.block, block);
        [slack, last] = [own, place.token];
      },
    );
    await assertMarkedAt(app, 'place', token);
  });

  await t.test('a double click zooms about the pointer, and the third leads back', async (t) => {
    t.after(reset);
    const { point, block, token } = await pointAtResult('row-20-4');
    const slack = SLACK.share * (await app.run(viewOfWhole)).span;
    const places = [];
    for (const zoom of ['text', 'tokens', 'whole']) {
      await app.driver.sleep(DOUBLE_CLICK_TIME);
      await app.clickAt(point, 2);
      await app.rests(`[data-zoom=${zoom}]`);
      places.push(await app.run(placeAt, point));
    }
    assert.deepEqual([places[0].block, places[1].block], [block, block]);
    assertNear(places[0].token, token, slack, 'text');
    assertNear(places[1].token, places[0].token, SLACK.tokens, 'tokens');
    await assertMarkedAt(app, 'place', token);
  });

  await t.test('the keys zoom about the selection, which is marked at every zoom', async (t) => {
    t.after(reset);
    const { point } = await pointAtResult('row-7-4');
    await app.driver.sleep(DOUBLE_CLICK_TIME);
    await app.clickAt(point);
    await app.press(KEY.up, KEY.up);
    await app.shows(SELECTED, 'row-7-3.txt');
    const { position, block } = ctxview(scratch(), 'find', path, 'Tree 2 of row-7-3 ');
    await zoomThereAndBack(
      app,
      (direction) => app.press(direction > 0 ? '+' : '-'),
      async (zoom) => {
        if (zoom === 'whole') return assertMarkedAt(app, 'selected', position);
        const { selected } = await app.run(marksInView);
        assert.deepEqual(
          selected.map((mark) => mark.block),
          [block],
        );
      },
    );
    await app.zoomTo('blocks');
    const { selected } = await app.run(marksInView);
    assert.match(selected[0]?.text ?? 'nothing', /row-7-3\.txt/);
  });

  await t.test('the miniature frames what is in view, and a click on it goes there', async (t) => {
    t.after(reset);
    await app.zoomTo('text');
    const { x, y, width, height } = await app.find('.miniature canvas').getRect();
    const point = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    await app.clickAt(point);
    await app.rests();
    const frame = await app.find('.miniature .view').getRect();
    assertNear(frame.y + frame.height / 2, point.y, 4, 'the frame');
    const stage = await app.find('.stage').getRect();
    const { block } = await app.run(placeAt, { y: stage.y + stage.height / 2 });
    const share = blocks.findIndex(({ id }) => id === block) / blocks.length;
    assertNear(share, 0.5, 0.05, 'the block in view');
  });

  await t.test('a search hit is marked in place at every zoom', async () => {
    const phrase = 'Tree 222 of row-9-4';
    const { position, block } = ctxview(scratch(), 'find', path, phrase);
    await app.press('/');
    await app.fill('input:focus', phrase);
    await app.press(KEY.enter);
    await app.shows('.answer strong', '● Present');
    await app.rests();
    await assertMarkedAt(app, 'hit', position);
    await app.press('+', '+');
    await app.rests();
    await assertMarkedAt(app, 'hit', position);
    for (const zoom of ['text', 'tokens']) {
      await app.zoomTo(zoom);
      const { hit } = await app.run(marksInView);
      assert.equal(
        hit
          .map(({ text }) => text)
          .join('')
          .trim(),
        phrase,
        zoom,
      );
      assert.equal(hit[0].block, block);
    }
    await app.zoomTo('blocks');
    const { lit } = await app.run(marksInView);
    assert.match(lit[0]?.text ?? 'nothing', /row-9-4\.txt/);
  });
});

test('a miss is marked at every zoom', async (t) => {
  const lesson = 'lesson:fix-the-bug';
  const app = await App.open(t, lesson);
  await app.press('e');
  await app.rests('[data-lane]');
  const [miss] = missesAt(lesson, await budgetOf(app));
  const blocks = blocksOf(lesson, miss.call);
  const at = blocks.findIndex(({ id }) => id === miss.block);
  await app.press('m', 's');
  await app.restsAt(miss.call, callsOf(lesson).length);

  await app.zoomTo('whole');
  await app.shows('.label.lit strong', new RegExp(blocks[at].label));
  assert.equal((await app.run(marksInView)).lit.length, 1);
  for (const zoom of ['text', 'tokens']) {
    await app.zoomTo(zoom);
    const { lit } = await app.run(marksInView);
    assert.deepEqual(
      lit.map(({ block }) => block),
      [miss.block],
    );
  }
  await app.zoomTo('blocks');
  await app.shows('[data-lit=true] .label', blocks[at].label);
});
