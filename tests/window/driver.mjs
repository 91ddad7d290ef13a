// Starts a WebDriver server that the system has installed. Selenium's `Builder` is not used, since
// it runs Selenium Manager, which downloads browsers and sends statistics.
import { spawn } from 'node:child_process';
import { Agent } from 'node:http';
import { connect } from 'node:net';

import { Capabilities, WebDriver } from 'selenium-webdriver';
import { Executor, HttpClient } from 'selenium-webdriver/http/index.js';
import { waitForServer } from 'selenium-webdriver/http/util.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';

export const PATIENCE = 20_000;

/** Selenium would wait for ever for a program that hangs. */
class ImpatientAgent extends Agent {
  createConnection(options) {
    const socket = connect(options);
    return socket.setTimeout(2 * PATIENCE, () => socket.destroy(new Error('no answer in time')));
  }
}

/** Gives Selenium's driver, and `quit`, which the end of the test calls too. */
export async function startDriver(test, program, env, capabilities) {
  const port = await findFreePort('127.0.0.1');
  let server = spawn(program, [`--port=${port}`], { detached: true, stdio: 'ignore', env });
  // The server does not end the app, so its whole process group is ended.
  const quit = () => {
    if (server) process.kill(-server.pid, 'SIGKILL');
    server = null;
  };
  test.after(quit);

  const url = `http://127.0.0.1:${port}`;
  await waitForServer(url, PATIENCE);
  const executor = new Executor(new HttpClient(url, new ImpatientAgent()));
  const driver = WebDriver.createSession(executor, new Capabilities(capabilities));
  await driver.manage().setTimeouts({ implicit: PATIENCE });
  return { driver, quit };
}
