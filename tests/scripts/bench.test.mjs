import assert from 'node:assert/strict';
import { test } from 'node:test';

import { besideOther, besideTargets, result } from '../bench/results.mjs';

const runsOf = (...values) => values.map((value) => [result('time', value, 'ms', 100)]);

test('a median over 15% above that of the other build fails, whatever the target', () => {
  const other = runsOf(1, 200, 200, 200, 900);
  const [close] = besideOther(runsOf(900, 230, 1, 900, 2), other);
  assert.ok(close.passes);
  assert.match(close.line, /time +230 ms +200 ms +1\.15 +\(1\.00–900; 1\.00–900\)/);
  const [worse] = besideOther(runsOf(900, 232, 1, 900, 2), other);
  assert.ok(!worse.passes);
  assert.match(worse.line, /1\.16 WORSE/);
});

test('alone, a median above its target fails, and so does one that is no number', () => {
  const passes = (...values) => besideTargets(runsOf(...values))[0].passes;
  assert.deepEqual([passes(1, 100, 900), passes(1, 101, 900), passes(NaN)], [true, false, false]);
});
