// The types of the registry's entries, and which of them are offered.
import type { Component } from 'svelte';

import { isDesktop, type Lens, type Panel } from '../backend';
import { keysOf } from '../lists';
import type { Needs } from '../session';

export type SequenceParts = Needs<'session' | 'viewState' | 'playhead' | 'selection'>;

interface Named {
  name: string;
  /** Set for what an exported page does not offer. */
  needsDesktop?: true;
}

export interface Entry<Props extends object> extends Named {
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

export function isOffered({ needsDesktop }: { needsDesktop?: true }): boolean {
  return isDesktop || !needsDesktop;
}

/** The keys of the entries that are offered, in the registry's order. */
export function offered<Key extends string>(entries: Record<Key, Named>): Key[] {
  return keysOf(entries).filter((key) => isOffered(entries[key]));
}

export function choicesOf<Key extends string>(entries: Record<Key, Named>): [Key, string][] {
  return offered(entries).map((key) => [key, entries[key].name]);
}
