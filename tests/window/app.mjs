// What a user does in the app, or in an exported page. The app needs a display, such as Xvfb's.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { inspect, isDeepStrictEqual } from 'node:util';

import { By, Key, Origin } from 'selenium-webdriver';

import { PATIENCE, startDriver } from './driver.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target');
const BINARY = join(TARGET, 'debug/ctxview-app');
const COMMAND_LINE = resolve(BINARY, '../ctxview');
export const SAVE_ROW = '.save:not(details *)';
const TALLEST_MENU_BAR = 60;

export const KEY = {
  alt: Key.ALT,
  backspace: Key.BACK_SPACE,
  enter: Key.ENTER,
  shift: Key.SHIFT,
  escape: Key.ESCAPE,
  pageUp: Key.PAGE_UP,
  pageDown: Key.PAGE_DOWN,
  end: Key.END,
  home: Key.HOME,
  left: Key.LEFT,
  up: Key.UP,
  right: Key.RIGHT,
  down: Key.DOWN,
  f5: Key.F5,
  tab: Key.TAB,
  control: Key.CONTROL,
};

const scratchFolders = [];
// The programs that write to these folders have ended only at exit.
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
    execFileSync(COMMAND_LINE, [...words, '--json'], {
      cwd: folder,
      env: { HOME: folder },
      maxBuffer: Infinity,
      stdio: 'pipe',
    }),
  );
}

/** Exports a page, and gives its path. */
export function pageOf(reference, ...options) {
  const folder = scratch();
  ctxview(folder, 'export', reference, '--format', 'html', '-o', 'page.html', ...options);
  return join(folder, 'page.html');
}

/** A number as the screen writes it. */
export const integer = (number) => number.toLocaleString('en-US');

