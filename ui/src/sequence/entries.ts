// The types of the registry's entries.
import type { Component } from 'svelte';

import type { Finding, Panel } from '../backend';
import { keysOf } from '../lists';
import type { Needs } from '../session';

export type SequenceParts = Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'camera'>;

export interface Entry<Props extends object> {
  name: string;
  component: Component<Props>;
}

/** The phrases that are looked for, each with its answer once that has come. */
export type Findings = [phrase: string, finding: Finding | null | undefined][];

export type Panels = Record<Panel, Entry<SequenceParts & Needs<'frame'> & { findings: Findings }>>;

export function choicesOf<Key extends string>(
  entries: Record<Key, { name: string }>,
): [Key, string][] {
  return keysOf(entries).map((key) => [key, entries[key].name]);
}
