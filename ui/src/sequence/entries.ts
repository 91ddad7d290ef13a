// The types of the registry's entries.
import type { Component } from 'svelte';

import { backend, isPage, type Finding, type Panel } from '../backend';
import { keysOf } from '../lists';
import type { Needs } from '../session';

export type SequenceParts = Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'camera'>;

export interface Entry<Props extends object> {
  name: string;
  component: Component<Props>;
  /** What an exported page may lack: the answers about a call, or those to any question. */
  needs?: 'explained call' | 'program';
}

/** The entries that have something to show at this call, and the one that is on screen. */
export function offered<Key extends string>(
  entries: Record<Key, Pick<Entry<object>, 'needs'>>,
  call: number,
  shown: Key | null,
): Key[] {
  const isMet = { 'explained call': backend.explains(call), program: !isPage };
  return keysOf(entries).filter((key) => {
    const { needs } = entries[key];
    return key === shown || !needs || isMet[needs];
  });
}

/** The phrases that are looked for, each with its answer once that has come. */
export type Findings = [phrase: string, finding: Finding | null | undefined][];

export type Panels = Record<Panel, Entry<SequenceParts & Needs<'frame'> & { findings: Findings }>>;

export function choicesOf<Key extends string>(
  entries: Record<Key, { name: string }>,
  keys: Key[] = keysOf(entries),
): [Key, string][] {
  return keys.map((key) => [key, entries[key].name]);
}
