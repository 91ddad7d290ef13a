// The types of the registry's entries.
import type { Component } from 'svelte';

import type { Lens, Panel } from '../backend';
import { keysOf } from '../lists';
import type { Needs } from '../session';

export type SequenceParts = Needs<'session' | 'viewState' | 'playhead' | 'selection'>;

export interface Entry<Props extends object> {
  name: string;
  component: Component<Props>;
}

interface LensEntry extends Entry<SequenceParts & Needs<'frame'>> {
  /** When the lens takes the panel's room too. 'by default' is until another panel is chosen. */
  wide?: 'always' | 'by default';
  /** Takes the place of the default panel. */
  panel?: PanelEntry;
}

interface PanelEntry extends Entry<SequenceParts & Needs<'frame'> & { narrow: true }> {
  /** Whether a strip of the map stays above a selected block. */
  keepsMap?: true;
}

export type Lenses = Record<Lens, LensEntry>;
export type Panels = Record<Panel, PanelEntry>;

export function choicesOf<Key extends string>(
  entries: Record<Key, { name: string }>,
): [Key, string][] {
  return keysOf(entries).map((key) => [key, entries[key].name]);
}
