import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { scratch } from '../window/app.mjs';

/** Makes a sample's database as a running agent has it: with its last statements in a -wal file. */
export function databaseOf(sample, lastStatements = '') {
  const path = join(scratch(), `${basename(sample, '.sql')}.db`);
  const run = (input) => execFileSync('sqlite3', ['-bail', path], { input });
  run(`pragma journal_mode = wal;\n${readFileSync(sample, 'utf8')}`);
  run(`.dbconfig no_ckpt_on_close on\npragma user_version = 1;\n${lastStatements}`);
  return path;
}
