import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, homeWith, KEY, scratch } from './app.mjs';
import { Log } from './log.mjs';

const SECRET = ['sk', 'ant', 'api03', 'Zq7Xw9'.repeat(8)].join('-');

test('a real log becomes a lesson, a lab, a hand-in and a row of the class table', async (t) => {
  const folder = scratch();
  const log = new Log(join(folder, 'main.jsonl')).prompt(`Prune the quince with ${SECRET}`);
  log
    .read('a.txt', 'word '.repeat(400))
    .read('b.txt', 'word '.repeat(400))
    .read('later.txt', 'afterwards');
  log.answer('Done.');
  const original = readFileSync(log.path, 'utf8');
  const home = homeWith({ reduced_motion: true });
  const lesson = join(folder, 'pruning.ctxlesson');

  await t.test('the instructor writes steps, and a crash loses none', async (t) => {
    let app = await App.launch(t, { path: log.path, home });
    await app.restsAt(4, 4);
    await app.press(KEY.left);
    await app.choose('Tools', 'Make a lesson');
    await app.fill('[aria-label="The lesson’s title"]', 'Pruning');
    await app.click('[data-tab=lesson]');
    await app.fill('[aria-label="The first call"]', '2');
    await app.fill('[aria-label="The last call"]', '3');
    await app.click('[data-test=add-step]:enabled');
    await app.fill('[aria-label="The caption"].field', 'It has grown to {tokens}.');
    await app.fill('[aria-label="A question to the room, asked first"]', 'How large is it now?');
    await app.crashOnceKept(home, 'How large');

    app = await App.launch(t, { path: log.path, home });
    await app.choose('Tools', 'Make a lesson');
    await app.shows('.step', '1. It has grown to 6,000.');
    await app.click('[data-test=save]:enabled');
    await app.click('input[value=masked]');
    await app.mask('quince');
    await app.shows('[data-test=review-text]', /Prune the \[hidden] with \[key]/);
    await app.saveAs(lesson);
    assert.match(readFileSync(lesson, 'utf8'), /Prune the \[hidden] with \[key]/);
    assert.doesNotMatch(readFileSync(lesson, 'utf8'), /quince|Zq7Xw9|afterwards/);
    assert.equal(readFileSync(log.path, 'utf8'), original);
    const counts = (file) =>
      ctxview(folder, 'report', file).calls.map((call) => [call.tokens, call.categories]);
    assert.deepEqual(counts(lesson), counts(log.path).slice(1, 3));
  });

  await t.test('a student steps through it, does the budget lab and hands it in', async (t) => {
    const app = await App.launch(t, { path: lesson });
    await app.shows('.caption strong', 'How large is it now?');
    await app.press(KEY.pageDown);
    await app.shows('.caption strong', 'It has grown to 6,000.');
    await app.choose('Tools', 'Lab: Budget');
    await app.click('[data-test=fill]');
    await app.shows('.tenants [data-tenant=total] .tokens', '6,000');
    await app.fill('[aria-label="Your limit: Tool results"]', '600');
    await app.shows('.limits [data-tenant=results] .verdict', 'Call 2');
    await app.toHandIn();
    await app.click('[data-test=previous]');
    await app.fill('.answer', 'Results grow.');
    await app.toHandIn();
    await app.fill('[data-test=student]', 'seat 7');
    await app.saveAs(join(folder, 'class/7.json'));
    assert.doesNotMatch(readFileSync(join(folder, 'class/7.json'), 'utf8'), /Prune|a\.txt/);
  });

  await t.test('the instructor collects the class', async (t) => {
    new Log(join(folder, 'class/damaged.json')).write('{"ctxview_hand_in": 1,');
    const app = await App.launch(t, { home });
    await app.click('[data-tab=labs]');
    await app.click('[data-ref=class]');
    await app.fill('.path input', join(folder, 'class'));
    await app.click('.path button:last-child:enabled');
    await app.shows('[data-test=median]', 'Median 6,000, of 1');
    assert.doesNotMatch(await app.run(() => document.body.innerHTML), /seat 7/);
    await app.click('[data-tab=table]');
    await app.shows('tbody tr > :nth-child(-n + 4)', ['seat 7', '6,000*', '5,000*', '2*']);
    await app.saveAs(join(folder, 'class.csv'));
    assert.match(
      readFileSync(join(folder, 'class.csv'), 'utf8'),
      /seat 7,7.json,budget,6000,.*Results grow/,
    );
    await app.click('[data-tab=unread]');
    await app.shows('.unread', /damaged.json: it is a damaged hand-in/);
  });
});
