import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, homeWith, KEY, scratch } from './app.mjs';
import { Log } from './log.mjs';
import { planTour } from './tour.mjs';

// Each secret holds this mark, so that any remnant of one is found.
const MARK = 'Zq7Xw9';
const KEY_TEXT = ['sk', 'ant', 'api03', MARK.repeat(8)].join('-');
const SECRETS = [
  `ANTHROPIC_API_KEY=${KEY_TEXT}`,
  `Authorization: Bearer ${MARK.repeat(5)}`,
  `password = "${MARK}!"`,
  `write to ${MARK}@example.org`,
  `drwxr-xr-x 2 ${MARK} staff`,
].join('\n');
const FOLDER = `/home/${MARK}/orchard`;
const PROSE = 'quince';
const OTHER_PROSE = 'medlar';
const PRIVATE_FILE = `${FOLDER}/${PROSE}.env`;

function plantedSession(folder) {
  const log = new Log(join(folder, 'main.jsonl'), { cwd: FOLDER });
  log.prompt(`Use ${KEY_TEXT} for the ${PROSE}`);
  log.read(PRIVATE_FILE, `${PROSE}\n${SECRETS}\n${'a line of settings\n'.repeat(300)}`);
  log.read(
    PRIVATE_FILE,
    `${PROSE}\n${SECRETS.replaceAll(MARK, `${MARK}2`)}\n${'a line of settings\n'.repeat(300)}more`,
  );
  log.read(`${FOLDER}/CLAUDE.md`, `Mind the ${PROSE}.\n${SECRETS}`);
  log.write(`{"broken": "${KEY_TEXT}\n`);
  log.answer(`The ${PROSE} is set up with ${KEY_TEXT}.`);
  log.prompt(`Mail ${MARK}@example.org about the ${PROSE}`).answer('Sent.');
  return log;
}

/** Its title, its files and their texts all differ from the first session's. */
function plantOtherSession(folder) {
  const cwd = `/home/${MARK}3/pond`;
  new Log(join(folder, 'other.jsonl'), { sessionId: 'other', cwd })
    .prompt(`Ask ${MARK}3@example.org for ${OTHER_PROSE}`)
    .read(`${FOLDER}/CLAUDE.md`, `${OTHER_PROSE} ${MARK}3@example.org\n${SECRETS}`)
    .read(`${cwd}/${OTHER_PROSE}/AGENTS.md`, SECRETS.replaceAll(MARK, `${MARK}3`))
    .answer('Asked.');
}

/** Notes every word that is ever put on the page while presenting, if only for a moment. */
function recordPage() {
  window.recorded = new Set();
  const note = () => {
    if (document.querySelector('.presenting'))
      window.recorded.add(document.body.innerHTML).add(document.body.textContent);
  };
  const everything = { subtree: true, childList: true, characterData: true, attributes: true };
  new MutationObserver(note).observe(document.body, everything);
}

/** The words of every view, zoom, filter and panel, and of every block as text and as tokens. */
async function wordsOfTour(app, tour) {
  const look = async (...keys) => {
    await app.press(...keys);
    await app.rests();
  };
  await look('/');
  await look(...'ant-api', KEY.enter);
  await app.shows('.answer strong', /Present/);
  await app.zoomTo('text');
  for (let block = 0; block < 9; block++) await look(KEY.down);
  await app.zoomTo('tokens');
  for (let block = 0; block < 9; block++) await look(KEY.up);
  await look('e', ...'[['.repeat(10));
  for (let block = 0; block < 9; block++) await look(KEY.down);
  await tour();
  await look('c');
  await app.shows('.head p', /call \d of [56],.*call 3 of 3$/);
  await look('s');
  const pages = await app.run(() => [...window.recorded]);
  await app.run(() => window.recorded.clear());
  return pages.join('\n');
}

function assertLacks(pages, word) {
  const at = pages.search(new RegExp(word, 'i'));
  assert.equal(at, -1, pages.slice(Math.max(0, at - 80), at + 40));
}

/** Chips cut a word into pieces, which only the text has side by side. */
const readPage = () => document.body.innerHTML + document.body.textContent;

test('planted secrets never reach the page, prose only on request, and counts stay', async (t) => {
  const folder = join(scratch(), MARK);
  const log = plantedSession(folder);
  plantOtherSession(folder);
  const app = await App.launch(t, { path: folder, home: homeWith({ reduced_motion: true }) });
  await app.click('.session[title$="main.jsonl"]');
  await app.restsAt(5, 5);
  await app.zoomTo('blocks');
  await app.shows('.row .label', new RegExp(MARK));
  const tour = await planTour(app);
  await app.press('c');
  await app.choose('The other session', `Ask ${MARK}3@example.org for ${OTHER_PROSE}`);
  await app.shows('.head h2', new RegExp(OTHER_PROSE));
  await app.zoomTo('blocks');
  await app.press('a');
  await app.rests('.row .tokens');
  const counts = await app.texts('.row .tokens');
  await app.run(recordPage);

  await app.present([1920, 1080]);
  await app.find('[data-privacy=structure]');
  assert.deepEqual(await app.texts('.row .tokens'), counts);
  const structure = await wordsOfTour(app, tour);
  assertLacks(structure, MARK);
  assertLacks(structure, PROSE);
  assertLacks(structure, OTHER_PROSE);

  await app.press('r');
  await app.rests('[data-privacy=masked]');
  log.prompt(`And ${KEY_TEXT}`).answer(SECRETS);
  await app.restsAt(6, 6);
  const masked = await wordsOfTour(app, tour);
  assertLacks(masked, MARK);
  assert.match(masked, new RegExp(PROSE));
  assert.match(masked, new RegExp(OTHER_PROSE));

  await app.press('n');
  await app.inNotes(async () => {
    await app.shows('.now h1', /tokens are new/);
    assertLacks(await app.run(readPage), MARK);
  });

  await app.press(KEY.escape);
  await app.rests('[data-privacy=masked] header h1');
  await tour(async () => assertLacks(await app.run(readPage), MARK));
});
