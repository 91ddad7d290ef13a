// The workbench's commands, which only the window has.
import { invoke } from '@tauri-apps/api/core';

import type {
  BudgetSheet,
  BudgetWork,
  Class,
  DigestRequest,
  Document,
  Endpoint,
  Experiment,
  ReviewSummary,
  FolderQuery,
  LessonStart,
  MeasuredFolder,
  Options,
  Predictions,
  Redesign,
  RedesignEffect,
  ReviewPage,
  Trial,
  TrialScores,
  Variant,
  WindowCount,
  WindowReport,
  WrittenWindow,
} from './types';

export const documents = {
  /** Null once it is saved, or else what the file is that the user must agree to replace. */
  save: (document: Document, path: string, isAgreed: boolean): Promise<string | null> =>
    invoke('document_save', { document, path, isAgreed }),
  text: (document: Document): Promise<string> => invoke('document_text', { document }),
  review: (document: Document): Promise<ReviewSummary> => invoke('review_open', { document }),
  /** Of the last review. */
  reviewPage: (search: string, page: number): Promise<ReviewPage | null> =>
    invoke('review_page', { search, page }),
  /** Gives the added phrases that the session does not hold. */
  changePhrases: (add: string[], remove: string[]): Promise<string[]> =>
    invoke('phrases_change', { add, remove }),
  lessonStart: (): Promise<LessonStart | null> => invoke('lesson_start'),
};

/** Rejects with a message for the user. */
export function parseNumber(text: string, least: number, most: number | null): Promise<number> {
  return invoke('parse_number', { text, least, most });
}

export const editing = {
  copy: (call: number): Promise<WrittenWindow | null> => invoke('editor_copy', { call }),
  count: (written: WrittenWindow): Promise<WindowCount> => invoke('editor_count', { written }),
};

export const labs = {
  budget: (work: BudgetWork): Promise<BudgetSheet | null> => invoke('budget_sheet', { work }),
  harnesses: (): Promise<string[]> => invoke('budget_harnesses'),
  measure: (query: FolderQuery): Promise<MeasuredFolder> => invoke('budget_measure', { query }),

  filler: (size: number): Promise<string> => invoke('buried_filler', { size }),
  variants: (experiment: Experiment): Promise<Variant[]> =>
    invoke('buried_variants', { experiment }),
  score: (experiment: Experiment, trials: Trial[]): Promise<TrialScores> =>
    invoke('buried_score', { experiment, trials }),

  instructionFiles: (): Promise<Redesign[]> => invoke('redesign_files'),
  readInstructions: (path: string): Promise<Redesign> => invoke('redesign_read', { path }),
  effect: (redesign: Redesign): Promise<RedesignEffect> => invoke('redesign_effect', { redesign }),

  window: (written: WrittenWindow, predictions: Predictions): Promise<WindowReport> =>
    invoke('window_report', { written, predictions }),
};

export const model = {
  endpoint: (): Promise<Endpoint | null> => invoke('endpoint'),
  setEndpoint: (endpoint: Endpoint | null): Promise<void> => invoke('endpoint_set', { endpoint }),
  ask: (prompt: string): Promise<string> => invoke('endpoint_ask', { prompt }),
  cancel: (): Promise<void> => invoke('endpoint_cancel'),
  digestRequest: (
    budget: number,
    options: Options,
    digest: number,
  ): Promise<DigestRequest | null> => invoke('digest_request', { budget, options, digest }),
};

export const classes = {
  collect: (folder: string): Promise<Class> => invoke('class_collect', { folder }),
};
