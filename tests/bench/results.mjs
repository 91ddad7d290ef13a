// Sums up runs, and judges each result by its target or by another build's.
const MOST_RATIO = 1.15;

/** One measurement. Less is better, and `most` is the target. */
export function result(what, value, unit, most = Infinity) {
  return { what, value, unit, most };
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

export function median(values) {
  return percentile(values, 0.5);
}

/** Every run gives the same results in the same order. */
function medians(runs) {
  return runs[0].map((first, index) => {
    const values = runs.map((run) => run[index].value);
    return { ...first, value: median(values), values };
  });
}

const digits = (value) => value.toFixed(Math.abs(value) < 10 ? 2 : 0);
const amount = ({ value, unit }) => `${digits(value).padStart(7)} ${unit.padEnd(3)}`;
const range = ({ values }) => `${digits(Math.min(...values))}–${digits(Math.max(...values))}`;
const row = (what, ...cells) => `  ${what.padEnd(52)}${cells.join(' ')}`.trimEnd();

/** A line for each result, and whether it passes. */
export function besideTargets(runs) {
  return medians(runs).map((ours) => {
    const passes = ours.value <= ours.most;
    const target = `${passes ? 'meets' : 'MISSES'} ${ours.most} ${ours.unit}`;
    return { passes, line: row(ours.what, amount(ours), ours.most === Infinity ? '' : target) };
  });
}

/** Each line ends with the ranges of the runs, which tell a real difference from noise. */
export function besideOther(ourRuns, otherRuns) {
  const others = medians(otherRuns);
  return medians(ourRuns).map((ours, index) => {
    const other = others[index];
    if (!other) return { passes: true, line: row(ours.what, amount(ours), '(only in this build)') };
    const ratio = ours.value === other.value ? 1 : ours.value / other.value;
    const passes = ratio <= MOST_RATIO;
    const verdict = `${ratio.toFixed(2).padStart(5)} ${passes ? '     ' : 'WORSE'}`;
    const ranges = `(${range(ours)}; ${range(other)})`;
    return { passes, line: row(ours.what, amount(ours), amount(other), verdict, ranges) };
  });
}
