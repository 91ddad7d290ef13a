// The only module that talks to the backend.
import { Channel, invoke } from '@tauri-apps/api/core';

import type {
  BlockDetail,
  BlockId,
  ByteView,
  CompactionView,
  EvictionQuery,
  EvictionReply,
  Sweep,
  HomeEvent,
  LessonEntry,
  Options,
  StrategyName,
  TokenPage,
  ViewerUpdate,
} from './types';

export type * from './types';

let lastSwitch: Promise<unknown> = Promise.resolve();

/** Commands run concurrently, so opening and closing wait for each other to keep their order. */
function inTurn(command: () => Promise<void>): Promise<void> {
  const done = lastSwitch.then(command);
  lastSwitch = done.catch(() => undefined);
  return done;
}

/** Calls are indexes, from 0. A failure rejects with a message for the user. */
export const backend = {
  start: (listen: (event: HomeEvent) => void): Promise<LessonEntry[]> =>
    invoke('start', { events: new Channel(listen) }),
  choose: (kind: 'file' | 'folder'): Promise<void> =>
    invoke('choose', { folder: kind === 'folder' }),
  findSessions: (): Promise<void> => invoke('find_sessions'),
  forget: (place: string): Promise<void> => invoke('forget', { place }),

  openSession: (reference: string, listen: (update: ViewerUpdate) => void): Promise<void> =>
    inTurn(() => invoke('open_session', { reference, updates: new Channel(listen) })),
  closeSession: (): Promise<void> => inTurn(() => invoke('close_session')),
  lookAt: (call: number): Promise<void> => invoke('look_at', { call }),
  declareWindow: (window: number | null): Promise<void> => invoke('declare_window', { window }),
  blockDetail: (block: BlockId, call: number, from: number): Promise<BlockDetail | null> =>
    invoke('block_detail', { block, call, from }),
  blockTokens: (block: BlockId, call: number, from: number): Promise<TokenPage | null> =>
    invoke('block_tokens', { block, call, from }),
  bytes: (call: number): Promise<ByteView | null> => invoke('bytes', { call }),
  /** Null if a newer request has cancelled it. */
  simulate: (query: EvictionQuery, known: number | null): Promise<EvictionReply | null> =>
    invoke('simulate', { query, known }),
  sweep: (options: Options): Promise<Sweep | null> => invoke('sweep', { options }),
  compaction: (call: number): Promise<CompactionView | null> => invoke('compaction', { call }),
  digestText: (
    strategy: StrategyName,
    budget: number,
    options: Options,
    digest: number,
  ): Promise<string | null> => invoke('digest_text', { strategy, budget, options, digest }),
};
