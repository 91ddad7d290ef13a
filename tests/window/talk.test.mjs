// A lecture by clicker: talks, the speaker's notes, and a live demonstration.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, homeWith, KEY, scratch } from './app.mjs';
import { lessonFile } from './lessons.mjs';
import { Log } from './log.mjs';

const launch = (t, path) => App.launch(t, { path, home: homeWith({ reduced_motion: true }) });
const CARD = '[data-card] h1';

/** What each press shows: a card's title, or a slide's number and count. */
function pressesOf(names) {
  const ofLesson = ({ title, steps }) => {
    const slides = steps.length + steps.filter(({ question }) => question).length;
    return [title, ...Array.from({ length: slides }, (_, at) => `${at + 1}/${slides}`)];
  };
  return [...names.map(lessonFile).flatMap(ofLesson), 'The end'];
}

function showsPlace(app, place) {
  const read = (card) =>
    document.querySelector(card)?.textContent ??
    document.querySelector('[data-moving=false][data-busy=false] [data-beat]')?.dataset.beat;
  return app.until(() => app.run(read, CARD), place);
}

for (const size of [
  [1920, 1080],
  [1024, 768],
]) {
  test(`a clicker goes through a bundled talk and back at ${size.join('×')}`, async (t) => {
    const app = await launch(t);
    await app.click('[data-tab=talks]');
    await app.click('[data-ref="Running out of room"]');
    await app.find(CARD);
    await app.press(KEY.f5);
    await app.resize(...size);
    const presses = pressesOf(['one-window', 'out-of-room', 'sub-agents']);
    for (const [key, places] of [
      [KEY.pageDown, presses],
      [KEY.pageUp, presses.toReversed()],
    ]) {
      for (const place of places) {
        await showsPlace(app, place);
        assert.deepEqual(await app.texts('header.top-bar, [role=alert]'), []);
        await app.press(key);
      }
    }
    await showsPlace(app, presses[0]);
  });
}

test('a talk is put together and saved, and one key returns to its place', async (t) => {
  const folder = scratch();
  const log = new Log(join(folder, 'own.jsonl'))
    .prompt('Count the quinces')
    .read('/a')
    .read('/b')
    .answer('Two.');
  const app = await launch(t);
  await app.click('[data-tab=talks]');
  await app.click('[data-ref=talk]');
  await app.choose('Add a lesson', lessonFile('memory').title);
  await app.fill('[aria-label="The last step of part 1"]', '1');
  await app.fill('[aria-label="A lesson’s or a session’s file"]', log.path);
  await app.click('.path button:last-child');
  await app.shows('li strong', [`1. ${lessonFile('memory').title}`, '2. Count the quinces']);
  const file = join(folder, 'week.ctxtalk');
  await app.saveAs(file);
  const parts = [{ ref: 'lesson:memory', last: 1 }, { ref: './own.jsonl' }];
  assert.deepEqual(JSON.parse(readFileSync(file, 'utf8')), { ctxview_talk: 1, title: '', parts });

  await app.click('[data-test=start-talk]');
  await app.find(CARD);
  // It is masked without F5 too.
  await app.press('n', KEY.pageDown);
  await app.rests('[data-beat]');
  await app.press(KEY.pageDown);
  await app.shows(CARD, 'A real session');
  await app.press(KEY.pageDown);
  await app.restsAt(1, 3);
  await app.press(KEY.pageDown);
  await app.restsAt(2, 3);
  await app.inNotes(async () => {
    await app.shows('[data-test=place-in-talk]', 'Part 2 of 2');
    await app.shows('time', /^It is \d\d:\d\d$/);
    await app.shows('[data-test=next-picture] [data-test=counter]', 'Call 3 of 3');
    assert.doesNotMatch(await app.run(() => document.body.innerHTML), /quinces/);
  });
  await app.press(KEY.f5);
  await app.inNotes(() => app.shows('time', /, 0 min in$/));
  await app.press('k', 'o');
  await app.rests('[data-view=profile]');
  await app.press('q');
  await app.restsAt(2, 3);
  await app.rests('[data-view=sequence][data-privacy=structure]');
});

test('a missing or newer part gets a message, and the rest of the talk goes on', async (t) => {
  const folder = scratch();
  writeFileSync(join(folder, 'new.ctxlesson'), '{"ctxview_lesson": 99}');
  const parts = [
    { ref: 'gone.jsonl' },
    { ref: 'new.ctxlesson' },
    { film: 'a.mp4' },
    { ref: 'lesson:memory' },
  ];
  writeFileSync(join(folder, 'week.ctxtalk'), JSON.stringify({ ctxview_talk: 1, parts }));
  const app = await launch(t, join(folder, 'week.ctxtalk'));
  await app.shows('.alert', /^Parts 1, 2 and 3 cannot be shown/);
  await app.click('[data-test=edit]');
  await app.shows('li .alert', /gone\.jsonl.*,.*newer ctxview.*,.*unknown field `film`/);
  await app.click('[data-test=start-talk]');
  await app.find(CARD);
  await app.press(KEY.f5);
  for (const part of [0, 1, 2]) {
    await app.shows(`[data-card="${part}"] h1`, 'This part cannot be shown');
    assert.doesNotMatch(`${await app.texts('body')}`, new RegExp(folder));
    await app.press(KEY.pageDown);
  }
  await app.press(KEY.pageDown);
  await showsPlace(app, pressesOf(['memory'])[1]);
});

test('a presented folder waits, follows its next session on half a screen, and shows no other', async (t) => {
  const folder = scratch();
  const old = new Log(join(folder, 'old.jsonl'), { sessionId: 'old' })
    .prompt('My diary')
    .answer('Yes.');
  const app = await launch(t, folder);
  await app.click('[data-test=demonstrate]');
  await app.find('[data-waiting=true]');
  await app.resize(512, 720);
  const hidesAll = async () =>
    assert.doesNotMatch(
      await app.run(() => document.body.innerHTML),
      new RegExp(`diary|quinces|Warm|${folder}`),
    );
  old.prompt('More of my diary').answer('Yes.');
  new Log(join(folder, 'agent-a1.jsonl'), { isSidechain: true, agentId: 'a1', sessionId: 'new' })
    .prompt('Warm up')
    .answer('Ready.');
  await hidesAll();

  const log = new Log(join(folder, 'new.jsonl'), { sessionId: 'new' })
    .prompt('Count the quinces')
    .read('/a');
  await app.restsAt(1, 1);
  log.read('/b').answer('Two.');
  new Log(join(folder, 'later.jsonl'), { sessionId: 'later' })
    .prompt('A later diary')
    .answer('Yes.');
  await app.restsAt(3, 3);
  await hidesAll();
  const overflow = () =>
    [...document.querySelectorAll('.page, .screen')].map(
      (it) => it.scrollWidth - it.clientWidth + it.scrollHeight - it.clientHeight,
    );
  assert.deepEqual(await app.run(overflow), [0, 0]);
  await app.press('r');
  await app.shows('h1', 'Count the quinces');
});

test('memory travels out to the disk, and in again', async (t) => {
  const app = await App.open(t, 'lesson:memory');
  await app.choose('Panel', 'Outside the model');
  await app.press('j');
  await app.click('[data-zoom-to=whole]');
  await app.shows('.travels', /MEMORY\.md The harness writes it$/);
  await app.find('[data-trip=out]');
  await app.choose('Session', lessonFile('memory').sessions[0].name);
  await app.press(KEY.home);
  await app.shows('.travels', /MEMORY\.md Copied in at this call/);
  await app.find('[data-trip=in]');
});
