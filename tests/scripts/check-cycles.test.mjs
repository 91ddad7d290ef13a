import assert from 'node:assert/strict';
import { test } from 'node:test';

import { runOn } from './repository.mjs';

/** In both languages, `a` imports `b`. */
const ONE_WAY = {
  'ui/src/a/A.svelte': "<script>import { b } from '../b/b';</script>",
  'ui/src/b/b.ts': '',
  'crates/one/src/lib.rs': 'mod a;\npub mod b;\npub use a::{First, Second as Renamed};',
  'crates/one/src/a.rs': 'use crate::b::B;',
  'crates/one/src/b/mod.rs': 'mod inner;',
  'crates/one/src/b/inner.rs': '',
};
const B = 'crates/one/src/b/mod.rs';
const INNER = 'crates/one/src/b/inner.rs';

function assertCycles(count, files) {
  const { status, stdout, stderr } = runOn('check-cycles', { ...ONE_WAY, ...files });
  const expected = [Math.sign(count), `Import cycles: ${count}\n`];
  assert.deepEqual([status, stdout], expected, JSON.stringify(files) + stderr);
}

test('every way to import in the UI closes a cycle', () => {
  for (const text of [
    "import type { A } from '../a/A.svelte';",
    "export { A } from '../a/A.svelte';",
    "import '../a/a.css';",
    "const a = import('../a/A.svelte');",
  ])
    assertCycles(1, { 'ui/src/b/b.ts': text });
});

test('a cycle through a third module is found', () => {
  assertCycles(1, {
    'ui/src/b/b.ts': "import { state } from '../state.svelte';",
    'ui/src/state.svelte.ts': "import A from './a/A.svelte';",
  });
});

test('every way to name a Rust module closes a cycle', () => {
  for (const text of [
    'use crate::a::First;',
    'use crate::Renamed;',
    'use crate::{\n    b::{X, Y},\n    First,\n};',
    'use super::super::a;',
    'fn f() { let _ = (\'"\', crate::a::f(), ""); }',
    '#[cfg(test)]\nmod tests {\n    fn f() {}\n}\nuse crate::a;',
  ])
    assertCycles(1, { [INNER]: text });
  assertCycles(1, { [B]: 'use super::First;' });
  assertCycles(1, {
    'crates/one/src/lib.rs': 'mod a;\nmod b;\npub use a::*;',
    'crates/one/src/a.rs': 'pub const fn first(_: crate::b::B) {}',
    [INNER]: 'use crate::first;',
  });
});

test('comments, texts, tests and names inside a module close no cycle', () => {
  assertCycles(0, { 'ui/src/b/b.test.ts': "import A from '../a/A.svelte';" });
  for (const text of [
    '/// See [`crate::a`].',
    'const TEXT: &str = r#"" crate::a"#;',
    '#[cfg(test)]\nmod tests {\n    fn f() {}\n\n    use crate::a;\n}',
    '#[cfg(test)]\nmod tests;',
    'use super::a;',
    'use crate::{b::{a, First}};',
  ])
    assertCycles(0, { [INNER]: text });
});
