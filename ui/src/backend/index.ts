// Only this folder talks to a backend. The build chooses which: Tauri, or the data inside an exported page.
import { backend as own } from '#backend';

import type { Failure, FailureKind } from '../generated/types';
import type { LendingFrame } from './contract';

export type * from '../generated/types';
export type * from './contract';

export const backend = (globalThis.frameElement as LendingFrame | null)?.backend ?? own;
export const { ask, askDesktop, isDesktop } = backend;

export function isFailureOf(kind: FailureKind, cause: unknown): boolean {
  return (cause as Partial<Failure> | null)?.kind === kind;
}
