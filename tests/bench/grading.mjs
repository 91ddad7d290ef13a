// Grades a zip of 300 hand-ins, for the two labs that take the most work.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import JSZip from 'jszip';

import { scratch } from '../window/app.mjs';
import { cost } from './processes.mjs';
import { result } from './results.mjs';

const STUDENTS = 300;

const answer = (task, text, evidence) => ({ task, question: task, answer: text, evidence });

async function zipOf(folder, handInOf) {
  const zip = new JSZip();
  for (let seat = 1; seat <= STUDENTS; seat++) {
    const handIn = JSON.stringify({ ctxview_hand_in: 2, ...handInOf(seat) });
    zip.file(`Seat ${seat}_${seat}_assignsubmission_file/lab.handin.json`, handIn);
  }
  const file = join(folder, 'class.zip');
  writeFileSync(file, await zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' }));
  return file;
}

/** Each student's session is `log`, and the rules are run on it too. */
export async function grading(build, log) {
  const home = scratch();
  const frozen = join(home, 'own.json');
  execFileSync(build.commandLine, ['export', log.path, '--format', 'lesson', '-o', frozen], {
    env: { HOME: home },
  });
  const transcript = JSON.parse(readFileSync(frozen, 'utf8'));
  const seconds = (...words) =>
    cost([build.commandLine, 'collect', ...words, '--gradebook', join(home, 'grades.xlsx')], home)
      .wall;

  const budget = await zipOf(scratch(), (seat) => {
    const work = { call: null, policy: { limits: { total: 100 * seat } }, folder: null };
    const answers = [
      answer('policy', '', { kind: 'budget', work }),
      answer('largest_block', `b${seat}`),
      answer('sent_in_all', `${seat}k`),
    ];
    return { lab: 'budget', answers, transcript };
  });
  const eviction = await zipOf(scratch(), (seat) => ({
    lab: 'eviction',
    answers: [answer('rule', `fn score(block) { ${seat} * block.uses - block.idle }`)],
  }));
  return [
    result(`${STUDENTS} hand-ins, each on its own session`, seconds(budget), 's', 2),
    result(
      `${STUDENTS} different rules, on two sessions`,
      seconds(eviction, '--kept-back', log.path),
      's',
      2,
    ),
  ];
}
