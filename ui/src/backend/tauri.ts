import { Channel, invoke } from '@tauri-apps/api/core';

import type { Answers, Backend, Desktop, QuestionOf } from './contract';
import type { ViewerUpdate } from './types';

let lastSwitch: Promise<unknown> = Promise.resolve();

/** Commands run concurrently, so those that change what is shown wait for each other to keep their order. */
function inTurn(command: () => Promise<void>): Promise<void> {
  const done = lastSwitch.then(command);
  lastSwitch = done.catch(() => undefined);
  return done;
}

/** Tells the backend when each update has been drawn, so that it sends no faster than that. */
function acknowledged(listen: (update: ViewerUpdate) => void): Channel<ViewerUpdate> {
  return new Channel((update) => {
    listen(update);
    const { revision } = update;
    requestAnimationFrame(() => setTimeout(() => void invoke('note_drawn', { revision })));
  });
}

const desktop: Desktop = {
  choose: (kind) => invoke('choose', { folder: kind === 'folder' }),
  findSessions: () => invoke('find_sessions'),
  forget: (place) => invoke('forget', { place }),
  prefer: (preference) => invoke('prefer', { preference }),
  pickFile: () => invoke('files_pick', { folder: false }),

  toggleNotes: () => invoke('toggle_notes'),
  publishNotes: (notes) => invoke('publish_notes', { notes }),
  followNotes: (listen) => invoke('follow_notes', { notes: new Channel(listen) }),
  forwardKey: (key) => invoke('forward_key', { key }),

  setPrivacy: (privacy) => inTurn(() => invoke('set_privacy', { privacy })),
  closeSession: () => inTurn(() => invoke('close_session')),
  lookAt: (call) => invoke('look_at', { call }),
  declareWindow: (window) => invoke('declare_window', { window }),
  blockTokens: (block, call, from) => invoke('block_tokens', { block, call, from }),
};

export const backend: Backend = {
  desktop,
  budgets: () => null,

  start: (listen) => invoke('start', { events: new Channel(listen) }),
  preferences: () => invoke('preferences'),
  present: (on) => invoke('present', { on }),

  openSession: (reference, privacy, listen) =>
    inTurn(() => invoke('open_session', { reference, privacy, updates: acknowledged(listen) })),
  turnTo: (thread) => inTurn(() => invoke('turn_to', { thread })),
  explain: async <Kind extends keyof Answers>(question: QuestionOf<Kind>) =>
    (await invoke<{ value: Answers[Kind] }>('explain', { question })).value,
  blockDetail: (block, call, from) => invoke('block_detail', { block, call, from }),
  bytes: (call) => invoke('bytes', { call }),
  simulate: (query, known) => invoke('simulate', { query, known }),
  sweep: (options) => invoke('sweep', { options }),
  compaction: (call) => invoke('compaction', { call }),
  digestText: (strategy, budget, options, digest) =>
    invoke('digest_text', { strategy, budget, options, digest }),
};
