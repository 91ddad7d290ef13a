// A canvas has no text to search, so these tests compare the pictures of logs that differ only in words.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { App, homeWith, KEY, scratch } from './app.mjs';
import { blocksOf } from './lessons.mjs';
import { Log } from './log.mjs';
import { fingerprint } from './room.mjs';

const WORDS = {
  original: { prose: 'apple', secret: 'winter' },
  'other-secret': { prose: 'apple', secret: 'summer' },
  'other-words': { prose: 'lemon', secret: 'summer' },
};
const LOOKS = ['whole', 'closer', 'closest', 'text', 'tokens', 'ids'];

function writeLog(folder, name, { prose, secret }) {
  const log = new Log(join(folder, `${name}.jsonl`), { sessionId: name });
  // Its tokenizer is public, and the ids of tokens spell a secret too.
  log.model = 'gpt-5';
  const notes = `The ${prose} store opens with ${secret} only.\n`.repeat(40);
  log.prompt(`Open the ${prose} store`).read('notes.txt', `${notes}DB_PASSWORD=${secret}`);
  return log.answer(`The ${prose} store took ${secret} at once.`);
}

/** What the picture draws at each of `LOOKS`: the pixels of Whole, and the elements of the others. */
async function picturesOf(app) {
  const pictures = {};
  const readElements = () => document.querySelector('.picture').innerHTML;
  await app.zoomTo('whole');
  for (const look of LOOKS) {
    if (look.startsWith('close')) await app.press(...(look === 'closer' ? '+' : '++'));
    else if (look === 'ids') await app.press('t');
    else await app.zoomTo(look);
    await app.rests(look.startsWith('close') ? '.whole.zoomed' : '.picture');
    const isWhole = (await app.zoom()) === 'whole';
    pictures[look] = isWhole ? (await app.run(fingerprint)).canvases : await app.run(readElements);
  }
  await app.press('t');
  return pictures;
}

test('no masked word is drawn at any zoom, and no word at all with only the structure', async (t) => {
  const folder = scratch();
  const logs = Object.entries(WORDS).map(([name, words]) => writeLog(folder, name, words));
  const counts = logs.map(({ path }) => blocksOf(path, 2).map(({ tokens }) => tokens));
  assert.deepEqual(counts, [counts[0], counts[0], counts[0]]);

  const app = await App.launch(t, { path: folder, home: homeWith({ reduced_motion: true }) });
  const seen = [];
  for (const name of Object.keys(WORDS)) {
    await app.click(`.session[title$="${name}.jsonl"]`);
    await app.restsAt(2, 2);
    const full = await picturesOf(app);
    await app.present([1280, 800]);
    await app.rests('[data-privacy=structure]');
    const structure = await picturesOf(app);
    await app.press('r');
    await app.rests('[data-privacy=masked]');
    seen.push({ full, structure, masked: await picturesOf(app) });
    await app.press(KEY.escape);
    await app.click('[data-test=unmask]');
    await app.rests('[data-privacy=full]');
    await app.press(KEY.backspace);
  }

  const [original, otherSecret, otherWords] = seen;
  assert.match(original.masked.ids, /data-id="\d+"/);
  for (const look of LOOKS) {
    assert.notDeepEqual(otherSecret.full[look], original.full[look], `${look} in full`);
    assert.deepEqual(otherSecret.masked[look], original.masked[look], `${look}, masked`);
    assert.notDeepEqual(otherWords.masked[look], original.masked[look], `${look}, masked`);
    assert.deepEqual(otherWords.structure[look], original.structure[look], `${look}, structure`);
  }
});
