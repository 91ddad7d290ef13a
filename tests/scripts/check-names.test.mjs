import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(new URL('../../scripts/check-names', import.meta.url));

const check = (...paths) => spawnSync(process.execPath, [SCRIPT, ...paths], { encoding: 'utf8' });

function assertRefused(paths, words) {
  const { status, stderr } = check(...paths);
  assert.equal(status, 1, paths.join(' '));
  assert.ok(stderr.includes(words), stderr);
}

test('files and folders that differ only in case collide', () => {
  assertRefused(['README.md', 'Readme.md'], 'README.md and Readme.md collide');
  assertRefused(['ui/Home/a.ts', 'ui/home/b.ts'], 'ui/Home and ui/home collide');
  assertRefused(['Docs', 'docs/a.md'], 'Docs and docs collide');
  assertRefused(['caf\u00e9.md', 'cafe\u0301.md'], 'collide');
});

test('names collide when an import omits the extension', () => {
  assertRefused(['App.svelte', 'app.svelte.ts'], 'App.svelte and app.svelte.ts collide');
  assertRefused(['Keys.js', 'keys.mjs'], 'Keys.js and keys.mjs collide');
  assertRefused(['Draw.ts', 'draw/index.ts'], 'Draw.ts and draw collide');
});

test('names that Windows forbids are refused, in folders too', () => {
  for (const name of ['a:b.json', 'why?.md', 'a\\b', 'a\tb'])
    assertRefused([name], 'holds a character');
  for (const name of ['notes.', 'old /a.md']) assertRefused([name], 'ends in a dot or a space');
  for (const name of ['src/aux.rs', 'NUL', 'com1.tar.gz', 'con/a.md'])
    assertRefused([name], 'names a device');
});

test('names that mean the same on every disk pass', () => {
  const names = ['Home.svelte', 'home/a.ts', 'draw.ts', 'draw/a.ts', 'console.ts', '.ci/run'];
  const { status, stderr } = check(...names);
  assert.deepEqual([status, stderr], [0, '']);
});
