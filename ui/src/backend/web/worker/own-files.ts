// Settings, drafts and masked phrases, which the browser's storage keeps.
import { failureOf } from '../messages';
import { storage } from '../storage';

const NOT_KEPT = failureOf(
  'This browser keeps nothing for this page, so a reload would lose your work. Save it before you leave, or use a window that is not private.',
);

let files = new Map<string, string>();
const written = new Map<string, string>();

export function readOwn(path: string): string | undefined {
  return files.get(path);
}

export function writeOwn(path: string, text: string): void {
  files.set(path, text);
  written.set(path, text);
}

/** Runs a job on the files as they are now. The transaction keeps other tabs from them meanwhile. */
export async function withOwnFiles<Value>(job: () => Value): Promise<Value> {
  const transaction = (await storage())?.transaction('files', 'readwrite');
  const stored = await transaction?.store.getAll();
  if (stored) files = new Map(stored.map(({ path, text }) => [path, text]));
  written.clear();
  const value = job();
  if (written.size === 0) return value;
  if (!transaction) throw NOT_KEPT;
  const writes = [...written].map(([path, text]) => transaction.store.put({ path, text }));
  await Promise.all([...writes, transaction.done]).catch(() => Promise.reject(NOT_KEPT));
  return value;
}
