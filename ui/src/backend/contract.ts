import type {
  AppEvent,
  Course,
  DesktopRequest,
  DesktopResponse,
  Privacy,
  Request,
  Response,
  SpeakerNotes,
  Update,
} from '../generated/types';

type QueriesOf<Each extends { kind: string; query: unknown }> = {
  [One in Each as One['kind']]: One['query'];
};
type AnswersOf<Each extends { kind: string; value: unknown }> = {
  [One in Each as One['kind']]: One['value'];
};

/** Rust's tables of requests, by kind. */
export type Queries = QueriesOf<Request>;
export type Answers = AnswersOf<Response>;
export type DesktopQueries = QueriesOf<DesktopRequest>;
export type DesktopAnswers = AnswersOf<DesktopResponse>;

/** What the app and an exported page both provide. A promise rejects with a `Failure`. */
export interface Backend {
  /** False in a page, whose UI hides what needs the desktop. */
  isDesktop: boolean;
  /** The only budgets that can be simulated, or null for any. */
  budgets(): readonly number[] | null;
  /** Whether requests about this call, from 0, are answered. */
  explains(call: number): boolean;

  start(listen: (event: AppEvent) => void): Promise<Course[]>;
  openSession(reference: string, privacy: Privacy, listen: (update: Update) => void): Promise<void>;
  followNotes(listen: (notes: SpeakerNotes) => void): Promise<void>;
  /** A backend with a session of its own, beside the one on screen. */
  forStage(): StageBackend;

  ask<Kind extends keyof Queries>(kind: Kind, query: Queries[Kind]): Promise<Answers[Kind]>;
  askDesktop<Kind extends keyof DesktopQueries>(
    kind: Kind,
    query: DesktopQueries[Kind],
  ): Promise<DesktopAnswers[Kind]>;
}

export interface StageBackend extends Backend {
  /** Frees its session. */
  close(): Promise<unknown>;
}

/** A frame has no way to the app of its own, so the page in it uses the backend on its element. */
export interface LendingFrame extends HTMLIFrameElement {
  backend: Backend;
}
