import type { ProgramQueries } from './contract';

/** Presenting in a browser. */
export async function present({ on, in_window }: ProgramQueries['present']): Promise<null> {
  const isFull = on && !in_window;
  await (isFull ? document.documentElement.requestFullscreen() : document.exitFullscreen());
  return null;
}
