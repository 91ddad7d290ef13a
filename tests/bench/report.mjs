// `ctxview report` beside its peers, and at ten times the size.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';

import { scratch } from '../window/app.mjs';
import { medians, print } from './figures.mjs';
import { MB } from './logs.mjs';
import { COMMAND_LINE, cost } from './processes.mjs';

const PEER_RUNS = 3;
const PEERS = [
  // Otherwise it leaves the work to a server, whose time would not be counted.
  {
    name: 'agentsview',
    settings: ['AGENTSVIEW_NO_DAEMON=1'],
    words: () => ['sync'],
    mostRatio: 0.5,
  },
  { name: 'ccusage', words: () => ['session', '--offline', '--json'] },
  { name: 'claude-replay', words: (log) => [log.path, '-o', 'replay.html'] },
];

function ours(log, runs) {
  return medians(() => cost([COMMAND_LINE, 'report', log.path], log.home), runs);
}

/** A peer keeps an index in its home, so each run gets a new one. */
function peerCost({ name, settings = [], words }, log) {
  const home = scratch();
  cpSync(join(log.home, '.claude'), join(home, '.claude'), { recursive: true });
  return cost(['env', ...settings, name, ...words(log)], home);
}

/** Masking reads every block, whatever the export shows of them. */
export async function masking(log) {
  const words = ['export', log.path, '--format', 'csv', '--text', 'masked', '-o', 'masked.csv'];
  const { cpu, wall, memory } = await medians(() => cost([COMMAND_LINE, ...words], log.home), 3);
  print('CPU time', cpu, 's');
  print('wall time', wall, 's');
  print('peak memory', memory, 'MB');
}

export async function report(log) {
  const { cpu, wall, memory } = await ours(log);
  print('CPU time', cpu, 's');
  print('wall time', wall, 's');
  print('peak memory', memory, 'MB', 200);
  for (const peer of PEERS) {
    if (spawnSync('which', [peer.name]).status !== 0) {
      console.log(`  ${peer.name} is not on the PATH, so it was not run`);
      continue;
    }
    const theirs = await medians(() => peerCost(peer, log), PEER_RUNS);
    print(`${peer.name}: CPU time`, theirs.cpu, 's');
    print(`${peer.name}: peak memory`, theirs.memory, 'MB');
    print(`our CPU time over that of ${peer.name}`, cpu / theirs.cpu, '×', peer.mostRatio);
  }
}

export async function scale(log, larger) {
  const [small, large] = [await ours(log), await ours(larger, PEER_RUNS)];
  const sizes = `${Math.round(larger.bytes / MB)} MB over ${Math.round(log.bytes / MB)} MB`;
  print('CPU time of the larger', large.cpu, 's');
  print('peak memory of the larger', large.memory, 'MB');
  print(`CPU time, ${sizes}`, large.cpu / small.cpu, '×', 12);
  print(`wall time, ${sizes}`, large.wall / small.wall, '×', 12);
  print(`peak memory, ${sizes}`, large.memory / small.memory, '×', 10);
}
