import { invoke } from '@tauri-apps/api/core';

export const files = {
  /** A path for a new file of this name. */
  suggest: (name: string): Promise<string> => invoke('files_suggest', { name }),
  exists: (path: string): Promise<boolean> => invoke('files_exists', { path }),
  pick: (kind: 'file' | 'folder'): Promise<string | null> =>
    invoke('files_pick', { folder: kind === 'folder' }),
  pickTarget: (near: string): Promise<string | null> => invoke('files_pick_target', { near }),
  loadDraft: (name: string): Promise<unknown> => invoke('files_load_draft', { name }),
  keepDraft: (name: string, work: unknown): Promise<void> =>
    invoke('files_keep_draft', { name, work }),
};
