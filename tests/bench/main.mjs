// Runs the parts of the benchmark that are named, or all. `scripts/bench` gives it a display.
import { existsSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';

import { frames } from './frames.mjs';
import { grading } from './grading.mjs';
import { copyOf, folderOfSessions, MB, millionTokenCall, ofSize } from './logs.mjs';
import { launch, list, open } from './opening.mjs';
import { buildIn, THIS_BUILD } from './processes.mjs';
import { profileCommand, profileView } from './profile.mjs';
import { record } from './record.mjs';
import { masking, report, scale } from './report.mjs';
import { besideOther, besideTargets } from './results.mjs';
import { slider } from './slider.mjs';
import { append, burst, idle, memory, SETTLING_SECONDS } from './watching.mjs';
import { web } from './web.mjs';

const RUNS = 5;
const FULL_SIZES = {
  withPeers: true,
  largerBytes: 1000 * MB,
  frames: 300,
  moves: 75,
  lines: 20,
  bursts: 1,
  burstSeconds: 10,
  // The session list polls every 30 s.
  idleSeconds: 60,
  idlesAtOnce: false,
  appends: 10_000,
  secondsAfterAppends: SETTLING_SECONDS,
};
/** A comparison runs every part ten times. */
const COMPARISON_SIZES = {
  withPeers: false,
  largerBytes: 300 * MB,
  frames: 60,
  moves: 75,
  lines: 9,
  bursts: 5,
  burstSeconds: 2,
  // Over a shorter time, one run of a slow timer more or less decides the ratio.
  idleSeconds: 120,
  idlesAtOnce: true,
  appends: 2000,
  secondsAfterAppends: 10,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { log: { type: 'string' }, larger: { type: 'string' }, against: { type: 'string' } },
});
const builds = values.against ? [THIS_BUILD, buildIn(values.against)] : [THIS_BUILD];
const sizes = values.against ? COMPARISON_SIZES : FULL_SIZES;

function once(name, make) {
  let made;
  return () => {
    if (made) return made;
    made = make();
    const calls = made.generator ? `, ${made.generator.calls} calls` : '';
    console.log(`  (${name}: ${Math.round(made.bytes / MB)} MB${calls})`);
    return made;
  };
}

const fileOr = (file, size) => () => (file ? copyOf(file) : ofSize(size));
const log = once('the log', fileOr(values.log, 100 * MB));
const larger = once('the larger log', fileOr(values.larger, sizes.largerBytes));
const million = once('the log of a million tokens', millionTokenCall);
const long = once('a long session', () => ofSize(7 * MB));
const short = once('a student’s session', () => ofSize(1 * MB));
const folder = once('the folder', folderOfSessions);

/**
 * `run` measures one build once. A part with many `events` in a run is repeated only to compare.
 * So is a `soak`, which mostly waits: its runs go on at the same time.
 */
const PARTS = {
  report: { run: (build) => report(build, log(), sizes) },
  profile: { run: (build) => profileCommand(build, log()) },
  scale: { run: (build) => scale(build, log(), larger()) },
  masking: { run: (build) => masking(build, log()) },
  record: { run: record },
  grading: { run: (build) => grading(build, short()) },
  launch: { run: launch },
  open: { run: (build) => open(build, log()) },
  frames: { kind: 'events', run: (build) => frames(build, million(), sizes) },
  layers: { kind: 'events', run: (build) => profileView(build, log(), sizes) },
  slider: { kind: 'events', run: (build) => slider(build, long(), sizes) },
  append: { kind: 'events', run: (build) => append(build, log(), sizes) },
  burst: { run: (build) => burst(build, log(), sizes) },
  list: { run: (build) => list(build, folder()) },
  web: { run: () => web(log()) },
  idle: { kind: 'soak', run: (build) => idle(build, log(), folder(), sizes) },
  memory: { kind: 'soak', run: (build) => memory(build, sizes) },
};

/** The runs of each build. The builds take turns to go first, so that a drift favours neither. */
async function measure({ kind, run }) {
  const rounds = kind && !values.against ? 1 : RUNS;
  const runs = new Map(builds.map((build) => [build, []]));
  for (let round = 0; round < rounds; round++) {
    for (const build of round % 2 ? builds.toReversed() : builds)
      runs.get(build).push(kind === 'soak' ? run(build) : await run(build));
  }
  // A soak that fails must not leave the others running beside the next part.
  await Promise.allSettled([...runs.values()].flat());
  return Promise.all([...runs.values()].map((each) => Promise.all(each)));
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown)
  refuse(`There is no part "${unknown}". Name any of: ${Object.keys(PARTS).join(', ')}.`);
const missing = builds.flatMap(Object.values).find((program) => !existsSync(program));
if (missing) refuse(`There is no ${missing}. A build is a folder with ctxview and ctxview-app.`);

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
if (values.against) console.log(`This build, ${values.against}, their ratio, and their ranges`);
// Another build has no web page.
const usual = Object.keys(PARTS).filter((name) => name !== 'web' || !values.against);
for (const name of positionals.length > 0 ? positionals : usual) {
  console.log(`${name} (from ${Math.round(process.uptime())} s)`);
  try {
    const runs = await measure(PARTS[name]);
    for (const { line, passes } of values.against ? besideOther(...runs) : besideTargets(...runs)) {
      console.log(line);
      if (!passes) process.exitCode = 1;
    }
  } catch (error) {
    console.log('  FAILED:', error);
    process.exitCode = 1;
  }
}
