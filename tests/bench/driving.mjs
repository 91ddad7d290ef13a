// The app of a build, under the driver or on its own.
import { spawn } from 'node:child_process';

import { App, scratch } from '../window/app.mjs';

/** Opens `path` at 1080p, and ends the app when `use` is done. */
export async function driven(build, { path, home }, use) {
  let quit;
  try {
    const options = { path, home, binary: build.app, size: [1920, 1080] };
    return await use(await App.launch({ after: (action) => (quit = action) }, options));
  } finally {
    quit?.();
  }
}

/** Without the driver, which costs time of its own. `use` gets the id of the process group. */
export async function undriven(build, words, use) {
  const { PATH, DISPLAY, XAUTHORITY, WEBKIT_DISABLE_COMPOSITING_MODE } = process.env;
  const env = { PATH, DISPLAY, XAUTHORITY, WEBKIT_DISABLE_COMPOSITING_MODE, HOME: scratch() };
  const { pid } = spawn(build.app, words, { detached: true, stdio: 'ignore', env });
  try {
    return await use(pid);
  } finally {
    process.kill(-pid, 'SIGKILL');
  }
}

/** Gives the page `painted(condition)`: the time once a frame that meets the condition is drawn. */
export function teachToWait(app) {
  return app.run(() => {
    window.painted = async (condition) => {
      do await new Promise(requestAnimationFrame);
      while (!condition());
      await new Promise((done) => setTimeout(done));
      return Date.now();
    };
  });
}
