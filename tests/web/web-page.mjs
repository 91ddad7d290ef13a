// What a user does in the web page, in the browser that BROWSER names. WebKit needs a display.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { Command } from 'selenium-webdriver/lib/command.js';

import { App, SAVE_ROW, scratch, TARGET } from '../window/app.mjs';
import { startDriver } from '../window/driver.mjs';
import { Log } from '../window/log.mjs';

export const BROWSER = process.env.BROWSER ?? 'chromium';
export const FILE = join(TARGET, 'web/ctxview.html');
/** The options of a test that needs what only Chromium has. */
export const WITH_HANDLES = { skip: BROWSER !== 'chromium' && 'it has no file handles' };

/** Without DNS, Firefox cannot call its makers. */
const FIREFOX = {
  args: ['-headless', '--width=1280', '--height=900'],
  prefs: { 'ui.prefersReducedMotion': 1, 'network.dns.disabled': true },
};

export const logIn = (folder, prompt = 'Prune the pear') =>
  new Log(join(folder, 'main.jsonl')).prompt(prompt).read('/lab/orchard/a.py').answer('Done.');

/** Serves the page at every path, until the test ends. */
export async function hostPage(test) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeader('content-type', 'text/html').end(readFileSync(FILE));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

export class WebPage extends App {
  /** Starts the browser with a home of its own, and loads the page. */
  static async start(test, address = pathToFileURL(FILE).href) {
    const page = await WebPage.blank(test);
    await page.driver.get(address);
    await page.find('.lesson');
    return page;
  }

  static async blank(test) {
    if (BROWSER === 'chromium') return WebPage.inBrowser(test);
    const { PATH, DISPLAY, XAUTHORITY } = process.env;
    const env = { PATH, DISPLAY, XAUTHORITY, HOME: scratch(), TMPDIR: scratch() };
    const [program, capabilities] = {
      firefox: ['geckodriver', { 'moz:firefoxOptions': FIREFOX }],
      webkit: ['WebKitWebDriver', {}],
    }[BROWSER];
    const page = new WebPage(await startDriver(test, program, env, capabilities));
    await page.driver.manage().window().setRect({ width: 1280, height: 900 });
    return page;
  }

  async reload() {
    await this.driver.navigate().refresh();
    await this.find('.lesson');
  }

  /** Clicks a button, and gives these files to the dialog that it opens. No driver reaches a real one. */
  async pick(paths, button = '[data-test=open-file]') {
    await this.run(() => {
      HTMLInputElement.prototype.click = function () {
        this.hidden = false;
      };
      window.showOpenFilePicker = window.showDirectoryPicker = () => Promise.reject(new Error());
    });
    await this.click(button);
    await this.find('input[type=file]').sendKeys([paths].flat().join('\n'));
  }

  /** A real drop, for which Chromium gives handles. */
  async drop(paths) {
    const data = { items: [], files: [paths].flat(), dragOperationsMask: 1 };
    this.driver.getExecutor().defineCommand('cdp', 'POST', '/session/:sessionId/goog/cdp/execute');
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      const parameters = { cmd: 'Input.dispatchDragEvent', params: { type, x: 600, y: 300, data } };
      await this.driver.execute(new Command('cdp').setParameters(parameters));
    }
  }

  /** Presses the button of a save row, and gives the name and the bytes of the download. */
  async download() {
    await this.run(() => {
      const { createObjectURL } = URL;
      window.saved = {};
      URL.createObjectURL = (blob) => createObjectURL((window.saved.blob = blob));
      HTMLAnchorElement.prototype.click = function () {
        window.saved.name = this.download;
      };
    });
    await this.click(`${SAVE_ROW} .primary:enabled`);
    await this.until(() => this.run(() => Boolean(window.saved.name)), true);
    const { name, address } = await this.run(async () => {
      const reader = new FileReader();
      reader.readAsDataURL(window.saved.blob);
      await new Promise((done) => (reader.onload = done));
      return { name: window.saved.name, address: reader.result };
    });
    return { name, bytes: Buffer.from(address.split(',')[1], 'base64') };
  }

  /** Types a text, and waits until the worker has stored it. In WebKit only the worker sees its storage. */
  async fillForGood(selector, text) {
    await this.run((text) => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (job, ...rest) {
        if (job.kind === 'change_draft' && job.json.includes(text))
          this.addEventListener('message', ({ data }) => {
            window.isStored ||= data.id === job.id && data.type === 'answer';
          });
        postMessage.call(this, job, ...rest);
      };
    }, text);
    await this.fill(selector, text);
    await this.until(() => this.run(() => window.isStored), true);
  }

  async toStart() {
    await this.click('header .back');
    await this.find('.lesson');
  }
}
