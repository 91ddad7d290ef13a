import { invoke } from '@tauri-apps/api/core';

import type { DraftChange, StoredDraft } from './types';

export const files = {
  /** A free path for a new file, named after the title. */
  suggest: (title: string, extension: string): Promise<string> =>
    invoke('files_suggest', { title, extension }),
  pick: (kind: 'file' | 'folder'): Promise<string | null> =>
    invoke('files_pick', { folder: kind === 'folder' }),
  pickTarget: (near: string): Promise<string | null> => invoke('files_pick_target', { near }),
  loadDraft: (name: string): Promise<StoredDraft> => invoke('files_load_draft', { name }),
  changeDraft: (name: string, change: DraftChange): Promise<StoredDraft> =>
    invoke('files_change_draft', { name, change }),
};
