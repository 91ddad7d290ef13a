// The command line: `ctxview report` beside its peers and on a larger log, and masking.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';

import { scratch } from '../window/app.mjs';
import { ccusage } from './ccusage.mjs';
import { MB } from './logs.mjs';
import { cost } from './processes.mjs';
import { result } from './results.mjs';

const TURNS = 3;
/** These run only if they are on the `PATH`. */
const OTHER_PEERS = [
  // Without the setting, agentsview leaves the work to a server, whose time would not be counted.
  {
    name: 'agentsview',
    settings: ['AGENTSVIEW_NO_DAEMON=1'],
    words: () => ['sync'],
    mostRatio: 0.5,
  },
  { name: 'claude-replay', words: (log) => [log.path, '-o', 'replay.html'] },
];

function reportCost(build, log) {
  return cost([build.commandLine, 'report', log.path], log.home);
}

function resultsOf({ cpu, wall, memory }, mostMemory) {
  return [
    result('CPU time', cpu, 's'),
    result('wall time', wall, 's'),
    result('peak memory', memory, 'MB', mostMemory),
  ];
}

function peerResults(name, { cpu, memory }, ours, mostRatio) {
  return [
    result(`${name}: CPU time`, cpu, 's'),
    result(`${name}: peak memory`, memory, 'MB'),
    result(`our CPU time over that of ${name}`, ours.cpu / cpu, '×', mostRatio),
  ];
}

/** A peer may keep an index in its home, so each run gets a new one. */
function homeWith(log) {
  const home = scratch();
  cpSync(join(log.home, '.claude'), join(home, '.claude'), { recursive: true });
  return home;
}

function besidePeer({ name, settings = [], words, mostRatio }, log, ours) {
  const theirs = cost(['env', ...settings, name, ...words(log)], homeWith(log));
  return peerResults(name, theirs, ours, mostRatio);
}

/**
 * The measures take turns, and the quickest run of each counts. In a virtual machine, the first use
 * of the host's memory can cost more than the program does.
 */
export function quickestOfTurns(...measures) {
  const turns = Array.from({ length: TURNS }, () => measures.map((measure) => measure()));
  return measures.map((_, index) => turns.map((turn) => turn[index]).toSorted(byCpuTime)[0]);
}

const byCpuTime = (a, b) => a.cpu - b.cpu;

export function report(build, log, { withPeers }) {
  if (!withPeers) return resultsOf(reportCost(build, log), 200);
  const [words, home] = [[ccusage(), 'session', '--offline', '--json'], homeWith(log)];
  const [ours, theirs] = quickestOfTurns(
    () => reportCost(build, log),
    () => cost(words, home),
  );
  const others = OTHER_PEERS.filter(({ name }) => spawnSync('which', [name]).status === 0);
  return [
    ...resultsOf(ours, 200),
    ...peerResults('ccusage', theirs, ours, 2),
    ...others.flatMap((peer) => besidePeer(peer, log, ours)),
  ];
}

/** Masking reads every block, whatever the export shows of them. */
export function masking(build, log) {
  const output = join(scratch(), 'masked.csv');
  const words = ['export', log.path, '--format', 'csv', '--text', 'masked', '-o', output];
  return resultsOf(cost([build.commandLine, ...words], log.home));
}

export function scale(build, log, larger) {
  const [small, large] = [reportCost(build, log), reportCost(build, larger)];
  const sizes = `${Math.round(larger.bytes / MB)} MB over ${Math.round(log.bytes / MB)} MB`;
  return [
    result('CPU time of the larger', large.cpu, 's'),
    result('peak memory of the larger', large.memory, 'MB'),
    result(`CPU time, ${sizes}`, large.cpu / small.cpu, '×', 12),
    result(`wall time, ${sizes}`, large.wall / small.wall, '×', 12),
    result(`peak memory, ${sizes}`, large.memory / small.memory, '×', 10),
  ];
}
