// Runs a script of ours on a miniature repository.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** `files` gives the text of each path. */
export function runOn(script, files) {
  const root = mkdtempSync(join(tmpdir(), 'ctxview-'));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const program = fileURLToPath(new URL(`../../scripts/${script}`, import.meta.url));
    return spawnSync(process.execPath, [program, root], { encoding: 'utf8' });
  } finally {
    rmSync(root, { recursive: true });
  }
}
