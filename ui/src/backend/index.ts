// Only this folder talks to a backend. The build chooses which: Tauri, a worker, or the data inside an exported page.
import { backend as own } from '#backend';

import type { Failure, FailureKind } from '../generated/types';
import type { LendingFrame } from './contract';

export type * from '../generated/types';
export type * from './contract';

export const backend = (globalThis.frameElement as LendingFrame | null)?.backend ?? own;
export const { ask, askProgram, browser } = backend;

/** An exported page holds one session's answers, and no program. */
export const isPage = import.meta.env.MODE === 'page';
/** The web page has all of ctxview that needs no disk, network or second program. */
export const isWeb = import.meta.env.MODE === 'web';
export const isDesktop = !isPage && !isWeb;

export function isFailureOf(kind: FailureKind, cause: unknown): boolean {
  return (cause as Partial<Failure> | null)?.kind === kind;
}
