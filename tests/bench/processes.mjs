// What programs cost, as Linux accounts for it.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { MB } from './logs.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** Linux's clock of a process's CPU time. /proc counts in steps of 10 ms, too coarse for idling. */
const SUM_OF_CPU_CLOCKS = `
import sys, time
print(sum(time.clock_gettime(~int(id) << 3 | 2) for id in sys.argv[1:]))`;
/** GNU time rounds down to 10 ms, which is a tenth of a quick command. */
const USAGE_OF_COMMAND = `
import os, subprocess, sys, time
start = time.monotonic()
command = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(command.pid, 0)
print(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss)
sys.exit(status != 0)`;

export function buildIn(folder) {
  return { commandLine: resolve(folder, 'ctxview'), app: resolve(folder, 'ctxview-app') };
}

export const TARGET_FOLDER = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target');
export const THIS_BUILD = buildIn(join(TARGET_FOLDER, 'release'));

/** Runs a command to its end, without a network. Gives seconds, and its peak memory in MB. */
export function cost(words, home) {
  const timed = ['python3', '-IS', '-c', USAGE_OF_COMMAND, ...words];
  const { status, stdout, stderr, error } = spawnSync(
    'unshare',
    ['--net', '--map-root-user', ...timed],
    {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home },
      stdio: ['ignore', 'pipe', 'pipe'],
    },
  );
  if (status !== 0) throw new Error(`${words.join(' ')} failed: ${error ?? stderr}`);
  const [cpu, wall, kibibytes] = String(stdout).split(' ').map(Number);
  return { cpu, wall, memory: (kibibytes * 1024) / MB };
}

/** The CPU seconds so far of all processes of a group. */
export function cpuOf(group) {
  return Number(execFileSync('python3', ['-IS', '-c', SUM_OF_CPU_CLOCKS, ...membersOf(group)]));
}

/** The proportional memory in MB of all processes of a group. */
export function memoryOf(group) {
  const kibibytesOf = (id) => /^Pss:\s+(\d+)/m.exec(readIfAlive(`/proc/${id}/smaps_rollup`))?.[1];
  return membersOf(group).reduce((sum, id) => sum + ((kibibytesOf(id) ?? 0) * 1024) / MB, 0);
}

function membersOf(group) {
  // The fields are counted from the end of the program's name, which may hold spaces.
  const groupOf = (id) => Number(readIfAlive(`/proc/${id}/stat`).split(') ').at(-1).split(' ')[2]);
  const members = readdirSync('/proc').filter((id) => /^\d+$/.test(id) && groupOf(id) === group);
  if (!members.includes(String(group))) throw new Error('the app has ended');
  return members;
}

function readIfAlive(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
