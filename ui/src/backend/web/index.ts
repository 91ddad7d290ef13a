// The web page's backend: `crates/web` in a worker, and the browser's files in place of a disk.
import type { Backend, Handlers, ProgramAnswers, ProgramQueries } from '../contract';
import { textOf } from '../embedded';
import { present } from '../full-screen';
import { Connection } from './connection';
import { download, Files } from './files';
import { failureOf } from './messages';
import { isNotesWindow, NotesLine, NotesOpener } from './notes-window';
import ProgramWorker from './worker/main?worker&inline';

type Own = Handlers<ProgramQueries, ProgramAnswers>;

const NEEDS_DESKTOP = failureOf('This needs the desktop app.');

function backendOf(worker: Connection, own: Own): Backend {
  let opening = Promise.resolve();
  return {
    budgets: () => null,
    explains: () => true,

    start(listen) {
      worker.onevent = listen;
      return worker.askWeb('start', {});
    },
    openSession(reference, privacy, listen, onprogress = () => undefined) {
      const open = async (): Promise<void> => {
        // Whatever the last session still sends arrives before this answer.
        await worker.askWeb('close_session', {});
        [worker.onupdate, worker.onprogress] = [listen, onprogress];
        await worker.askWeb('open_session', { reference, privacy });
      };
      const opened = opening.then(open);
      opening = opened.catch(() => undefined);
      return opened;
    },
    followNotes: () => Promise.reject(NEEDS_DESKTOP),
    forStage() {
      throw NEEDS_DESKTOP;
    },

    ask: (kind, query) => opening.then(() => worker.ask('ask', kind, query)),
    askProgram: (kind, query) =>
      own[kind]?.(query) ?? opening.then(() => worker.ask('ask_program', kind, query)),
  };
}

function ofFirstWindow(): Backend {
  const worker = new Connection(new ProgramWorker());
  void worker.send({ type: 'start', program: textOf('program') });
  const [files, notes] = [new Files(worker), new NotesOpener(worker)];
  let isMeantFull = false;
  // The browser keeps the Esc that ends a full screen. Opening the notes ends it too.
  document.addEventListener('fullscreenchange', () => {
    if (isMeantFull && !document.fullscreenElement && !notes.isOpen)
      worker.onevent({ type: 'key', key: 'escape' });
  });
  const done = async (job: () => unknown): Promise<null> => {
    await files.telling(job);
    return null;
  };
  const backend = backendOf(worker, {
    present(query) {
      isMeantFull = query.on && !query.in_window;
      return present(query);
    },
    toggle_notes: () => done(() => notes.toggle()),
    publish_notes: (query) => done(() => notes.publish(query.notes)),
    choose_to_open: ({ is_folder }) => done(() => files.chooseToOpen(is_folder)),
    forget: ({ place }) => done(() => files.forget(place)),
    pick_path: ({ is_folder }) => files.pick(is_folder),
    async wait_for_session({ folder }) {
      return folder === null ? null : Promise.reject(NEEDS_DESKTOP);
    },
    async save_document({ document, path }) {
      const json = JSON.stringify(document);
      download(path, new Blob([await worker.send<BlobPart>({ type: 'document', json })]));
      return null;
    },
  });
  return {
    ...backend,
    browser: files,
    openSession(reference, ...rest) {
      files.inUse = reference;
      return backend.openSession(reference, ...rest);
    },
  };
}

function ofNotesWindow(): Backend {
  const line = new NotesLine();
  const backend = backendOf(line.worker, {
    async forward_key({ key }) {
      line.forwardKey(key);
      return null;
    },
  });
  return { ...backend, followNotes: async (listen) => line.follow(listen) };
}

export const backend = isNotesWindow() ? ofNotesWindow() : ofFirstWindow();
