import { expect, test } from 'vitest';

import { withShortPath } from './format';

test('a long path keeps its end, and prose is left alone', () => {
  expect(withShortPath('Write ~/.claude/memory/MEMORY.md')).toBe('Write …/memory/MEMORY.md');
  expect(withShortPath('example.org/a/long-name/', 8)).toBe('long-name');
  expect(withShortPath('app/tests/CLAUDE.md')).toBe('app/tests/CLAUDE.md');
  expect(withShortPath('“Is it either/or, or is it both/and?”')).toBe(
    '“Is it either/or, or is it both/and?”',
  );
});

test('a masked path gives up its folders too', () => {
  expect(withShortPath('Write folder 1/folder 2/file 3', 16)).toBe('Write …/file 3');
});
