// Text and Tokens: all of a call is there, as it is sent, and the chips add up.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, KEY, scratch } from './app.mjs';
import { blocksOf, callsOf, writeLesson } from './lessons.mjs';
import { Log, longLog, numberedLines } from './log.mjs';
import { leavesInView } from './picture.mjs';

const MOST_SCREENS = 200;
/** `<|start|>`, the role, `<|message|>` and the end. The rest of a header belongs to its block. */
const LABEL_CHIPS = 4;
const AWKWARD_TEXT = '  def ripe(tree):\n\treturn "🍐" in tree  # Äpfel, 梨, 𓆭\n\n\n<b>&amp;</b> ';
const PIXEL_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const ofKind = (leaves, wanted) => leaves.filter(({ kind }) => kind === wanted);
const textOf = (leaves) => leaves.map(({ text }) => text).join('');

/** Scrolls from the call's first token to its end. Gives every leaf that came into view, in order. */
async function readThrough(app) {
  const look = async (...keys) => {
    await app.press(...keys);
    await app.rests();
    return app.run(leavesInView);
  };
  let view = await look(KEY.down, [KEY.shift, KEY.up]);
  assert.ok(view.isAtStart);
  assert.equal(view.leaves[0].at, 0);
  const seen = new Map();
  for (let screens = 0; ; screens++) {
    assert.ok(screens < MOST_SCREENS, 'the text does not end');
    for (const leaf of view.leaves) seen.set(leaf.key, leaf);
    if (view.isAtEnd) return [...seen.values()];
    view = await look([KEY.shift, KEY.down], [KEY.shift, KEY.down]);
  }
}

/** Each block's chips and its one remainder make its count. Gives the sum of all that is sent. */
function assertChipsAddUp(leaves, blocks) {
  const sent = leaves.filter(({ isSent }) => isSent);
  const remainderOf = (own) => sum(ofKind(own, 'rest').map(({ remainder }) => Number(remainder)));
  for (const { id, label, tokens } of blocks) {
    const own = sent.filter(({ block }) => block === id);
    const opening = own.findIndex(({ kind }) => kind !== 'boundary');
    const header = Math.max(0, opening - (LABEL_CHIPS - 1));
    const rests = ofKind(own, 'rest');
    assert.ok(rests.length <= 1, `${label} has several remainders`);
    for (const { text, remainder } of rests)
      assert.match(text.replace('−', '-'), new RegExp(`^[a-zA-Z ]+: \\+?${remainder}$`));
    assert.equal(header + ofKind(own, 'chip').length + remainderOf(own), tokens, label);
  }
  return ofKind(sent, 'chip').length + ofKind(sent, 'boundary').length + remainderOf(sent);
}

/** The ids that are drawn under the chips. */
function readIds(selector) {
  const drawn = (chip) => getComputedStyle(chip, '::after').content !== 'none' && chip.dataset.id;
  return [...document.querySelectorAll(selector)].map(drawn).filter(Boolean).map(Number);
}

test('in an exact lesson the chips add up to each block’s count, and to the call’s', async (t) => {
  const [lesson, call] = ['lesson:fix-the-bug', 2];
  const app = await App.open(t, lesson, [1920, 1080]);
  await app.press(KEY.home, 'j');
  await app.zoomTo('tokens');
  const leaves = await readThrough(app);
  const { tokens } = callsOf(lesson)[call - 1];
  assert.equal(assertChipsAddUp(leaves, blocksOf(lesson, call)), tokens);
  assert.deepEqual(ofKind(leaves, 'rest'), []);
  assert.doesNotMatch(await app.run(() => document.querySelector('main').textContent), /≈/);
});

test('a closed tokenizer’s chips add up with a remainder, are an illustration, and have no ids', async (t) => {
  const source = { type: 'base64', media_type: 'image/png', data: PIXEL_PNG };
  const log = new Log(join(scratch(), 'main.jsonl'))
    .prompt([
      { type: 'text', text: 'What is this?' },
      { type: 'image', source },
    ])
    .read('ripe.py', AWKWARD_TEXT + numberedLines('the orchard', 60))
    .answer('A pear.');
  const app = await App.open(t, log.path);
  await app.zoomTo('tokens');
  const leaves = await readThrough(app);
  assertChipsAddUp(leaves, blocksOf(log.path, 2));
  assert.match(textOf(ofKind(leaves, 'rest')), /image.*framing/);
  await app.shows('[data-test=status]', /illustration/);
  await app.press('t');
  await app.rests();
  assert.deepEqual(await app.texts('[data-id], .toolbar input'), []);
});

test('a public tokenizer’s ids appear on T, and Text copies exactly what is selected', async (t) => {
  const long = `${AWKWARD_TEXT}${'A pear is ripe when it yields at the stem. '.repeat(40)}\nEnd`;
  const lesson = writeLesson(
    [
      ['rules', 'system', 'system', long],
      ['ask', 'user', 'user', 'Hello world'],
    ],
    [{ add: ['rules', 'ask'] }],
  );
  const app = await App.open(t, lesson, [1920, 860]);
  await app.press(KEY.up);
  await app.zoomTo('tokens');
  const chips = '.passage.selected .chip';
  await app.shows(chips, ['<|start|>', 'user', '<|message|>', 'Hello', 'world', '<|end|>']);
  await app.shows('[data-test=status]', /^The model's own tokens.*o200k[^ ]*$/);
  assert.deepEqual(await app.run(readIds, '.chip'), []);
  await app.press('t');
  await app.until(() => app.run(readIds, chips), [200006, 1428, 200008, 13225, 2375, 200007]);
  await app.press('t');
  await app.until(() => app.run(readIds, '.chip'), []);

  await app.press(KEY.up);
  await app.zoomTo('text');
  const [from, to] = await app.run(() => {
    const runs = [...document.querySelectorAll('.passage.selected .letters')];
    const lines = runs.flatMap((run) => [...run.getClientRects()]);
    const pointAt = (x, { y, height }) => ({ x, y: Math.round(y + height / 2), duration: 0 });
    const [first, last] = [lines[0], lines.at(-1)];
    return [pointAt(Math.ceil(first.left), first), pointAt(Math.floor(last.right), last)];
  });
  await app.driver.actions().move(from).press().move(to).release().perform();
  await app.press([KEY.control, 'c']);
  await app.run(() => document.body.appendChild(document.createElement('textarea')).focus());
  await app.press([KEY.control, 'v']);
  await app.holds('textarea', long);
});

test('Text scrolls from the first token to the end of a long call, and skips nothing', async (t) => {
  const log = longLog(join(scratch(), 'main.jsonl'), 1);
  log.read('all.txt', 'A pear is ripe when it yields at the stem. '.repeat(1500));
  log.answer('The end.');
  const blocks = blocksOf(log.path, callsOf(log.path).length);
  const app = await App.open(t, log.path, [1920, 1080]);
  await app.zoomTo('text');
  const letters = ofKind(await readThrough(app), 'letters');
  // A tool call's text is laid out as the model sees it, and not as the log has it.
  for (const { id, label, text, category } of blocks) {
    const shown = textOf(letters.filter(({ block }) => block === id));
    assert.ok(category === 'tool_calls' ? shown.includes('.txt') : shown === text, label);
  }
  assert.equal(letters.at(-1).text, 'The end.');
  const starts = letters.map(({ at }) => at);
  assert.deepEqual(
    starts,
    starts.toSorted((a, b) => a - b),
  );
  await app.shows('.reader .frontier', /^Sent up to here/);
});
