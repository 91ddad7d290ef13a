// A step tells its story in beats, which run backwards too.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { App, integer, KEY } from './app.mjs';
import { callsOf, writeLesson } from './lessons.mjs';
import { fingerprint } from './room.mjs';

const REPLY = 'The pear by the wall is ripe, and the one by the gate needs another week or two.';
const STORY = {
  leaving: 'A compaction removes the old blocks',
  joined: 'The reply joins the sequence',
  arrived: 'New blocks arrive',
  replaced: 'A summary takes their place',
  sent: 'All of it is sent to the model',
  written: 'The model writes, one token at a time',
};

const orchardLesson = () =>
  writeLesson(
    [
      ['rules', 'system', 'system', 'Rules'],
      ['ask', 'user', 'user', 'Ask'],
      ['answer', 'assistant', 'assistant', 'Answer'],
      ['more', 'user', 'user', 'More'],
      ['ripe', 'assistant', 'assistant', REPLY],
      ['summary', 'user', 'summary', 'Summary'],
      ['done', 'assistant', 'assistant', 'Done'],
    ],
    [
      { add: ['rules', 'ask'], reply: ['answer'] },
      { add: ['more'], reply: ['ripe'] },
      {
        remove: ['ask', 'answer', 'more', 'ripe'],
        add: ['summary'],
        reply: ['done'],
        compaction: true,
      },
    ],
    { window: 200 },
  );

/** The first word of each block in Text: in brackets if it is a reply, after a dash if it is struck. */
function readBlocks() {
  const wordOf = (passage) => {
    const [word] = passage.querySelector('.letters').textContent.split(' ');
    if (passage.matches('.struck')) return `-${word}`;
    return passage.matches('.reply') ? `(${word})` : word;
  };
  return [...document.querySelectorAll('.passage')].map(wordOf).join(' ');
}

/** Gives each different text that the matching elements have together, until the step is over. */
async function watchStep(app, key, ...selectors) {
  await app.run((selectors) => {
    window.seen = selectors.map(() => new Set());
    const textOf = (selector) =>
      [...document.querySelectorAll(selector)].map((each) => each.textContent).join('');
    const note = () => selectors.forEach((each, at) => window.seen[at].add(textOf(each)));
    window.observer?.disconnect();
    window.observer = new MutationObserver(note);
    window.observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  }, selectors);
  await app.press(key);
  await app.find('[data-moving=true]');
  await app.rests();
  return app.run(() => window.seen.map((texts) => [...texts].filter(Boolean)));
}

test('X stops at each beat of a step and of a compaction, and Shift+X retraces them', async (t) => {
  const lesson = orchardLesson();
  const [first, second, third] = callsOf(lesson).map(({ tokens }) => integer(tokens));
  const beats = [
    [STORY.joined, 'Rules Ask Answer', first],
    [STORY.arrived, 'Rules Ask Answer More', second],
    [STORY.sent, 'Rules Ask Answer More', second],
    [null, 'Rules Ask Answer More (The)', second],
    [STORY.leaving, 'Rules -Ask -Answer -More (The)', second],
    [STORY.replaced, 'Rules Summary', third],
    [STORY.sent, 'Rules Summary', third],
    [null, 'Rules Summary (Done)', third],
  ];
  const app = await App.open(t, lesson);
  for (const zoom of ['text', 'whole', 'tokens', 'blocks']) {
    await app.zoomTo(zoom);
    const seen = [];
    for (const [story, blocks, total] of beats) {
      seen.push(await app.run(fingerprint));
      await app.press('x');
      await app.rests();
      await app.shows('.story', story ?? []);
      await app.shows('[data-test=total]', total);
      if (zoom === 'text') assert.equal(await app.run(readBlocks), blocks, story);
    }
    for (const before of seen.toReversed()) {
      await app.press([KEY.shift, 'x']);
      await app.rests();
      assert.deepEqual(await app.run(fingerprint), before, zoom);
    }
  }
});

test('a step plays its beats forwards and in reverse, and the reply is written token by token', async (t) => {
  const app = await App.launch(t, { path: orchardLesson() });
  await app.restsAt(1, 3);
  await app.press('<');
  const story = [STORY.joined, STORY.arrived, STORY.sent, STORY.written];
  assert.deepEqual(await watchStep(app, 'j', '.story'), [story]);
  assert.deepEqual(await watchStep(app, 'k', '.story'), [story.toReversed()]);

  await app.zoomTo('tokens');
  const [replies] = await watchStep(app, 'j', '.passage.reply .chip:not(.boundary)');
  const written = replies.filter((text) => REPLY.startsWith(text));
  assert.ok(written.length > 3, `${written}`);
  assert.deepEqual(written, written.toSorted());
  assert.equal(written.at(-1), REPLY);

  await app.zoomTo('whole');
  const [told, struck] = await watchStep(app, 'j', '.story', '.label.struck');
  assert.deepEqual(told, [STORY.leaving, STORY.replaced, STORY.sent, STORY.written]);
  assert.notDeepEqual(struck, []);
  await app.shows('.label.struck', []);
  await app.shows('.label[data-category=summary] .tag', 'new');
});
