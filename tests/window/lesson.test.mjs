import assert from 'node:assert/strict';
import { test } from 'node:test';

import { App, integer, KEY } from './app.mjs';
import { blocksOf } from './lessons.mjs';
import { faultsOfLabels } from './room.mjs';

const LESSON = 'lesson:fix-the-bug';
const CALLS = 12;
const SELECTED = '[aria-label="The selected block"]';

test('the first launch offers the lesson, which is stepped by keyboard and by the timeline', async (t) => {
  const app = await App.launch(t);
  await app.click('.lesson');
  await app.restsAt(1, CALLS);
  await app.press('j', 'j');
  await app.restsAt(3, CALLS);
  await app.rests('[data-zoom=whole]');
  const fresh = blocksOf(LESSON, 3).slice(blocksOf(LESSON, 2).length);
  const labels = fresh.map(({ label }) => label);
  const readNew = () =>
    [...document.querySelectorAll('.label:has([data-tag=new])')].map(({ title }) => title);
  assert.deepEqual([...new Set(await app.run(readNew))], labels);
  await app.zoomTo('blocks');
  await app.shows('.fresh .label', labels);
  await app.shows('.fresh .role', ['[asst]', '[tool]', '[user]']);
  await app.shows('.reply button', 'Edit stats.py');

  await app.press([KEY.shift, KEY.right]);
  await app.restsAt(5, CALLS);
  await app.drag('[role=slider]', 0.1, 0.71);
  await app.restsAt(9, CALLS);
  await app.press('>', '>', '>', ' ');
  await app.restsAt(CALLS, CALLS);
});

test('in Blocks a compaction strikes out the rows, and a summary takes their place', async (t) => {
  const app = await App.launch(t, { path: LESSON });
  await app.zoomTo('blocks');
  await app.press('8');
  await app.restsAt(10, CALLS);
  await app.press('j');
  await app.find('.strike');
  await app.restsAt(11, CALLS);
  await app.shows('.strike', []);
  await app.shows('.sent [data-category=summary] .note', 'written by compaction');
  assert.deepEqual(await app.texts('.sent [data-category=tool_results]'), []);
});

test('a selected block shows its origin, position, text and tokens', async (t) => {
  const blocks = blocksOf(LESSON, 1);
  const at = blocks.findIndex(({ category }) => category === 'instructions');
  const { label, tokens, text } = blocks[at];
  const app = await App.open(t, LESSON);
  await app.press(KEY.home);
  await app.click('.label[data-category=instructions]');
  const facts = `Loaded by the harness before the first call · Block ${at + 1} of ${blocks.length}`;
  await app.shows(SELECTED, new RegExp(`${label} ${integer(tokens)} ${facts}, at token \\d`));
  await app.press('z');
  await app.rests('[data-zoom=text]');
  const readText = () => document.querySelector('.passage.selected .words').textContent;
  assert.equal(await app.run(readText), `[user]${text}`);
  await app.press('t');
  await app.shows('.passage.selected .boundary', ['<|start|>', 'user', '<|message|>']);
  await app.choose('Template', 'ChatML');
  await app.shows('.passage.selected .boundary', /^<\|im_start\|>,user/);
  await app.shows('[data-test=status]', /ChatML, as an illustration/);
  await app.press(KEY.escape);
  await app.shows('.passage.selected', []);
  await app.press(KEY.escape);
  await app.rests('[data-zoom=whole]');
  await app.shows(SELECTED, []);
});

test('the space bar plays after a label was clicked', async (t) => {
  const app = await App.launch(t, { path: LESSON });
  await app.rests();
  await app.click('.label[data-category=instructions]');
  await app.press(KEY.down, '>', '>', '>', ' ');
  await app.restsAt(CALLS, CALLS);
});

test('the user declares a window', async (t) => {
  const app = await App.launch(t, { path: LESSON });
  await app.click('[data-test=limit]');
  await app.press(...'lots', KEY.enter);
  await app.shows('form small', /“lots” is not a whole number/);
  await app.press(...Array(4).fill(KEY.backspace), ...'2k', KEY.enter);
  await app.shows('.limit', /^of a declared 2,000 [\d,]+ over$/);
});

for (const size of [
  [1024, 768],
  [960, 1080],
  [1920, 1080],
]) {
  test(`every call fits the screen at ${size.join('×')}`, async (t) => {
    const app = await App.open(t, LESSON, size);
    const overflowing = () => {
      const boxes = [
        ...document.querySelectorAll(
          'body, main, .toolbar, .picture, .scroller, section.side, .caption *, footer',
        ),
      ];
      const overflows = (box) =>
        box.scrollHeight > box.clientHeight + 4 || box.scrollWidth > box.clientWidth + 1;
      return boxes.filter(overflows).map((box) => `${box.tagName} ${box.className}`);
    };
    await app.choose('Panel', 'Tokens by category');
    for (const zoom of ['whole', 'blocks']) {
      await app.zoomTo(zoom);
      await app.press(KEY.home);
      for (let call = 1; call <= CALLS; call++) {
        await app.restsAt(call, CALLS);
        assert.deepEqual(await app.run(overflowing), [], `${zoom}, call ${call}`);
        assert.deepEqual(await app.run(faultsOfLabels), [], `${zoom}, call ${call}`);
        if (call <= 4) assert.deepEqual(await app.texts('.fold'), [], `call ${call} is folded`);
        await app.press('j');
      }
    }
  });
}

test('the byte inspector adds up, and expands to messages and parts', async (t) => {
  const app = await App.launch(t, { path: LESSON });
  await app.restsAt(1, CALLS);
  await app.press('i');
  await app.click('[data-class=user] button');
  await app.click('.message button');
  await app.shows('.part th', ['Part 1', 'Part 2', 'Part 3', 'Part 4']);
  const sum = async (selector) =>
    (await app.texts(selector)).reduce((sum, text) => sum + Number(text.replaceAll(',', '')), 0);
  assert.equal(await sum('.category td:nth-child(2)'), await sum('[data-test=bytes]'));
  assert.equal(await sum('.part td'), await sum('[data-class=user] .category td:nth-child(2)'));
});
