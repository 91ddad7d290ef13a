// From an instructor's session to the gradebook.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import JSZip from 'jszip';

import { App, ctxview, homeWith, KEY, scratch } from './app.mjs';
import { Log } from './log.mjs';

const read = (file) => readFileSync(file, 'utf8');
const inLastTask = (selector) => `.task:last-of-type ${selector}`;

async function addQuestion(app, kind, text) {
  const count = (await app.texts('.task')).length;
  await app.choose('Add a question', kind);
  await app.until(async () => (await app.texts('.task')).length, count + 1);
  await app.fill(inLastTask('[data-test=task-text]'), text);
}

async function clickBlock(app, label) {
  await app.zoomTo('blocks');
  const rows = await app.texts('.row .label');
  const found = await app.driver.findElements({ css: '.row .label' });
  await found[rows.findIndex((row) => label.test(row))].click();
}

test('a session becomes an assignment, three hand-ins and a gradebook', async (t) => {
  const folder = scratch();
  const home = homeWith({ reduced_motion: true });
  const log = new Log(join(folder, 'main.jsonl')).prompt('Prune the quince');
  log.read('a.txt', 'word '.repeat(400)).read('b.txt', 'short').answer('Done.');
  const [own, handedOut] = ['own', 'students'].map((name) => join(folder, `${name}.ctxlesson`));
  const zip = new JSZip();
  const deliver = (name, text) => zip.file(`${name}_assignsubmission_file/lab.json`, text);

  await t.test('the instructor sets one question of each kind', async (t) => {
    const app = await App.launch(t, { path: log.path, home });
    await app.restsAt(3, 3);
    await app.press(KEY.home);
    await app.choose('Tools', 'Make a lesson');
    await app.fill('[aria-label="The lesson’s title"]', 'Pruning');
    await app.click('[data-test=add-step]:enabled');
    await app.fill('[aria-label="Notes for the lecturer"]', 'Wait for hands.');
    await addQuestion(app, 'A prediction', 'How large will the largest call be?');
    await app.choose('Or compute it from the session', 'Tokens in the largest call: 6,000');
    await app.shows('[data-test=marking]', 'Any prediction earns the points.');

    await app.press(KEY.escape, KEY.end);
    await app.restsAt(3, 3);
    await app.click('[data-test=add-step]');
    await addQuestion(app, 'A number', 'How much was sent in all?');
    await app.choose('Or compute it from the session', 'Sent in all: 15,000');
    await app.shows('[data-test=marking]', 'From 14,250 to 15,750 is right.');
    await addQuestion(app, 'A choice', 'Who wrote the tool call?');
    await app.fill('[aria-label="Choice 1"]', 'The harness');
    await app.fill('[aria-label="Choice 2"]', 'The model');
    await app.click('[aria-label="Choice 2 is right"]');
    await addQuestion(app, 'Find the call', 'Which call first carries a.txt?');
    await app.fill(inLastTask('[aria-label="The right answer"]'), '2');
    await addQuestion(app, 'Click the block', 'What did the person type?');
    await app.press(KEY.escape);
    await clickBlock(app, /Prune/);
    await app.click('[data-test=use-block]:enabled');
    await addQuestion(app, 'Free text', 'Why does it grow?');
    await app.fill('[aria-label="A model answer"]', 'History is resent.');
    await app.fill(inLastTask('[aria-label=Points]'), '2,5');
    await app.keeps(home, '"points":2.5');

    await app.click('[data-test=save]:enabled');
    await app.click('input[value=masked]');
    await app.find('[data-test=students-copy] .primary:disabled');
    await app.saveAs(own, '[data-test=own-copy] .save');
    await app.saveAs(handedOut, '[data-test=students-copy] .save');
  });

  await t.test('the students’ copy holds no key and no notes', () => {
    const tasksIn = (file) => JSON.parse(read(file)).steps.flatMap((step) => step.tasks);
    assert.deepEqual(
      tasksIn(own).map(({ answer }) => answer),
      ['{peak}', '{sent_so_far@last}', '2', '2', 'b1', 'History is resent.'],
    );
    const fields = new Set(tasksIn(handedOut).flatMap(Object.keys));
    assert.deepEqual([...fields].sort(), [
      'choices',
      'id',
      'kind',
      'points',
      'prediction',
      'shows',
      'text',
      'tolerance',
    ]);
    assert.deepEqual(
      tasksIn(handedOut).flatMap(({ shows }) => shows ?? []),
      ['{peak}'],
    );
    assert.match(read(own), /Wait for hands/);
    assert.doesNotMatch(read(handedOut), /Wait for hands|resent|sent_so_far|15,?000|"notes"/);
  });

  const students = [
    [
      'Ana Right_1',
      { sent: '15k', choice: 2, call: '2', block: /Prune/, why: 'All is sent again.' },
    ],
    ['Bo Wrong_2', { sent: '6,000', choice: 1, call: '3', block: /b\.txt/, why: '=Magic' }],
  ];
  for (const [name, { sent, choice, call, block, why }] of students) {
    await t.test(`${name} answers beside the picture`, async (t) => {
      const app = await App.open(t, handedOut);
      await app.find('[data-test=next]:disabled');
      await app.press(KEY.right);
      await app.shows('[data-test=counter]', []);
      await app.fill('.answer', '9000');
      await app.click('[data-test=lock]:enabled');
      await app.shows('[data-test=revealed]', 'Locked. The answer is 6,000.');
      await app.find('fieldset:disabled .answer');
      await app.restsAt(1, 3);
      await app.click('[data-test=next]');
      await app.restsAt(3, 3);
      await app.fill('[data-kind=number] .answer', sent);
      await app.click(`[data-kind=choice] input[value="${choice}"]`);
      await app.fill('[data-kind=call] .answer', call);
      await app.click('[data-kind=block] [data-test=pick]');
      await clickBlock(app, block);
      await app.shows('[data-test=picked]', block);
      await app.fill('[data-kind=text] .answer', why);
      await app.click('[data-test=next]');
      await app.saveAs(join(folder, `${name}.json`));
      deliver(name, read(join(folder, `${name}.json`)));
    });
  }

  await t.test('the instructor marks by keyboard, and collects again', async (t) => {
    const edited = JSON.parse(read(join(folder, 'Bo Wrong_2.json')));
    for (const answer of edited.answers) Object.assign(answer, { points: 9, right: true });
    edited.answers[5].answer = '';
    deliver('Cy Editor_3', JSON.stringify({ ...edited, total: 7.5 }));
    const download = async (name) => {
      writeFileSync(join(folder, name), await zip.generateAsync({ type: 'nodebuffer' }));
      return join(folder, name);
    };
    const collect = async (name) => {
      const app = await App.launch(t, { home });
      await app.click('[data-tab=labs]');
      await app.click('[data-ref=class]');
      await app.fill('.path input', await download(name));
      await app.click('.path button:last-child:enabled');
      return app;
    };

    let app = await collect('class.zip');
    await app.fill('[data-test=copy] input', own);
    await app.click('[data-test=copy] button:last-child:enabled');
    await app.shows('.marking .note', '2 to mark');
    await app.find('[aria-label="Points for Ana Right"]:focus');
    // Points that are left in the moment of typing them are read only afterwards.
    await app.click('[aria-label="Points for Ana Right"]');
    await app.run(() => {
      document.execCommand('insertText', false, '1,5');
      document.activeElement.blur();
    });
    await app.keeps(home, '"points":1.5');
    await app.click('[aria-label="Points for Ana Right"]');
    await app.press([KEY.control, 'a']);
    await app.press(...'2.5', KEY.enter, ...'0,5', KEY.tab, ...'Say how.');
    await app.shows('.marking .note', []);
    await app.crashOnceKept(home, 'Say how.');

    zip.file('Di Late_4_assignsubmission_file/screen.png', 'PNG');
    app = await collect('class (1).zip');
    await app.find('[aria-busy=false] [data-test=median]');
    assert.doesNotMatch(await app.run(() => document.body.innerHTML), /Ana/);
    await app.click('[data-tab=gradebook]');
    await app.shows('[data-test=key-file] summary', `Graded with ${own}`);
    await app.shows('tbody .number', ['7.5', '1.5', '1', '–']);
    await app.click('input[value=csv]');
    await app.saveAs(join(folder, 'grades.csv'));
    assert.deepEqual(read(join(folder, 'grades.csv')).split('\n').slice(1), [
      "Ana Right,7.5,7.5,1,1,1,1,1,2.5,,On the student's word: Q1.,Ana Right,1",
      "Bo Wrong,1.5,7.5,1,0,0,0,0,0.5,Q6: Say how.,On the student's word: Q1.,Bo Wrong,2",
      "Cy Editor,1,7.5,1,0,0,0,0,0,,On the student's word: Q1.,Cy Editor,3",
      'Di Late,,7.5,,,,,,,,No hand-in that can be read. Sent instead: screen.png.,Di Late,4',
      '',
    ]);
    ctxview(
      home,
      'collect',
      join(folder, 'class (1).zip'),
      '--assignment',
      own,
      '--gradebook',
      'grades.csv',
    );
    assert.equal(read(join(home, 'grades.csv')), read(join(folder, 'grades.csv')));
  });
});
