// The only module that talks to the backend.
import { Channel, invoke } from '@tauri-apps/api/core';

import type {
  Answer,
  BlockDetail,
  BlockId,
  ByteView,
  CompactionView,
  Course,
  EvictionQuery,
  EvictionReply,
  Sweep,
  HomeEvent,
  Options,
  Preferences,
  Privacy,
  Question,
  SpeakerNotes,
  StrategyName,
  TokenPage,
  ViewerUpdate,
} from './types';

export type * from './types';

export type Answers = { [Each in Answer as Each['kind']]: Each['value'] };
export type QuestionOf<Kind> = Question & { kind: Kind };

let lastSwitch: Promise<unknown> = Promise.resolve();

/** Commands run concurrently, so those that change what is shown wait for each other to keep their order. */
function inTurn(command: () => Promise<void>): Promise<void> {
  const done = lastSwitch.then(command);
  lastSwitch = done.catch(() => undefined);
  return done;
}

/** Calls are indexes, from 0. A failure rejects with a message for the user. */
export const backend = {
  start: (listen: (event: HomeEvent) => void): Promise<Course[]> =>
    invoke('start', { events: new Channel(listen) }),
  choose: (kind: 'file' | 'folder'): Promise<void> =>
    invoke('choose', { folder: kind === 'folder' }),
  findSessions: (): Promise<void> => invoke('find_sessions'),
  forget: (place: string): Promise<void> => invoke('forget', { place }),

  preferences: (): Promise<Preferences> => invoke('preferences'),
  prefer: (preferences: Preferences): Promise<void> => invoke('prefer', { preferences }),
  pickFile: (): Promise<string | null> => invoke('files_pick', { folder: false }),

  present: (on: boolean): Promise<void> => invoke('present', { on }),
  toggleNotes: (): Promise<void> => invoke('toggle_notes'),
  publishNotes: (notes: SpeakerNotes): Promise<void> => invoke('publish_notes', { notes }),
  followNotes: (listen: (notes: SpeakerNotes) => void): Promise<void> =>
    invoke('follow_notes', { notes: new Channel(listen) }),
  forwardKey: (key: string): Promise<void> => invoke('forward_key', { key }),

  openSession: (
    reference: string,
    privacy: Privacy,
    listen: (update: ViewerUpdate) => void,
  ): Promise<void> =>
    inTurn(() => invoke('open_session', { reference, privacy, updates: new Channel(listen) })),
  setPrivacy: (privacy: Privacy): Promise<void> => inTurn(() => invoke('set_privacy', { privacy })),
  turnTo: (thread: string | null): Promise<void> => inTurn(() => invoke('turn_to', { thread })),
  explain: async <Kind extends keyof Answers>(question: QuestionOf<Kind>): Promise<Answers[Kind]> =>
    (await invoke<{ value: Answers[Kind] }>('explain', { question })).value,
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
