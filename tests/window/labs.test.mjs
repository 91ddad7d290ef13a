import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, homeWith, scratch } from './app.mjs';
import { Log } from './log.mjs';

const TEXT = '[aria-label="The block’s text"]';
/** A text of this many o200k tokens. */
const words = (tokens) => ' word'.repeat(tokens);

async function openLab(t, lab, home) {
  const app = await App.launch(t, { home });
  await app.click('[data-tab=labs]');
  await app.click(`[data-ref="lab:${lab}"]`);
  return app;
}

/** Saves the hand-in, and gives its text and its row as grading has it. */
async function handIn(app) {
  const folder = scratch();
  await app.toHandIn();
  await app.saveAs(join(folder, 'class/a.json'));
  const [{ columns, rows }] = ctxview(folder, 'collect', 'class').groups;
  const [row] = rows;
  return {
    ...row,
    text: readFileSync(join(folder, 'class/a.json'), 'utf8'),
    numbers: Object.fromEntries(columns.map(({ key }, at) => [key, row.values[at]])),
    onWord: columns.filter((_, at) => row.on_word[at]).map(({ key }) => key),
  };
}

test('the window lab reveals each size only after its prediction', async (t) => {
  const app = await openLab(t, 'window');
  for (let block = 1; block <= 8; block++) {
    await app.click(`.editor li:nth-child(${block}) button`);
    await app.fill(TEXT, words(10 * block));
  }
  await app.shows('.editor [data-test=total]', '≈384 tokens');
  await app.shows('[data-done=false]', '○ every block’s source and owner');
  await app.find('[data-test=without_history]:disabled');
  await app.fill('[aria-label="Tokens left without the history"]', '200');
  await app.click('[data-test=without_history]:enabled');
  await app.shows('.editor [data-test=total]', '≈148 tokens');
  await app.find('[aria-label="Tokens left without the history"]:disabled');
  await app.fill('[aria-label="Tokens left without the passages"]', '90');
  await app.click('[data-test=without_passages]:enabled');
  await app.shows('.editor [data-test=total]', '≈334 tokens');
  await app.shows('.left', ['≈148 are left.', '≈334 are left.']);

  const { numbers, tables, onWord, marks } = await handIn(app);
  assert.deepEqual(
    [numbers.tokens, numbers.without_passages, numbers.predicted_without_passages],
    [384, 334, 90],
  );
  assert.deepEqual(tables[0].rows[1], ['user', 'retrieved text', '', '', 20, words(20)]);
  assert.deepEqual([onWord, marks[0].note], [[], 'It lacks every block’s source and owner.']);

  const path = () => app.run(() => document.querySelector('.save input').value);
  const typed = await path();
  await app.fill('[data-test=student]', 'Seat 9');
  await app.click('details summary');
  await app.shows('[data-test=review-text]', /Seat 9/);
  assert.equal(await path(), typed, 'a later change leaves the typed path alone');
});

test('the redesign lab counts a moved section only in the calls that need it', async (t) => {
  const folder = scratch();
  const log = new Log(join(folder, 'main.jsonl')).prompt('Look').read('/lab/orchard/a.py');
  log.read('/lab/orchard/tests/a.py').answer('Done.').prompt('Release it').answer('Done.');
  new Log(join(folder, 'CLAUDE.md')).write(
    ['# A', '# B', '# C'].map((heading) => `${heading}\n${words(96)}\n`).join(''),
  );
  const app = await App.launch(t, { path: log.path, home: homeWith({ reduced_motion: true }) });
  await app.choose('Tools', 'Lab: Redesign');
  await app.fill('.bench .path input', join(folder, 'CLAUDE.md'));
  await app.click('.bench .path button:last-child:enabled');
  await app.shows('.section .number', ['≈101', '≈101', '≈101']);
  await app.choose('Section 2', 'Move to a subfolder');
  await app.fill('[data-test=folder]', 'tests/');
  await app.fill('[data-test=reason]', 'Only for tests');
  await app.choose('Section 3', 'Move to a skill');
  await app.fill('[data-test=description]', words(10));
  await app.fill('[data-test=triggers]', 'deploy, release');
  await app.shows('.task .alert', 'Give a reason for 1 more change.');
  await app.fill('.section:last-child [data-test=reason]', 'Rare');
  await app.shows('.outcome', [
    '≈0 in every call. ≈101 more in 2 calls, from call 3.',
    '≈11 in every call. ≈101 more in 1 call, from call 4.',
  ]);

  const { numbers, onWord, text, marks } = await handIn(app);
  assert.deepEqual([numbers.paid_before, numbers.paid_after], [4 * 303, 4 * 112 + 3 * 101]);
  assert.ok(onWord.includes('paid_after'));
  assert.doesNotMatch(text, /word word|Rare|deploy|CLAUDE|orchard/);
  assert.match(marks[0].note, /held back the file before, the file after, the reasons/);
});

