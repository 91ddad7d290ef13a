import { Channel, invoke } from '@tauri-apps/api/core';

import type { Update } from '../generated/types';
import type { Backend, ProgramQueries, Queries } from './contract';

type Kind = keyof Queries | keyof ProgramQueries | 'open_session';

/** Requests run concurrently, but those of one queue wait for each other to keep their order. */
const QUEUE_OF: Partial<Record<Kind, string>> = {
  open_session: 'session',
  close_session: 'session',
  close_stage: 'session',
  set_privacy: 'session',
  turn_to: 'session',
  count_text: 'session',
  edit_blocks: 'session',
  preview_lesson: 'session',
  prefer: 'settings',
  present: 'screen',
  wait_for_session: 'demonstration',
  publish_notes: 'notes',
  forward_key: 'keys',
};
let stages = 0;

/** Tells the app when each update has been drawn, so that it sends no faster than that. */
function acknowledged(listen: (update: Update) => void): Channel<Update> {
  return new Channel((update) => {
    listen(update);
    const { revision } = update;
    requestAnimationFrame(() => setTimeout(() => backend.askProgram('note_drawn', { revision })));
  });
}

/** `stage` is null for the window's own session. */
function backendOf(stage: number | null): Backend {
  const lastIn = new Map<string, Promise<unknown>>();
  // The sessions of the speaker notes and of a stage are not kept in step.
  const isKeptInStep = stage === null && globalThis.location?.hash !== '#notes';

  function inTurn<Value>(kind: Kind, send: () => Promise<Value>): Promise<Value> {
    const queue = QUEUE_OF[kind];
    if (queue === undefined) return send();
    const done = (lastIn.get(queue) ?? Promise.resolve()).then(send);
    lastIn.set(
      queue,
      done.catch(() => undefined),
    );
    return done;
  }

  async function send<Value>(command: string, kind: Kind, query: unknown): Promise<Value> {
    const request = { kind, query };
    return (await inTurn(kind, () => invoke<{ value: Value }>(command, { stage, request }))).value;
  }

  return {
    budgets: () => null,
    explains: () => true,

    start: (listen) => invoke('start', { events: new Channel(listen) }),
    openSession: (reference, privacy, listen) =>
      inTurn('open_session', () => {
        const updates = isKeptInStep ? acknowledged(listen) : new Channel(listen);
        return invoke('open_session', { stage, reference, privacy, updates });
      }),
    followNotes: (listen) => invoke('follow_notes', { notes: new Channel(listen) }),
    forStage() {
      const number = ++stages;
      const own = backendOf(number);
      return { ...own, close: () => own.askProgram('close_stage', { stage: number }) };
    },

    ask: (kind, query) => send('ask', kind, query),
    askProgram: (kind, query) => send('ask_program', kind, query),
  };
}

export const backend = backendOf(null);