export class App {
  constructor({ driver, quit }) {
    this.driver = driver;
    this.quit = quit;
  }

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
      ...variables,
    };
    const capabilities = { 'webkitgtk:browserOptions': { binary, args: path ? [path] : [] } };
    const app = new App(await startDriver(test, 'WebKitWebDriver', env, capabilities));
    await app.resize(...size);
    await app.#loads();
    return app;
  }

  /** Starts the app with reduced motion, and waits until its session is drawn. */
  static async open(test, path, size) {
    const app = await App.launch(test, { path, size, home: homeWith({ reduced_motion: true }) });
    await app.rests();
    return app;
  }

  /** Starts headless Chromium, which can look up no host. `options` are Chromium's own. */
  static async inBrowser(test, file, options = {}) {
    const args = [
      '--headless',
      '--disable-gpu',
      '--disable-background-networking',
      '--disable-component-update',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--force-prefers-reduced-motion',
      '--window-size=1280,900',
      // Chromium refuses to start its sandbox as root.
      ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
    ];
    const env = { PATH: process.env.PATH, HOME: scratch() };
    const capabilities = {
      'goog:chromeOptions': { args, ...options },
      'goog:loggingPrefs': { performance: 'ALL', browser: 'ALL' },
    };
    const app = new this(await startDriver(test, 'chromedriver', env, capabilities));
    if (file) await app.load(file);
    return app;
  }

  /** Shows an exported page in the browser. */
  load(file) {
    return this.driver.get(pathToFileURL(file).href);
  }

  /** Chromium's requests since the last call, and the messages of its console. */
  async traffic() {
    const logs = this.driver.manage().logs();
    const requests = (await logs.get('performance'))
      .map(({ message }) => JSON.parse(message).message)
      .filter(({ method }) => method === 'Network.requestWillBeSent')
      .map(({ params }) => params.request.url);
    return {
      requests: requests.filter((url) => !/^(data|blob|chrome):/.test(url)),
      messages: (await logs.get('browser')).map(({ message }) => message),
    };
  }

  /** A command fails if the blank page gives way to the app's at that moment. */
  #loads() {
    const hasMain = () => this.run(() => Boolean(document.querySelector('main')));
    return this.until(() => hasMain().catch(() => false), true);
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

  /** Runs a function, or the text of a script, in the page. */
  run(script, ...args) {
    return this.driver.executeScript(script, ...args);
  }

  find(selector) {
    return this.driver.findElement(By.css(selector));
  }

  click(selector) {
    return this.find(selector).click();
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

  /** Goes on through an assignment's steps to its hand-in. */
  async toHandIn() {
    const approach = async () => {
      if ((await this.texts('[data-test=student]')).length > 0) return true;
      await this.run(() => document.querySelector('[data-test=next]')?.click());
      return false;
    };
    await this.until(approach, true);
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
    const [start, end] = [await this.pointIn(selector, from), await this.pointIn(selector, to)];
    await this.driver.actions().move(start).press().move(end).release().perform();
  }

  /** A move of the pointer to a share of an element's width. */
  async pointIn(selector, share) {
    const { x, y, width, height } = await this.find(selector).getRect();
    return { x: Math.round(x + share * width), y: Math.round(y + height / 2), duration: 0 };
  }

  /** Clicks once or more at a point of the page. */
  async clickAt({ x, y }, times = 1) {
    const actions = this.driver.actions().move({ x, y, duration: 0 });
    for (let click = 0; click < times; click++) actions.press().release();
    await actions.perform();
  }

  /** Turns the wheel with the pointer at a point of the page. Up is negative. */
  async wheel({ x, y }, pixels) {
    await this.driver.actions().move({ x, y, duration: 0 }).perform();
    await this.driver.actions().scroll(x, y, 0, pixels, Origin.VIEWPORT, 0).perform();
    // WebKit's driver would send only the difference from this turn next time.
    await this.driver.actions().clear();
  }

  /** The zoom that is on screen. */
  zoom() {
    return this.run(() => document.querySelector('.picture')?.dataset.zoom);
  }

  /** Goes to a zoom by keyboard, which works while presenting too. Whole has the whole window. */
  async zoomTo(zoom) {
    const approach = async () => {
      await this.rests();
      const shown = await this.zoom();
      const isThere = shown === zoom && (await this.texts('.whole.zoomed')).length === 0;
      if (!isThere) await this.press({ blocks: 'a', tokens: 't' }[zoom] ?? 'z');
      return isThere;
    };
    await this.until(approach, true);
  }

  /** Presses each key in turn. An array is a chord. */
  async press(...keys) {
    const actions = this.driver.actions();
    for (const chord of keys.map((key) => [key].flat())) {
      for (const key of chord) actions.keyDown(key);
      for (const key of chord.toReversed()) actions.keyUp(key);
    }
    await actions.perform();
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
      const needed = [selector, '[data-moving=false][data-busy=false]'];
      const hasFonts = document.fonts.status === 'loaded';
      return hasFonts && needed.every((each) => document.querySelector(each));
    };
    await this.until(() => this.run(isAtRest, selector), true);
  }

  /** Sets the size of the page, whatever the menu bar takes. */
  async resize(width, height) {
    const page = () => this.run(() => [innerWidth, innerHeight]);
    const frame = this.driver.manage().window();
    const approach = async () => {
      const bar = (await frame.getRect()).height - (await page())[1];
      const fits = bar >= 0 && bar < TALLEST_MENU_BAR;
      await frame.setRect({ x: 0, y: 0, width, height: height + (fits ? bar : 0) });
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
    const main = await this.driver.getWindowHandle();
    const other = async () =>
      (await this.driver.getAllWindowHandles()).find((each) => each !== main);
    await this.driver.switchTo().window(await this.driver.wait(other, PATIENCE));
    await this.#loads();
    await action();
    await this.driver.switchTo().window(main);
  }

  async screenshot(file) {
    await this.run(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    writeFileSync(file, await this.driver.takeScreenshot(), 'base64');
  }
}