test('a redesign is graded from the texts that the student agrees to, one by one', async (t) => {
  const app = await openLab(t, 'redesign');
  await app.click('.copy');
  await app.choose('Section 1', 'Delete');
  await app.fill('[data-test=reason]', 'It is stale');
  await app.choose('Section 2', 'Delete');
  await app.toHandIn();
  await app.shows('[data-test=unanswered] p', [
    'Question 1 lacks a reason for each change.',
    'Question 2 lacks an answer.',
  ]);
  const DELETED = /the exam board signs/;

  await app.click('[data-share=after]');
  let row = await handIn(app);
  assert.doesNotMatch(row.text, DELETED);
  assert.doesNotMatch(row.text, /stale/);
  assert.deepEqual([row.onWord.includes('after'), row.onWord.includes('before')], [false, true]);
  const claimed = row.numbers;

  await app.click('[data-share=before]');
  await app.click('[data-share=reasons]');
  row = await handIn(app);
  assert.deepEqual([row.numbers, row.onWord], [claimed, []]);
  const [, reason, before, after] = row.tables[0].rows[0];
  assert.match(before, DELETED);
  assert.deepEqual([after, reason], ['Deleted', 'It is stale']);
});

test('a rule is told whether it beats the sliding window, and grading agrees', async (t) => {
  const app = await openLab(t, 'eviction');
  await app.fill('.answer', '5');
  await app.click('[data-test=lock]:enabled');
  await app.shows('[data-test=revealed]', 'Locked. The answer is 2.');
  await app.click('[data-test=next]');
  await app.fill('[data-kind=call] .answer', '14');
  await app.click('[data-test=next]');
  await app.shows('[data-test=verdict]', /Not yet. It has 2 misses/);
  const rule = '[aria-label="Your rule, in Rhai"]';
  await app.fill(rule, 'fn score(block) {\n  block.size\n}');
  await app.shows('.fault', /^Line 2/);
  await app.fill(
    rule,
    'fn score(block) { if block.tool != "" && block.file == "" { -1000 } else { 10 * block.uses - block.idle } }',
  );
  await app.shows('[data-test=verdict]', /Your rule wins. It has 0 misses/);
  await app.shows('.page', /Your rule/);

  const { marks } = await handIn(app);
  assert.deepEqual(
    marks.map(({ points }) => points),
    [1, 1, 6, 0],
  );
});

test('a copy of a bundled lab is an assignment of its own', async (t) => {
  const app = await App.launch(t);
  await app.click('[data-tab=labs]');
  await app.click('[data-ref="copy lab:budget"]');
  await app.click('.step');
  await app.fill('[data-test=task-text]', 'Write our policy.');
  await app.click('[data-test=save]:enabled');
  const file = join(scratch(), 'ours.ctxlesson');
  await app.saveAs(file, '[data-test=own-copy] .save');
  const { assignment, steps } = JSON.parse(readFileSync(file, 'utf8'));
  assert.match(assignment.id, /^[0-9a-f]{10}$/);
  assert.deepEqual(
    [assignment.own_session, steps[0].tasks[0].text, steps[1].tasks[0].answer],
    [true, 'Write our policy.', 'largest'],
  );
});
