// A lesson or a talk as slides, read back by ImageMagick and Poppler.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, KEY, scratch } from './app.mjs';
import { writeLesson } from './lessons.mjs';
import { Log, numberedLines } from './log.mjs';

const FORMATS = {
  png: 'Slides, a PNG for each step',
  pdf: 'Slides, PDF',
  gif: 'Slides, an animated GIF',
};
const STATUS = 'dialog .save [role=status]';
/** Of two million. The edges of letters differ a little; one wrong word of a caption is more. */
const MOST_DIFFERENT_PIXELS = 600;

const run = (program, ...words) => execFileSync(program, words, { maxBuffer: Infinity });
const pixelsOf = (...image) => run('convert', ...image, '-depth', '8', 'rgb:-');
const picturesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

function countDifferent(one, other) {
  assert.equal(one.length, other.length);
  const differs = (at) => Math.abs(one[at] - other[at]) > 64;
  let count = 0;
  for (let at = 0; at < one.length; at += 3)
    count += differs(at) || differs(at + 1) || differs(at + 2);
  return count;
}

function assertAlike(one, other, name) {
  const count = countDifferent(one, other);
  assert.ok(count <= MOST_DIFFERENT_PIXELS, `${name}: ${count} pixels differ`);
}

function lessonWith(steps, fields) {
  const blocks = [
    ['system', 'system', 'system', numberedLines('the rules', 60)],
    ['ask', 'user', 'user', 'Count the quinces. 数えて 🍐'],
    ['count', 'assistant', 'assistant', numberedLines('the count', 30)],
    ['again', 'user', 'user', 'And the medlars?'],
    ['none', 'assistant', 'assistant', 'None.'],
  ];
  const calls = [
    { add: ['system', 'ask'], reply: ['count'] },
    { add: ['again'], reply: ['none'] },
  ];
  return writeLesson(blocks, calls, { steps, ...fields });
}

async function openSheet(t, lesson) {
  const app = await App.open(t, lesson, [1024, 768]);
  await app.choose('Tools', 'Export…');
  return app;
}

/** Starts an export, once the sheet has offered a path for the format. */
async function start(app, format, path) {
  await app.choose('Format', FORMATS[format]);
  const offered = () => app.run(() => document.querySelector('dialog .save input').value);
  await app.until(offered, format === 'png' ? /slides$/ : new RegExp(`slides\\.${format}$`));
  await app.trySaving(path, 'dialog .save');
}

async function exportAs(app, format) {
  const path = join(scratch(), `deck.${format}`);
  await start(app, format, path);
  await app.shows(STATUS, `Saved as ${path}`);
  return path;
}

test('each slide is what the presenter shows, whatever the size of the window', async (t) => {
  const steps = [
    { call: 1, caption: 'The whole call.', notes: 'Only for the lecturer.' },
    {
      call: 2,
      zoom: 'tokens',
      highlight: ['ask'],
      question: 'Tokens?',
      caption: '窓のトークン 🍐',
    },
    { call: 2, zoom: 'text', panel: 'loop', highlight: ['again'], caption: 'A panel.' },
    { call: 2, view: 'profile', caption: 'The profile.' },
    { call: 2, view: 'eviction', budget: 900, caption: 'Eviction.' },
    { call: 2, view: 'compare', against: { call: 1 }, caption: 'Two calls.' },
  ];
  const app = await openSheet(t, lessonWith(steps));
  const pictures = picturesIn(await exportAs(app, 'png'));
  const pdf = await exportAs(app, 'pdf');

  assert.deepEqual(
    pictures.map((path) => run('identify', '-format', '%f %m %wx%h', path).toString()),
    [1, 2, 3, 4, 5, 6, 7].map((number) => `slide-00${number}.png PNG 1920x1080`),
  );
  assert.match(run('pdfinfo', pdf).toString(), /Pages: +7\n[^]*Page size: +960 x 540/);
  const page = join(scratch(), 'page');
  run('pdftocairo', '-png', '-f', '3', '-singlefile', '-r', '144', pdf, page);
  assertAlike(pixelsOf(`${page}.png`), pixelsOf(pictures[2]), 'page 3');

  await app.closeSheet();
  await app.restsAt(1, 2);
  assert.deepEqual(await app.texts('iframe, [data-privacy=masked]'), []);
  await app.present([1920, 1080]);
  const screenshot = join(scratch(), 'screen.png');
  for (const [at, picture] of pictures.entries()) {
    await app.rests(`[data-beat="${at + 1}/7"]`);
    await app.rests();
    await app.screenshot(screenshot);
    assertAlike(pixelsOf(picture), pixelsOf(screenshot), `slide ${at + 1}`);
    await app.press(KEY.pageDown);
  }
});

