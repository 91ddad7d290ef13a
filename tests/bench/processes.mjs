// What programs cost, as Linux accounts for it.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { scratch } from '../window/app.mjs';
import { MB } from './logs.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const RELEASE = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'release');
export const COMMAND_LINE = join(RELEASE, 'ctxview');
export const APP = join(RELEASE, 'ctxview-app');
const TICKS_PER_SECOND = Number(execFileSync('getconf', ['CLK_TCK']));

/** Runs a command to its end, without a network. Gives seconds, and its peak memory in MB. */
export function cost(words, home) {
  const report = join(scratch(), 'time');
  const timed = ['time', '--format=%U %S %e %M', `--output=${report}`, ...words];
  const { status, stderr, error } = spawnSync('unshare', ['--net', '--map-root-user', ...timed], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`${words.join(' ')} failed: ${error ?? stderr}`);
  const [user, system, wall, kibibytes] = readFileSync(report, 'utf8').split(' ').map(Number);
  return { cpu: user + system, wall, memory: (kibibytes * 1024) / MB };
}

/** The CPU seconds so far and the proportional memory in MB, of all processes of a group. */
export function usageOf(group) {
  const usage = { cpu: 0, memory: 0 };
  for (const id of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    // The fields after the program's name, which may hold spaces.
    const fields = readIfAlive(`/proc/${id}/stat`).split(') ').at(-1).split(' ').map(Number);
    if (fields[2] !== group) continue;
    const [, kibibytes = 0] = /^Pss:\s+(\d+)/m.exec(readIfAlive(`/proc/${id}/smaps_rollup`)) ?? [];
    usage.cpu += (fields[11] + fields[12]) / TICKS_PER_SECOND;
    usage.memory += (kibibytes * 1024) / MB;
  }
  return usage;
}

function readIfAlive(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
