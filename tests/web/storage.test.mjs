import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { scratch } from '../window/app.mjs';
import { hostPage, logIn, WebPage, WITH_HANDLES } from './web-page.mjs';

async function openTool(page, log, tool) {
  await page.pick(log.path);
  await page.rests();
  await page.choose('Tools', tool);
}

async function openPhrases(page, log) {
  await openTool(page, log, 'What masking hides…');
  await page.click('[data-test=phrases]');
}

/** In Chromium, every file on the disk shares the storage of a page from the disk. */
function anotherFile() {
  const path = join(scratch(), 'other.html');
  writeFileSync(path, '<p>Another page');
  return pathToFileURL(path).href;
}

async function storageSeenFrom(address, page) {
  const own = await page.driver.getWindowHandle();
  await page.driver.switchTo().newWindow('tab');
  await page.driver.get(address);
  const seen = await page.run(async () => {
    const result = (request) =>
      new Promise((done) => (request.onsuccess = () => done(request.result)));
    const database = await result(indexedDB.open('ctxview'));
    const all = (name) => result(database.transaction(name).objectStore(name).getAll());
    return { files: await all('files'), folders: await all('folders') };
  });
  await page.driver.switchTo().window(own);
  return seen;
}

/** No driver reaches a real dialog, so one that notes its id gives the folder that is dropped next. */
async function chooseInDialog(page, button, folder) {
  await page.run(() => {
    window.showDirectoryPicker = ({ id }) =>
      new Promise((done) => {
        window.dialog = id;
        const take = (event) => {
          event.preventDefault();
          event.stopImmediatePropagation();
          done(event.dataTransfer.items[0].getAsFileSystemHandle());
        };
        addEventListener('drop', take, { capture: true, once: true });
      });
    window.dialog = null;
  });
  await page.click(button);
  await page.until(() => page.run(() => window.dialog !== null), true);
  await page.drop(folder);
  return page.run(() => window.dialog);
}

test('a folder is remembered by its dialog, and no other page gets it', WITH_HANDLES, async (t) => {
  const [first, second] = [join(scratch(), 'projects'), join(scratch(), 'projects')];
  logIn(first, 'Prune the pear');
  logIn(second, 'Water the beds');
  const { origin } = await hostPage(t);
  const page = await WebPage.start(t, `${origin}/ctxview.html`);
  await page.shows('[data-test=following]', /remembers most/);
  const dialogs = [await chooseInDialog(page, '[data-test=open-folder]', first)];
  await page.shows('.session', /Prune/);
  dialogs.push(await chooseInDialog(page, '[data-test=open-folder]', second));
  await page.shows('.place', ['projects', 'projects (2)']);
  assert.deepEqual((await storageSeenFrom(`${origin}/other.html`, page)).folders, [
    { name: 'projects', dialog: dialogs[0] },
    { name: 'projects (2)', dialog: dialogs[1] },
  ]);

  await page.reload();
  await page.shows('.place', ['projects', 'projects (2)']);
  await page.click('[aria-label="Forget projects"]');
  await page.shows('.place', 'projects (2)');
  await page.reload();
  await page.shows('.place', 'projects (2)');
  assert.equal(await chooseInDialog(page, '[data-test=open-again]', second), dialogs[1]);
  await page.shows('.session', /Water/);
  await page.shows('.place', 'projects (2)');
});

test('from a disk, nothing of a folder is stored', WITH_HANDLES, async (t) => {
  const [chosen, dropped] = [scratch(), scratch()];
  for (const folder of [chosen, dropped]) logIn(folder, 'Prune the pear');
  const page = await WebPage.start(t);
  await chooseInDialog(page, '[data-test=open-folder]', chosen);
  await page.shows('.session', /Prune/);
  await page.drop(dropped);
  await page.until(async () => (await page.texts('.session')).length, 2);
  assert.deepEqual((await storageSeenFrom(anotherFile(), page)).folders, []);
});

test('masked phrases come back with their log, and with no other of its name', async (t) => {
  const [own, other] = ['Graft the quince', 'Sell the quince'].map((it) => logIn(scratch(), it));
  const page = await WebPage.start(t);
  await openPhrases(page, own);
  await page.mask('quince');
  await page.reload();
  await openPhrases(page, own);
  await page.shows('.phrases strong', /quince/);
  await page.reload();
  await openPhrases(page, other);
  await page.shows('.phrases strong', []);
});

test('the masked phrases of a plain text survive a reload', async (t) => {
  const text = { path: join(scratch(), 'CLAUDE.md') };
  writeFileSync(text.path, 'Graft the quince in March.');
  const page = await WebPage.start(t);
  await openPhrases(page, text);
  await page.mask('quince');
  await page.reload();
  await openPhrases(page, text);
  await page.shows('.phrases strong', /quince/);
});

test('a lab’s answers are sealed by the session that they are about', WITH_HANDLES, async (t) => {
  const [own, other] = ['Graft the quince', 'Sell the quince'].map((it) => logIn(scratch(), it));
  const page = await WebPage.start(t);
  const openLab = (log) => openTool(page, log, 'Lab: Budget');
  await openLab(own);
  await page.toHandIn();
  await page.fillForGood('[data-test=student]', 'Seat 9');
  const { files } = await storageSeenFrom(anotherFile(), page);
  assert.ok(files.length > 0);
  const decoded = files.map(({ text }) => Buffer.from(text, 'base64').toString('latin1'));
  assert.doesNotMatch(JSON.stringify([files, decoded]), /Seat 9|main.jsonl|drafts/);

  // A page that knows the log's name, and runs the same code, is still at the first question.
  await page.reload();
  await openLab(other);
  await page.find('[data-test=previous]:disabled');
  await page.reload();
  await openLab(own);
  await page.holds('[data-test=student]', 'Seat 9');
});
