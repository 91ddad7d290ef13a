// What the worker does between requests: counting, listing, and looking for changes.
import { askWeb } from './program';
import { lookAgain, namesIn } from './tree';
import { FIRST, windows } from './windows';

const SESSION_PAUSE_MILLISECONDS = 300;
const FOLDER_PAUSE_MILLISECONDS = 2000;
/** In a large folder the pause grows, so that looking takes a tenth of the time, up to a limit. */
const PAUSE_PER_LOOK = 9;
const MOST_PAUSES = 10;

const changed = { sessions: false, list: false };
let isWarm = false;

export function noteChange(): void {
  changed.sessions = changed.list = true;
}

/** Does one short piece of work, and tells whether more is left. An open session comes first. */
export function workOn(): boolean {
  const query = { have_files_changed: changed.sessions };
  changed.sessions = false;
  const counting = windows.map((_, slot) => askWeb(slot, 'count_some', query));
  if (counting.includes(true)) return true;
  const haveChanged = changed.list;
  changed.list = false;
  if (askWeb(FIRST, 'list_some', { have_files_changed: haveChanged })) return true;
  if (!isWarm) askWeb(FIRST, 'warm_up', {});
  isWarm = true;
  return false;
}

/** Browsers tell of no change, so the open session's files and all chosen ones are polled. */
export function keepLooking(onchange: () => void): void {
  const poll = async (paths: () => string[], pause: number): Promise<void> => {
    for (;;) {
      const began = performance.now();
      if ((await Promise.all(paths().map(lookAgain))).includes(true)) onchange();
      const wait = Math.max(pause, PAUSE_PER_LOOK * (performance.now() - began));
      await new Promise((done) => setTimeout(done, Math.min(wait, MOST_PAUSES * pause)));
    }
  };
  // A program that has stopped says so at the next request.
  const stop = (): void => undefined;
  poll(() => askWeb(FIRST, 'followed_files', {}), SESSION_PAUSE_MILLISECONDS).catch(stop);
  poll(() => namesIn('') ?? [], FOLDER_PAUSE_MILLISECONDS).catch(stop);
}
