// The web page, in the browser that BROWSER names: how soon it shows a lesson and a large log.
import { pathToFileURL } from 'node:url';

import { FILE, WebPage } from '../web/web-page.mjs';
import { teachToWait } from './driving.mjs';
import { result } from './results.mjs';

/** The page's own clock starts with its loading. */
async function openLesson() {
  await window.painted(() => document.querySelector('.lesson'));
  const start = performance.now();
  document.querySelector('.lesson').click();
  await window.painted(() => document.querySelector('[data-moving=false][data-busy=false]'));
  return { start, lesson: performance.now() };
}

/** Starts when a file is chosen, and notes the longest time for which no timer ran. */
function watchOpening() {
  const facts = () => document.querySelector('[data-test=facts]')?.textContent;
  const watch = async () => {
    const start = Date.now();
    let [last, stall] = [start, 0];
    const timer = setInterval(() => {
      [last, stall] = [Date.now(), Math.max(stall, Date.now() - last)];
    }, 10);
    const progress = await window.painted(() => document.querySelector('progress') || facts());
    const shown = await window.painted(() => document.querySelector('[role=slider]'));
    const counted = await window.painted(() => facts() && !facts().startsWith('counting'));
    clearInterval(timer);
    return { progress: progress - start, shown: shown - start, counted: counted - start, stall };
  };
  const chosen = new Promise((done) => addEventListener('change', done, true));
  window.opening = chosen.then(watch);
}

export async function web(log) {
  let quit;
  try {
    const page = await WebPage.blank({ after: (action) => (quit = action) });
    await page.driver.get(pathToFileURL(FILE).href);
    await teachToWait(page);
    const { start, lesson } = await page.run(openLesson);
    await page.reload();
    await teachToWait(page);
    await page.run(watchOpening);
    await page.pick(log.path);
    const { progress, shown, counted, stall } = await page.run(() => window.opening);
    return [
      result('from loading to the whole start screen', start, 'ms'),
      result('to the picture of a lesson', lesson, 'ms', 2000),
      result('from choosing the log to its progress', progress, 'ms'),
      result('to its picture', shown, 'ms', 5000),
      result('to every token counted', counted, 'ms'),
      result('longest time without a response', stall, 'ms', 500),
    ];
  } finally {
    quit?.();
  }
}
