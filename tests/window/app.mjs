// Drives the real window through WebKitWebDriver. It needs a display, such as Xvfb's.
import { execFileSync, spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { inspect, isDeepStrictEqual } from 'node:util';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const BINARY = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/ctxview-app');
const COMMAND_LINE = resolve(BINARY, '../ctxview');
const PATIENCE = 20_000;
const SAVE_ROW = '.save:not(details *)';
const TALLEST_MENU_BAR = 60;

export const KEY = {
  backspace: '\uE003',
  enter: '\uE007',
  shift: '\uE008',
  escape: '\uE00C',
  pageUp: '\uE00E',
  pageDown: '\uE00F',
  end: '\uE010',
  home: '\uE011',
  left: '\uE012',
  up: '\uE013',
  right: '\uE014',
  down: '\uE015',
  f5: '\uE035',
  tab: '\uE004',
  control: '\uE009',
};

const scratchFolders = [];
// Only then have the programs that write to them ended.
process.on('exit', () =>
  scratchFolders.forEach((folder) =>
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  ),
);

/** A folder that is deleted when the tests end. */
export function scratch() {
  scratchFolders.push(mkdtempSync(join(tmpdir(), 'ctxview-')));
  return scratchFolders.at(-1);
}

/** A home whose user has these preferences. */
export function homeWith(preferences) {
  const home = scratch();
  mkdirSync(join(home, '.config/ctxview'), { recursive: true });
  writeFileSync(join(home, '.config/ctxview/settings.json'), JSON.stringify({ preferences }));
  return home;
}

/** Runs the command line in `folder`, which is its home too, and gives its JSON. */
export function ctxview(folder, ...words) {
  return JSON.parse(
    execFileSync(COMMAND_LINE, [...words, '--json'], { cwd: folder, env: { HOME: folder } }),
  );
}

async function freePort() {
  const server = createServer();
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  const { port } = server.address();
  await new Promise((done) => server.close(done));
  return port;
}

export class App {
  /** Starts the app with a home of its own, and ends it with the test. */
  static async launch(test, { path, home, size = [1280, 800], binary = BINARY, variables } = {}) {
    const { PATH, DISPLAY, XAUTHORITY, WEBKIT_DISABLE_COMPOSITING_MODE } = process.env;
    const env = {
      PATH,
      DISPLAY,
      XAUTHORITY,
      WEBKIT_DISABLE_COMPOSITING_MODE,
      HOME: home ?? scratch(),
      TAURI_WEBVIEW_AUTOMATION: 'true',
    };
    const options = { binary, args: path ? [path] : [] };
    const app = await App.#drive(
      test,
      'WebKitWebDriver',
      { ...env, ...variables },
      { 'webkitgtk:browserOptions': options },
    );
    await app.resize(...size);
    // Asking for an element fails if the blank page gives way to the app's at that moment.
    await app.until(
      () =>
        app.texts('main').then(
          (found) => found.length > 0,
          () => false,
        ),
      true,
    );
    return app;
  }

  /** Opens an exported page in headless Chromium, which can look up no host. */
  static async inBrowser(test, file) {
    const args = [
      '--headless',
      '--disable-gpu',
      '--disable-background-networking',
      '--disable-component-update',
      '--host-resolver-rules=MAP * ~NOTFOUND',
      '--force-prefers-reduced-motion',
      '--window-size=1280,900',
      // Chromium refuses to start its sandbox as root.
      ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
    ];
    const env = { PATH: process.env.PATH, HOME: scratch() };
    const app = await App.#drive(test, 'chromedriver', env, {
      'goog:chromeOptions': { args },
      'goog:loggingPrefs': { performance: 'ALL', browser: 'ALL' },
    });
    await app.command('/url', { url: pathToFileURL(file).href });
    return app;
  }

  static async #drive(test, driver, env, alwaysMatch) {
    const app = new App();
    test.after(() => app.quit());
    const port = await freePort();
    app.driver = spawn(driver, [`--port=${port}`], { detached: true, stdio: 'ignore', env });
    app.url = `http://127.0.0.1:${port}`;
    await app.until(() => app.command('/status').then(Boolean, () => false), true);
    const { sessionId } = await app.command('/session', { capabilities: { alwaysMatch } });
    app.url += `/session/${sessionId}`;
    await app.command('/timeouts', { implicit: PATIENCE });
    return app;
  }

  /** The driver does not end the app, so its whole process group is ended. */
  quit() {
    if (this.driver) process.kill(-this.driver.pid, 'SIGKILL');
    this.driver = null;
  }

  /** Ends the app at once, when a draft holds `text`. */
  async crashOnceKept(home, text) {
    await this.keeps(home, text);
    this.quit();
  }

  /** Waits until a draft holds `text`, as it stands in JSON without spaces between fields. */
  async keeps(home, text) {
    const folder = join(home, '.local/share/ctxview/drafts');
    const drafts = () =>
      (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith('.json'));
    const read = (name) => JSON.stringify(JSON.parse(readFileSync(join(folder, name), 'utf8')));
    await this.until(() => drafts().some((name) => read(name).includes(text)), true);
  }

  async command(path, body) {
    const request = { method: body ? 'POST' : 'GET', body: JSON.stringify(body) };
    const response = await fetch(this.url + path, {
      ...request,
      signal: AbortSignal.timeout(2 * PATIENCE),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path} ${request.body}: ${value.message || value.error}`);
    return value;
  }

  /** Runs a function in the page. */
  run(script, ...args) {
    return this.command('/execute/sync', { script: `return (${script})(...arguments)`, args });
  }

  async find(selector) {
    const element = await this.command('/element', { using: 'css selector', value: selector });
    return `/element/${Object.values(element)[0]}`;
  }

  async click(selector) {
    await this.command(`${await this.find(selector)}/click`, {});
  }

  /** Takes one of a picker's choices. The driver cannot reach into a native pop-up. */
  async choose(label, name) {
    const selector = `select[aria-label="${label}"]`;
    const pick = (selector, name) => {
      const select = document.querySelector(selector);
      const index = [...(select?.options ?? [])].findIndex((option) => option.text.trim() === name);
      if (index < 0) return false;
      select.selectedIndex = index;
      return select.dispatchEvent(new Event('change', { bubbles: true }));
    };
    await this.until(() => this.run(pick, selector, name), true);
  }

  /** Puts a text in a field, as pasting over all of it would. */
  async fill(selector, text) {
    const paste = (selector, text) => {
      const field = document.querySelector(selector);
      if (!field || field.disabled) return false;
      field.value = text;
      field.dispatchEvent(new Event('input', { bubbles: true }));
      return field.dispatchEvent(new Event('change', { bubbles: true }));
    };
    await this.until(() => this.run(paste, selector, text), true);
  }

  /** Waits until the matching fields hold these texts. */
  holds(selector, expected) {
    const read = (selector) => [...document.querySelectorAll(selector)].map(({ value }) => value);
    return this.until(() => this.run(read, selector), [expected].flat());
  }

  /** A dialog reports its closing a moment later, which would end a tool that was chosen meanwhile. */
  async closeSheet() {
    await this.press(KEY.escape);
    await this.shows('dialog', []);
  }

  /** Masks a phrase in the review that is open. */
  async mask(phrase) {
    await this.fill('[aria-label="Another phrase to mask"]', phrase);
    await this.click('.lists form button:enabled');
    await this.click('[data-test=phrases]');
    await this.shows('.phrases strong', new RegExp(phrase));
  }

  /** Presses the button of a tool's save row, with this path in it. */
  async trySaving(path, row = SAVE_ROW) {
    const hasPath = (row) => Boolean(document.querySelector(`${row} input`)?.value);
    await this.until(() => this.run(hasPath, row), true);
    await this.fill(`${row} input`, path);
    await this.click(`${row} .primary:enabled`);
  }

  async saveAs(path, row = SAVE_ROW) {
    await this.trySaving(path, row);
    await this.shows(`${row} [role=status]`, `Saved as ${path}`);
  }

  /** Drags across an element, between two shares of its width. */
  async drag(selector, from, to = from) {
    const { x, y, width, height } = await this.command(`${await this.find(selector)}/rect`);
    const at = (share) => ({
      type: 'pointerMove',
      x: Math.round(x + share * width),
      y: Math.round(y + height / 2),
    });
    const actions = [
      at(from),
      { type: 'pointerDown', button: 0 },
      at(to),
      { type: 'pointerUp', button: 0 },
    ];
    await this.command('/actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  }

  /** Presses each key in turn. An array is a chord. */
  async press(...keys) {
    const actions = keys.flatMap((key) => {
      const chord = [key].flat();
      const events = (type, values) => values.map((value) => ({ type, value }));
      return [...events('keyDown', chord), ...events('keyUp', chord.toReversed())];
    });
    await this.command('/actions', { actions: [{ type: 'key', id: 'keyboard', actions }] });
  }

  /** The text of each element that matches, with white space folded. */
  texts(selector) {
    const read = (selector) =>
      [...document.querySelectorAll(selector)].map((element) =>
        element.textContent.replace(/\s+/g, ' ').trim(),
      );
    return this.run(read, selector);
  }

  /** Waits until `probe` gives `expected`, or a text that matches it. */
  async until(probe, expected) {
    const deadline = Date.now() + PATIENCE;
    for (;;) {
      const found = await probe();
      if (expected instanceof RegExp ? expected.test(found) : isDeepStrictEqual(found, expected))
        return;
      if (Date.now() > deadline)
        throw new Error(`expected ${inspect(expected)}, found ${inspect(found)}`);
      await sleep(15);
    }
  }

  /** Waits until the matching elements have these texts, or together match a pattern. */
  shows(selector, expected) {
    return this.until(
      () => this.texts(selector),
      expected instanceof RegExp ? expected : [expected].flat(),
    );
  }

  /** Waits until the playhead rests on a call. */
  async restsAt(call, calls) {
    await this.shows('[data-moving=false] [data-test=counter]', `Call ${call} of ${calls}`);
  }

  /** Waits until nothing moves, and no part of the picture waits for the backend. */
  async rests(selector = '.screen') {
    const isAtRest = async (selector) => {
      await new Promise(requestAnimationFrame);
      return [selector, '[data-moving=false][data-busy=false]'].every((each) =>
        document.querySelector(each),
      );
    };
    await this.until(() => this.run(isAtRest, selector), true);
  }

  /** Sets the size of the page, whatever the menu bar takes. */
  async resize(width, height) {
    const page = () => this.run(() => [innerWidth, innerHeight]);
    const approach = async () => {
      const bar = (await this.command('/window/rect')).height - (await page())[1];
      const fits = bar >= 0 && bar < TALLEST_MENU_BAR;
      await this.command('/window/rect', { x: 0, y: 0, width, height: height + (fits ? bar : 0) });
      await sleep(50);
      return page();
    };
    await this.until(approach, [width, height]);
  }

  async present(size) {
    await this.press(KEY.f5);
    await this.rests('.presenting');
    await this.resize(...size);
    await this.rests();
  }

  /** Does something in the notes window, once that is open. */
  async inNotes(action) {
    const main = await this.command('/window');
    const other = async () => (await this.command('/window/handles')).find((each) => each !== main);
    await this.until(async () => Boolean(await other()), true);
    await this.command('/window', { handle: await other() });
    await this.until(
      () =>
        this.texts('main').then(
          (found) => found.length,
          () => 0,
        ),
      1,
    );
    await action();
    await this.command('/window', { handle: main });
  }

  async screenshot(file) {
    await this.run(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    writeFileSync(file, await this.command('/screenshot'), 'base64');
  }
}
