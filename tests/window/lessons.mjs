// The bundled lessons, and small ones that a test writes for itself.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { ctxview, scratch } from './app.mjs';

const CAPTURES = new URL('../../captures/', import.meta.url);

export const LESSONS = readdirSync(CAPTURES).map((file) => basename(file, '.json'));

export const lessonFile = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, CAPTURES)));

/** With their placeholders filled in. */
export const stepsOf = (name) => ctxview(scratch(), 'steps', `lesson:${name}`).steps;

export const callsOf = (reference) => ctxview(scratch(), 'report', reference).calls;

/** The blocks that a call sends. */
export const blocksOf = (reference, call) =>
  ctxview(scratch(), 'show', reference, '--call', `${call}`).blocks;

/** Writes a lesson that is counted exactly, and gives its path. A block is [id, role, category, text]. */
export function writeLesson(blocks, calls, fields = {}) {
  const path = join(scratch(), 'orchard.ctxlesson');
  const lesson = {
    ctxview_lesson: 2,
    title: 'The orchard',
    model: 'gpt-oss-120b',
    blocks: blocks.map(([id, role, category, text]) => ({ id, role, category, text })),
    calls,
    ...fields,
  };
  writeFileSync(path, JSON.stringify(lesson));
  return path;
}

/** The budget that the eviction view shows. */
export async function budgetOf(app) {
  const [text] = await app.texts('[data-test=budget]');
  return text.replace(/\D/g, '');
}

export const simulate = (reference, strategy, budget, ...options) =>
  ctxview(scratch(), 'simulate', reference, '--strategy', strategy, '--budget', budget, ...options);

/** The misses of the three basic strategies, the earliest first. */
export function missesAt(reference, budget) {
  const missesOf = (strategy) =>
    simulate(reference, strategy, budget).misses.map((miss) => ({ ...miss, strategy }));
  const misses = ['sliding-window', 'keep-recent', 'summarise'].flatMap(missesOf);
  return misses.sort((a, b) => a.call - b.call);
}
