// What passes between a window of the web page and its worker.
import type { Failure, WebRequest, WebResponse } from '../../generated/types';
import type { AnswersOf, QueriesOf } from '../contract';

export type WebQueries = QueriesOf<WebRequest>;
export type WebAnswers = AnswersOf<WebResponse>;

/**
 * Only a handle shows later changes. A copy's files have paths that start with its name.
 * `dialog` is the id under which the browser remembers where a folder is.
 */
export type Choice = { name: string } & (
  | { handle: FileSystemFileHandle | FileSystemDirectoryHandle; dialog?: string }
  | { files: [path: string, file: File][] }
);

/** `json` is a query, or a document. */
export type Job =
  | { type: 'start'; program: string }
  | { type: 'ask' | 'ask_program'; kind: string; json: string }
  | { type: 'document'; json: string }
  | { type: 'unreadable'; choices: Choice[] }
  | { type: 'add'; choices: Choice[]; contents?: Map<string, ArrayBuffer> }
  | { type: 'remove'; name: string }
  | { type: 'add_window'; port: MessagePort };

export type ToWorker = Job & { id: number };

export type FromWorker =
  | { type: 'answer'; id: number; value: unknown }
  | { type: 'failure'; id: number; failure: Failure }
  | { type: 'update' | 'event'; json: string }
  | { type: 'progress'; share: number };

/** The worker, or a channel to it. */
export type Port = Pick<MessagePort, 'postMessage'> & {
  onmessage: ((event: MessageEvent) => void) | null;
};

export function failureOf(message: string): Failure {
  return { kind: 'system', message };
}
