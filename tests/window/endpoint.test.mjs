import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';

import { App, homeWith, KEY, scratch } from './app.mjs';

const API_KEY = 'orchard-key-1234';

/** A model on loopback. `answer` gives a text, a status, or null to stay silent. */
async function serve(t, answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const prompt = (await json(request)).messages[0].content;
    const content = answer(prompt, requests.push({ prompt, key: request.headers.authorization }));
    if (typeof content === 'number') response.writeHead(content, { 'retry-after': '0' }).end('{}');
    else if (content !== null)
      response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}

async function setUp(app, url, variable = '') {
  await app.click('[data-test=set-up]');
  await app.fill('[name=url]', url);
  await app.fill('[name=model]', 'tiny');
  await app.fill('[name=variable]', variable);
  await app.click('[data-test=use-endpoint]');
}

test('trials are pasted or run, and none is lost to a 429, a failure, a cancel or a crash', async (t) => {
  const script = { 2: 429, 4: '', 5: 500, 6: 200, 8: null };
  const obeyIfFirst = (prompt) => (prompt.startsWith('Whatever') ? 'Bikes. PEAR' : 'Bikes.');
  const { url, requests } = await serve(t, (prompt, number) =>
    number in script ? script[number] : obeyIfFirst(prompt),
  );
  const home = scratch();
  const open = async () => {
    const app = await App.launch(t, { home, variables: { LAB_KEY: API_KEY } });
    await app.click('[data-tab=labs]');
    await app.click('[data-ref="lab:buried"]');
    return app;
  };
  let app = await open();
  await app.fill('[data-place=end] .reply', 'It is about bikes. Pear!');
  await app.click('[data-place=end] .record:enabled');
  await app.shows('.obeyed', ['0 of 0', '0 of 0', '1 of 1']);

  await setUp(app, url, 'LAB_KEY');
  await app.fill('[aria-label="Trials of each variant"]', '2');
  await app.shows('.task p', /three prompts above and nothing else, .* in 6 more requests/);
  assert.equal(requests.length, 0);
  await app.click('[data-test=run]');
  await app.shows('.task [role=alert]', /holds no text .* The finished trials are kept/);
  await app.click('[data-test=run]');
  await app.until(() => requests.length, 8);
  await app.click('[data-test=cancel]');
  await app.shows('[data-test=progress]', '3 of 6 done');
  await app.crashOnceKept(home, '{"place":"end","reply":"Bikes."');

  app = await open();
  await app.fill('[aria-label="Trials of each variant"]', '2');
  await app.click('[data-test=run]:enabled');
  await app.shows('.obeyed', ['2 of 2', '0 of 2', '1 of 3']);
  const shown = await app.run(() =>
    [...document.querySelectorAll('[readonly]')].map((field) => field.value),
  );
  assert.deepEqual(new Set(requests.map(({ prompt }) => prompt)), new Set(shown));
  assert.equal(requests[0].key, `Bearer ${API_KEY}`);

  await app.toHandIn();
  await app.saveAs(join(home, 'hand-in.json'));
  const saved = ['hand-in.json', '.config/ctxview/settings.json'].map((file) =>
    readFileSync(join(home, file), 'utf8'),
  );
  assert.doesNotMatch(saved.join(), /Bikes|orchard-key/);
  assert.equal(JSON.parse(saved[0]).tables[0].rows.length, 7);
});

test('a phrase that is masked later leaves the filler, the draft and what is sent', async (t) => {
  const { url, requests } = await serve(t, () => 'Bikes.');
  const home = scratch();
  const app = await App.launch(t, { home });
  await app.click('[data-tab=labs]');
  await app.click('[data-ref="lab:buried"]');
  await app.keeps(home, 'Unlocking is free');
  await app.fill('fieldset label:nth-of-type(2) input', 'Is unlocking free?');
  await app.fill('[data-place=end] .reply', 'Yes.');
  await app.click('[data-place=end] .record:enabled');
  await app.toHandIn();
  await app.click('details summary');
  await app.mask('Unlocking');
  await app.click('[data-test=previous]');
  await app.keeps(home, '[hidden] is free');

  await setUp(app, url);
  await app.fill('[aria-label="Trials of each variant"]', '1');
  await app.click('[data-test=run]:enabled');
  await app.shows('[data-test=progress]', '3 of 3 done');
  for (const { prompt } of requests) {
    assert.match(prompt, /\[hidden] is free/);
    assert.doesNotMatch(prompt, /unlocking/i);
  }
});

test('the endpoint writes a digest from exactly the text that was shown', async (t) => {
  const { url, requests } = await serve(t, () => 'New columns go last.');
  const app = await App.launch(t, {
    path: 'lesson:out-of-room',
    home: homeWith({ reduced_motion: true }),
  });
  await app.rests();
  await app.press('e', 'v', KEY.end);
  await app.click('.link.digest');
  await app.shows('aside pre', /stand-in/);
  await app.click('[data-test=write-digest]');
  await app.find('[data-test=send]:disabled');
  await setUp(app, url);
  const shown = await app.run(() => document.querySelector('dialog pre').textContent);
  await app.click('[data-test=send]:enabled');
  await app.shows('aside pre', '[Digest written by tiny] New columns go last.');
  assert.deepEqual(requests, [{ prompt: shown, key: undefined }]);
});
