import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, homeWith, KEY, scratch } from './app.mjs';
import { LESSONS, lessonFile, stepsOf } from './lessons.mjs';
import { Log } from './log.mjs';
import { marksInView } from './picture.mjs';
import { faultsOfLabels, faultsOfPicture, fingerprint } from './room.mjs';

const ROOMS = [
  { size: [1024, 768], leastText: 20 },
  { size: [1920, 1080], leastText: 28 },
];

/** The step that each press of a clicker shows, or null for a question. */
const slidesOf = (name) =>
  lessonFile(name).steps.flatMap((step) => (step.question ? [null, step] : [step]));

/** A step that points at something must have that in view. */
async function faultsOfStep(app, step) {
  const points = step?.highlight?.length > 0 || step?.select;
  if (!points || !(await app.zoom())) return [];
  const { lit, selected } = await app.run(marksInView);
  return lit.length + selected.length > 0 ? [] : ['nothing that the step marks is in view'];
}

for (const { size, leastText } of ROOMS) {
  test(`a clicker walks every lesson at ${size.join('×')}`, async (t) => {
    const app = await App.launch(t, { home: homeWith({ reduced_motion: true }), size });
    for (const name of LESSONS) {
      await t.test(name, async (t) => {
        await app.click(`[data-ref="lesson:${name}"]`);
        t.after(() => app.press(KEY.escape, KEY.backspace));
        await app.rests();
        await app.present(size);

        const slides = slidesOf(name);
        const [presses, seen, faults] = [slides.length, [], []];
        for (let beat = 1; beat <= presses; beat++) {
          await app.rests(`[data-beat="${beat}/${presses}"]`);
          const found = [
            ...(await app.run(faultsOfPicture, leastText)),
            ...(await app.run(faultsOfLabels)),
            ...(await faultsOfStep(app, slides[beat - 1])),
          ];
          faults.push(...found.map((fault) => `press ${beat}: ${fault}`));
          seen[beat] = await app.run(fingerprint);
          assert.notDeepEqual(seen[beat], seen[beat - 1], `press ${beat} changes nothing`);
          await app.press(KEY.pageDown);
        }
        assert.deepEqual(faults, []);
        for (let beat = presses; beat >= 1; beat--) {
          await app.rests(`[data-beat="${beat}/${presses}"]`);
          assert.deepEqual(await app.run(fingerprint), seen[beat], `back at press ${beat}`);
          await app.press(KEY.pageUp);
        }
      });
    }
  });
}

test('quick presses are one step each, whatever has the focus, and B blanks the screen', async (t) => {
  const app = await App.launch(t, { path: 'lesson:two-harnesses' });
  await app.rests();
  await app.present([1024, 768]);
  await app.press(...Array(5).fill(KEY.pageDown), KEY.pageUp);
  await app.rests('[data-beat^="5/"]');
  await app.press('/');
  await app.find('input:focus');
  await app.press(KEY.pageDown);
  await app.rests('[data-beat^="6/"]');
  await app.press('?', KEY.pageDown);
  await app.rests('[data-beat^="7/"]');
  await app.shows('dialog', []);

  for (const key of ['b', '.']) {
    await app.press(key);
    await app.find('.blank');
    await app.press(KEY.pageDown);
    await app.shows('.blank', []);
    await app.rests('[data-beat^="7/"]');
  }
});

test('the notes window shows the notes and the next step, and passes the clicker on', async (t) => {
  const steps = stepsOf('fix-the-bug');
  const app = await App.launch(t, { path: 'lesson:fix-the-bug' });
  await app.rests();
  await app.press('n');
  await app.inNotes(async () => {
    await app.shows('[data-test=speaker-notes]', steps[0].notes);
    await app.shows('[data-test=next]', steps[1].caption);
    await app.press(KEY.pageDown);
    await app.shows('.now h1', steps[1].caption);
  });
  await app.rests('[data-beat^="2/"]');
});

test('the next picture in the notes is scrolled to the place of its step', async (t) => {
  const steps = stepsOf('fix-the-bug');
  const app = await App.open(t, 'lesson:fix-the-bug');
  await app.press('n');
  await app.inNotes(async () => {
    for (const { caption } of steps) {
      await app.shows('.now h1', caption);
      if (/intercepts the reply/.test(await app.texts('[data-test=next]'))) break;
      await app.press(KEY.pageDown);
    }
    const showsFrontier = () => {
      const boxOf = (selector) => document.querySelector(selector)?.getBoundingClientRect();
      const [view, frontier] = [boxOf('.reader'), boxOf('.reader .frontier')];
      return Boolean(frontier) && frontier.top > view.top && frontier.bottom < view.bottom;
    };
    await app.until(() => app.run(showsFrontier), true);
  });
});

test('presenting a bundled lesson leaves its tools', async (t) => {
  const app = await App.open(t, 'lesson:fix-the-bug');
  await app.present([1280, 800]);
  await app.press(KEY.escape);
  await app.choose('Tools', 'Export…');
  await app.shows('dialog h2', 'Export');
});

test('presenting survives a change of resolution, and fits half a screen', async (t) => {
  const app = await App.launch(t, { path: 'lesson:fix-the-bug' });
  await app.rests();
  await app.present([1920, 1080]);
  await app.press(KEY.pageDown, KEY.pageDown, KEY.pageDown);
  for (const size of [
    [1024, 768],
    [1280, 720],
    [960, 1080],
  ]) {
    await app.resize(...size);
    await app.rests('.presenting [data-beat^="4/"]');
    assert.deepEqual(await app.run(faultsOfPicture, 20), [], size.join('×'));
    assert.deepEqual(await app.run(faultsOfLabels), [], size.join('×'));
  }
});

test('a real session is presented call by call, and a newer session does not take its place', async (t) => {
  const folder = scratch();
  const log = new Log(join(folder, 'a.jsonl')).prompt('Prune the pear tree').read('pear.md');
  log.answer('Pruned.');
  const app = await App.launch(t, { path: folder });
  await app.click('.session');
  await app.restsAt(2, 2);
  await app.present([1024, 768]);
  new Log(join(folder, 'b.jsonl'), { sessionId: 'other' }).prompt('Another').answer('Yes.');
  await app.press(KEY.pageUp, KEY.backspace);
  await app.restsAt(1, 2);
  await app.shows('.caption strong', 'The first call sends 4,000 tokens.');
  assert.deepEqual(await app.run(faultsOfPicture, 20), []);

  await app.press(KEY.escape, KEY.backspace);
  await app.click('[data-tab=sessions]');
  await app.shows('.drop strong', 'Hidden since you presented');
  await app.click('[data-test=unmask]');
  await app.shows('.session .title', /Prune the pear tree/);
});

test('a damaged or newer lesson gets a message that says what to do', async (t) => {
  const lesson = lessonFile('memory');
  const text = JSON.stringify(lesson, null, 2);
  const files = [
    [JSON.stringify({ ...lesson, ctxview_lesson: 99 }), /newer ctxview/],
    [JSON.stringify({ ...lesson, steps: [{ call: 999, caption: 'Late' }] }), /999/],
    [text.slice(0, text.length / 2), /line \d+/],
  ];
  for (const [content, message] of files) {
    const path = join(scratch(), 'lesson.json');
    writeFileSync(path, content);
    const app = await App.launch(t, { path });
    await app.shows('[role=alert]', message);
    await app.shows('[role=alert]', /lesson\.json/);
    app.quit();
  }
});
