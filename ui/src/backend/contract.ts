import type {
  AppEvent,
  Course,
  DesktopRequest,
  DesktopResponse,
  LogPlace,
  Privacy,
  Request,
  Response,
  SharedRequest,
  SharedResponse,
  SpeakerNotes,
  Update,
} from '../generated/types';

export type QueriesOf<Each extends { kind: string; query: unknown }> = {
  [One in Each as One['kind']]: One['query'];
};
export type AnswersOf<Each extends { kind: string; value: unknown }> = {
  [One in Each as One['kind']]: One['value'];
};

/** Rust's tables of requests, by kind. */
export type Queries = QueriesOf<Request>;
export type Answers = AnswersOf<Response>;
export type ProgramQueries = QueriesOf<SharedRequest | DesktopRequest>;
export type ProgramAnswers = AnswersOf<SharedResponse | DesktopResponse>;

/** The requests that a backend answers by itself. */
export type Handlers<Asked, Answered extends Record<keyof Asked, unknown>> = {
  [Kind in keyof Asked]?: (query: Asked[Kind]) => Promise<Answered[Kind]>;
};

/** What the app, the web page and an exported page all provide. A promise rejects with a `Failure`. */
export interface Backend {
  /** Only the web page has one. */
  browser?: Browser;
  /** The only budgets that can be simulated, or null for any. */
  budgets(): readonly number[] | null;
  /** Whether requests about this call, from 0, are answered. */
  explains(call: number): boolean;

  start(listen: (event: AppEvent) => void): Promise<Course[]>;
  openSession(
    reference: string,
    privacy: Privacy,
    listen: (update: Update) => void,
    onprogress?: (share: number) => void,
  ): Promise<void>;
  followNotes(listen: (notes: SpeakerNotes) => void): Promise<void>;
  /** A backend with a session of its own, beside the one on screen. */
  forStage(): StageBackend;

  ask<Kind extends keyof Queries>(kind: Kind, query: Queries[Kind]): Promise<Answers[Kind]>;
  askProgram<Kind extends keyof ProgramQueries>(
    kind: Kind,
    query: ProgramQueries[Kind],
  ): Promise<ProgramAnswers[Kind]>;
}

/** What the web page has in place of a disk. */
export interface Browser {
  /** Whether a growing log can be followed. */
  canFollow: boolean;
  remembersFolders: boolean;
  /** How this system's file dialog takes a path. */
  howToPaste: string;
  logPlaces(): Promise<LogPlace[]>;
  /** Shows the dialog that suits a place, and tells whether anything was chosen. */
  choose(place: LogPlace): Promise<boolean>;
  /** The remembered folders that have yet to be opened again. */
  waitingFolders(): Promise<string[]>;
  /** Shows the dialog, at that folder. */
  openAgain(folder: string): Promise<void>;
  download(name: string, content: Blob): void;
}

export interface StageBackend extends Backend {
  /** Frees its session. */
  close(): Promise<unknown>;
}

/** A frame has no way to the app of its own, so the page in it uses the backend on its element. */
export interface LendingFrame extends HTMLIFrameElement {
  backend: Backend;
}
