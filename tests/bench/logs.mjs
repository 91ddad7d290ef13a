// The logs that the benchmark runs on, each made when it is first asked for.
import { copyFileSync, mkdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

import { scratch } from '../window/app.mjs';
import { Generator } from './generator.mjs';
import { Writer } from './text.mjs';

const SEED = 1;
export const MB = 1_000_000;
export const FOLDER_SESSIONS = 5000;
const FOLDER_PROJECTS = 50;

/** Each log lies alone in a home of its own, where the peers look for it. */
function placeFor(name) {
  const home = scratch();
  const folder = join(home, '.claude/projects/-lab-orchard');
  mkdirSync(folder, { recursive: true });
  return { home, folder, path: join(folder, name) };
}

export function generated(isDone, options) {
  const place = placeFor('00000000-0000-4000-8000-000000000000.jsonl');
  const generator = new Generator(place.path, new Writer(SEED), options).growUntil(isDone);
  return { ...place, generator, bytes: generator.bytes };
}

export function ofSize(size) {
  return generated(({ bytes }) => bytes >= size);
}

/** A copy, since the benchmark appends to it. */
export function copyOf(file) {
  const place = placeFor(basename(file));
  copyFileSync(file, place.path);
  return { ...place, bytes: statSync(place.path).size };
}

/** Many small results, as a real session has: the number of blocks is what drawing costs. */
export function millionTokenCall() {
  return generated(({ tokens }) => tokens >= 1_000_000, { compactAt: Infinity, resultLines: 30 });
}

/** From 4 kB to 1 MB each, and mostly small. */
export function folderOfSessions() {
  const [folder, writer] = [scratch(), new Writer(SEED)];
  let total = 0;
  for (let index = 0; index < FOLDER_SESSIONS; index++) {
    const project = `project-${index % FOLDER_PROJECTS}`;
    const size = 4000 * 250 ** (writer.random() ** 2);
    const generator = new Generator(join(folder, project, `${index}.jsonl`), writer, { project });
    total += generator.growUntil(({ bytes }) => bytes >= size).bytes;
  }
  return { folder, bytes: total };
}