test('an animation holds each step, and moves between two calls', async (t) => {
  const steps = [
    { call: 1, caption: 'Short.' },
    { call: 2, caption: 'This caption has many more words, and so it takes longer to read.' },
  ];
  const app = await openSheet(t, lessonWith(steps));
  const pictures = picturesIn(await exportAs(app, 'png'));
  const gif = await exportAs(app, 'gif');

  const delays = run('identify', '-format', '%T ', gif).toString().trim().split(' ').map(Number);
  assert.deepEqual(delays, [230, ...Array(19).fill(10), 525]);
  const frame = (at) => pixelsOf(`${gif}[0-${at}]`, '-flatten');
  const [first, between, last] = [0, 14, 20].map(frame);
  assertAlike(first, pixelsOf(pictures[0]), 'the first frame');
  assertAlike(last, pixelsOf(pictures[1]), 'the last frame');
  for (const other of [frame(1), last])
    assert.ok(countDifferent(between, other) > 10 * MOST_DIFFERENT_PIXELS);
});

test('CJK and emoji are drawn, on a slide and in a figure of the command line', async (t) => {
  // Boxes for missing glyphs would be the same for both texts of a pair.
  const texts = ['上下文', '日本語', '🍐🇯🇵', '🐍🇧🇷'].map((text) => `a -> ${text}`);
  const app = await openSheet(t, lessonWith(texts.map((caption) => ({ call: 1, caption }))));
  const slides = picturesIn(await exportAs(app, 'png'));
  const captions = slides.map((path) => pixelsOf(path, '-crop', '1920x120+0+940'));
  const figures = texts.map((title) => {
    const folder = scratch();
    ctxview(folder, 'export', lessonWith([], { title }), '--format', 'png', '-o', 'call.png');
    return pixelsOf(join(folder, 'call.png'));
  });
  for (const [chinese, japanese, pear, snake] of [captions, figures]) {
    assert.ok(countDifferent(chinese, japanese) > 500);
    assert.ok(countDifferent(pear, snake) > 500);
  }
});

test('a talk has its cards, and nothing of a real session’s words or a lesson’s secret', async (t) => {
  const folder = scratch();
  const logOf = (word) => {
    const log = new Log(join(folder, `${word}.jsonl`));
    return log.prompt(`password = "${word}"`).read(`/${word}`, word).answer(word).path;
  };
  const lessonOf = (name, word) => {
    const blocks = [['ask', 'user', 'user', `${name} = "${word} ${word} 42"`]];
    const steps = [{ call: 1, zoom: 'text', caption: 'A secret.', notes: word }];
    return writeLesson(blocks, [{ add: ['ask'] }], { steps });
  };
  // The two words of a pair have as many tokens, so only their letters could tell the slides apart.
  const words = ['red', 'cat'];
  const parts = [
    ...words.map((word) => ({ ref: logOf(word), first: 2 })),
    ...['password', 'pet'].flatMap((name) => words.map((word) => ({ ref: lessonOf(name, word) }))),
    { folder },
    { ref: join(folder, 'gone.jsonl') },
  ];
  const talk = join(folder, 'week.ctxtalk');
  writeFileSync(talk, JSON.stringify({ ctxview_talk: 1, title: 'Week', parts }));
  const app = await App.launch(t, { path: talk });
  await app.click('[data-test=slides]');
  await app.shows('[data-test=slide-privacy]', /masked as the room sees them/);
  const slides = picturesIn(await exportAs(app, 'png')).map((path) => pixelsOf(path));

  assert.equal(slides.length, 6 * 2 + 3);
  assert.equal(countDifferent(slides[1], slides[3]), 0);
  assert.equal(countDifferent(slides[5], slides[7]), 0);
  assert.ok(countDifferent(slides[9], slides[11]) > 0, 'what is no secret is shown');

  await app.closeSheet();
  await app.press(KEY.f5);
  await app.resize(1920, 1080);
  await app.shows('[data-test=slides]', []);
  const screenshot = join(folder, 'screen.png');
  await app.screenshot(screenshot);
  assertAlike(slides[0], pixelsOf(screenshot), 'the first card');
});

test('Cancel saves nothing, and a file is replaced only after a question', async (t) => {
  const app = await openSheet(t, 'lesson:the-bill');
  const path = join(scratch(), 'deck.gif');
  await start(app, 'gif', path);
  await app.shows(STATUS, /[1-9] slides? drawn/);
  await app.click('[data-test=cancel]');
  await app.shows(STATUS, 'Cancelled. Nothing is saved.');
  assert.equal(existsSync(path), false);
  assert.deepEqual(await app.texts('iframe'), []);

  writeFileSync(path, 'mine');
  await start(app, 'pdf', path);
  await app.shows(STATUS, /is already there\. Replace it\?/);
  assert.equal(readFileSync(path, 'utf8'), 'mine');
  await app.click('[data-test=replace]');
  await app.shows(STATUS, `Saved as ${path}`);
  assert.match(readFileSync(path, 'latin1'), /^%PDF/);
});
