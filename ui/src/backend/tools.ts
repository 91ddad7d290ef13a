// The workbench's commands, which only the window has.
import { invoke } from '@tauri-apps/api/core';

import type {
  BudgetSheet,
  BudgetWork,
  Class,
  DigestRequest,
  Endpoint,
  Experiment,
  ExportRequest,
  FolderQuery,
  LabWork,
  MeasuredFolder,
  Options,
  Plan,
  Policy,
  Predictions,
  Preview,
  Redesign,
  RedesignEffect,
  Trial,
  TrialScores,
  Variant,
  WindowCount,
  WindowReport,
  WrittenWindow,
} from './types';

export const exporting = {
  preview: (request: ExportRequest, phrase: string, page: number): Promise<Preview> =>
    invoke('export_preview', { request, phrase, page }),
  save: (request: ExportRequest, path: string): Promise<void> =>
    invoke('export_save', { request, path }),
  previewLesson: (plan: Plan, phrase: string, page: number): Promise<Preview> =>
    invoke('lesson_preview', { plan, phrase, page }),
  saveLesson: (plan: Plan, path: string): Promise<void> => invoke('lesson_save', { plan, path }),
};

export const editing = {
  copy: (call: number): Promise<WrittenWindow | null> => invoke('editor_copy', { call }),
  count: (written: WrittenWindow): Promise<WindowCount> => invoke('editor_count', { written }),
  save: (written: WrittenWindow, path: string): Promise<void> =>
    invoke('editor_save', { written, path }),
};

export const labs = {
  budget: (work: BudgetWork): Promise<BudgetSheet | null> => invoke('budget_sheet', { work }),
  harnesses: (): Promise<string[]> => invoke('budget_harnesses'),
  measure: (query: FolderQuery): Promise<MeasuredFolder> => invoke('budget_measure', { query }),
  savePolicy: (policy: Policy, path: string): Promise<void> =>
    invoke('budget_save', { policy, path }),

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
  /** The hand-in's text, exactly as it would be saved. */
  preview: (work: LabWork, withTranscript: boolean): Promise<string> =>
    invoke('class_preview', { work, withTranscript }),
  handIn: (work: LabWork, withTranscript: boolean, path: string): Promise<void> =>
    invoke('class_hand_in', { work, withTranscript, path }),
  collect: (folder: string): Promise<Class> => invoke('class_collect', { folder }),
  saveCsv: (folder: string, path: string): Promise<void> => invoke('class_csv', { folder, path }),
};
