// Only this folder talks to a backend. The build chooses which: Tauri, or the data inside an exported page.
import { backend } from '#backend';

export type * from './contract';
export type * from './types';

export { backend };
export const desktop = backend.desktop;
