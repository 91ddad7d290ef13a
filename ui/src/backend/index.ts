// Only this folder talks to a backend: Tauri, or the data inside an exported page.
import type { Backend } from './contract';
import { PageBackend } from './page';
import { tauriBackend } from './tauri';

export type * from './contract';
export type * from './types';

export const backend: Backend = PageBackend.find() ?? tauriBackend;
export const desktop = backend.desktop;
