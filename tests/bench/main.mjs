// Runs the parts of the benchmark that are named, or all. `scripts/bench` gives it a display.
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';

import { frames } from './frames.mjs';
import { copyOf, folderOfSessions, MB, millionTokenCall, ofSize } from './logs.mjs';
import { launch, list, open } from './opening.mjs';
import { masking, report, scale } from './report.mjs';
import { slider } from './slider.mjs';
import { append, idle, memory } from './watching.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { log: { type: 'string' }, larger: { type: 'string' } },
});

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
const larger = once('the larger log', fileOr(values.larger, 1000 * MB));
const million = once('the log of a million tokens', millionTokenCall);
const long = once('a long session', () => ofSize(7 * MB));
const folder = once('the folder', folderOfSessions);

const PARTS = {
  report: () => report(log()),
  scale: () => scale(log(), larger()),
  masking: () => masking(log()),
  launch,
  open: () => open(log()),
  frames: () => frames(million()),
  slider: () => slider(long()),
  append: () => append(log()),
  list: () => list(folder()),
  idle: () => idle({ 'the log': log().path, 'the folder': folder().folder }),
  memory,
};

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}". Name any of: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  console.log(name);
  await PARTS[name]();
}
