import type {
  Answer,
  BlockDetail,
  BlockId,
  ByteView,
  CompactionView,
  Course,
  EvictionQuery,
  EvictionReply,
  HomeEvent,
  Options,
  Preference,
  Preferences,
  Privacy,
  Question,
  SpeakerNotes,
  StrategyName,
  Sweep,
  TokenPage,
  ViewerUpdate,
} from './types';

export type Answers = { [Each in Answer as Each['kind']]: Each['value'] };
export type QuestionOf<Kind> = Question & { kind: Kind };

/** What the window and an exported page can both do. Calls are indexes, from 0. A failure rejects with a message for the user. */
export interface Backend {
  /** Null in a page, whose UI hides what needs it. */
  desktop: Desktop | null;
  /** The only budgets that can be simulated, or null for any. */
  budgets(): readonly number[] | null;

  start(listen: (event: HomeEvent) => void): Promise<Course[]>;
  preferences(): Promise<Preferences>;
  present(on: boolean): Promise<void>;

  openSession(
    reference: string,
    privacy: Privacy,
    listen: (update: ViewerUpdate) => void,
  ): Promise<void>;
  turnTo(thread: string | null): Promise<void>;
  explain<Kind extends keyof Answers>(question: QuestionOf<Kind>): Promise<Answers[Kind]>;
  blockDetail(block: BlockId, call: number, from: number): Promise<BlockDetail | null>;
  bytes(call: number): Promise<ByteView | null>;
  /** Null if a newer request has cancelled it. */
  simulate(query: EvictionQuery, known: number | null): Promise<EvictionReply | null>;
  sweep(options: Options): Promise<Sweep | null>;
  compaction(call: number): Promise<CompactionView | null>;
  digestText(
    strategy: StrategyName,
    budget: number,
    options: Options,
    digest: number,
  ): Promise<string | null>;
}

/** What needs the disk, a second window, or figures that were not worked out beforehand. */
export interface Desktop {
  choose(kind: 'file' | 'folder'): Promise<void>;
  findSessions(): Promise<void>;
  forget(place: string): Promise<void>;
  prefer(preference: Preference): Promise<void>;
  pickFile(): Promise<string | null>;

  toggleNotes(): Promise<void>;
  publishNotes(notes: SpeakerNotes): Promise<void>;
  followNotes(listen: (notes: SpeakerNotes) => void): Promise<void>;
  forwardKey(key: string): Promise<void>;

  setPrivacy(privacy: Privacy): Promise<void>;
  closeSession(): Promise<void>;
  lookAt(call: number): Promise<void>;
  declareWindow(window: number | null): Promise<void>;
  blockTokens(block: BlockId, call: number, from: number): Promise<TokenPage | null>;
}
