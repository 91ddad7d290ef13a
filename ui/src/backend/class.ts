import { invoke } from '@tauri-apps/api/core';

import type { LabWork } from './types';

export const classes = {
  /** The hand-in's text, exactly as it would be saved. */
  preview: (work: LabWork, withTranscript: boolean): Promise<string> =>
    invoke('class_preview', { work, withTranscript }),
  handIn: (work: LabWork, withTranscript: boolean, path: string): Promise<void> =>
    invoke('class_hand_in', { work, withTranscript, path }),
};
