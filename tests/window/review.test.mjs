// Nothing private leaves the window unasked.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, ctxview, homeWith, scratch } from './app.mjs';
import { Log } from './log.mjs';

const TEXT = '[data-test=review-text]';
const read = (file) => readFileSync(file, 'utf8');

async function launch(t) {
  const log = new Log(join(scratch(), 'main.jsonl'));
  log.prompt('Ask Mary Jones about the quince').read('quince.env', 'DB_PW=swordfish');
  log.answer('The quince takes swordfish.');
  const home = homeWith({ reduced_motion: true });
  const app = await App.launch(t, { path: log.path, home });
  await app.restsAt(2, 2);
  return { app, log, home };
}

test('an export and a lesson hold no words unless asked', async (t) => {
  const { app, home } = await launch(t);
  const assertWordless = async (name) => {
    await app.saveAs(join(home, name));
    assert.doesNotMatch(read(join(home, name)), /quince|Jones|swordfish/, name);
  };
  await app.choose('Tools', 'Export…');
  await assertWordless('page.html');
  await app.choose('Format', 'A figure, SVG');
  await app.holds('.save input', join(home, 'call.svg'));
  await assertWordless('call.svg');
  await app.closeSheet();

  await app.choose('Tools', 'Make a lesson');
  await app.click('[data-test=save]:enabled');
  await assertWordless('lesson.ctxlesson');
});

test('a suspect is masked at one click, in every export, the presenter and the hand-in', async (t) => {
  const { app, log, home } = await launch(t);
  await app.choose('Tools', 'Export…');
  await app.click('input[value=masked]');
  await app.shows(TEXT, /Ask Mary Jones about.*DB_PW=\[secret].*takes \[secret]/);
  await app.click('[data-test=hidden]');
  await app.shows('.hidden li', 'swordfish 2× · shown as [secret]');
  await app.click('[data-test=suspects]');
  await app.click('[aria-label="Mask Mary Jones"]');
  await app.shows(TEXT, /Ask \[hidden] about/);
  await app.saveAs(join(home, 'page.html'));
  assert.match(read(join(home, 'page.html')), /quince/);
  assert.doesNotMatch(read(join(home, 'page.html')), /Jones|swordfish/);
  await app.closeSheet();

  ctxview(home, 'export', log.path, '--format', 'lesson', '--text', 'full', '-o', 'full.json');
  assert.match(read(join(home, 'full.json')), /Ask \[hidden] about/);

  await app.choose('Tools', 'Lab: Budget');
  await app.click('[data-test=fill]');
  await app.fill('[aria-label="Your limit: Tool results"]', '600');
  await app.toHandIn();
  await app.click('[data-test=previous]');
  await app.fill('.answer', 'Mary Jones said swordfish.');
  await app.toHandIn();
  await app.click('[data-test=transcript]');
  await app.shows(TEXT, /\[hidden] said \[secret].*Ask \[hidden] about/);
  await app.saveAs(join(home, 'hand-in.json'));
  assert.doesNotMatch(read(join(home, 'hand-in.json')), /Jones|swordfish/);
  await app.click('[data-test=close-assignment]');

  await app.present([1280, 800]);
  await app.press('r');
  await app.rests('[data-privacy=masked]');
  await app.zoomTo('text');
  await app.shows('.letters', /Ask \[hidden] about the quince/);
  await app.zoomTo('blocks');
  await app.shows('.row .label', /Ask \[hidden] about the quince/);
});

test('a selection is masked around its stand-ins, and a mistyped phrase is pointed out', async (t) => {
  const { app } = await launch(t);
  await app.choose('Tools', 'What masking hides…');
  await app.shows(TEXT, /The quince takes \[secret]/);
  await app.run((root) => {
    const reply = [...document.querySelectorAll(`${root} p`)].find((p) =>
      /takes/.test(p.textContent),
    );
    const words = [...reply.childNodes].find((node) => /quince/.test(node.textContent));
    getSelection().setBaseAndExtent(words, 6, reply, reply.childNodes.length);
  }, TEXT);
  await app.click('[data-test=mask-selection]');
  await app.shows(TEXT, /The \[hidden] \[secret]/);
  await app.mask('quinze');
  await app.shows('dialog [role=alert]', /“quinze” stands nowhere/);
  await app.click('[aria-label="Unmask quince takes"]');
  await app.shows(TEXT, /The quince takes/);
});

test('a secret that a live session gives away later is hidden in the earlier blocks too', async (t) => {
  const { app, log } = await launch(t);
  await app.present([1280, 800]);
  await app.press('r');
  await app.zoomTo('text');
  await app.shows('.letters', /about the quince/);
  log.prompt('WIFI_PASSWORD=quince').answer('Noted.');
  await app.restsAt(3, 3);
  await app.shows('.letters', /about the \[secret]/);
  await app.zoomTo('blocks');
  await app.shows('.row .label', /about the \[secret]/);
});

test('a number is read as people type it, or gets a message', async (t) => {
  const app = await App.launch(t, { path: 'lab:budget' });
  await app.click('[data-test=fill]');
  const field = '[aria-label="Your limit: The whole call"]';
  for (const [typed, meant] of [
    ['10.000', '10000'],
    ['1,500', '1500'],
    ['8 000', '8000'],
    ['9k', '9000'],
  ]) {
    await app.fill(field, typed);
    await app.holds(field, meant);
  }
  await app.fill(field, '1.500k');
  await app.shows('.limits [role=alert]', /could mean 1500 or 1500000/);
  await app.holds(field, '1.500k');
  await app.shows('.limits [data-tenant=total] .verdict', '');
});

test('a free text that is only a number is masked in the hand-in too', async (t) => {
  const log = new Log(join(scratch(), 'main.jsonl')).prompt('Look');
  const app = await App.open(t, log.read('a.env', 'DB_PW=48291357').answer('Done.').path);
  await app.choose('Tools', 'Lab: Budget');
  await app.toHandIn();
  await app.click('[data-test=previous]');
  await app.fill('.answer', '48291357');
  await app.toHandIn();
  const file = join(scratch(), 'hand-in.json');
  await app.saveAs(file);
  assert.equal(JSON.parse(read(file)).answers[3].answer, '[secret]');
});
