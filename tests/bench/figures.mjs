// Sums up runs, and prints each figure beside its target.
export const RUNS = 5;

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

export function median(values) {
  return percentile(values, 0.5);
}

/** The median of each field that `measure` gives, over some runs. */
export async function medians(measure, runs = RUNS) {
  const results = [];
  while (results.length < runs) results.push(await measure());
  const fields = Object.keys(results[0]);
  return Object.fromEntries(fields.map((key) => [key, median(results.map((each) => each[key]))]));
}

/** A figure above `most` makes the benchmark fail. */
export function print(what, value, unit, most = Infinity) {
  const isMet = value <= most;
  const verdict = most === Infinity ? '' : `${isMet ? 'meets' : 'MISSES'} ${most} ${unit}`;
  const figure = value.toFixed(Math.abs(value) < 10 ? 2 : 0).padStart(7);
  console.log(`  ${what.padEnd(48)}${figure} ${unit.padEnd(4)} ${verdict}`.trimEnd());
  if (!isMet) process.exitCode = 1;
}
