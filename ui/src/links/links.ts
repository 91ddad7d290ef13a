// Where a call's number or a block's name leads. Back returns from there.
import { createContext } from 'svelte';

import type { BlockId, ViewState } from '../backend';
import { callWith } from '../layout';
import { openView, type Needs } from '../session';

export class Links {
  readonly #parts: Needs<'session' | 'viewState' | 'playhead' | 'selection'>;

  /** `remember` keeps what is on screen for Back. `toThread` opens a parent or a sub-agent. */
  constructor(
    parts: Needs<'session' | 'viewState' | 'playhead' | 'selection'>,
    readonly remember: () => void,
    readonly toThread: (reference: string) => void,
  ) {
    this.#parts = parts;
  }

  /** Changes what is on screen, as a step that Back undoes. */
  follow(change: Partial<ViewState>): void {
    const { viewState } = this.#parts;
    this.remember();
    if (change.view) openView(viewState, change.view);
    Object.assign(viewState, change);
  }

  /** The profile shows no single call, so from there it leads to the sequence. */
  toCall(index: number, change: Partial<ViewState> = {}): void {
    const { viewState, playhead, selection } = this.#parts;
    const leavesProfile = viewState.view === 'profile';
    this.follow(
      leavesProfile ? { view: 'sequence', zoom: 'whole', span: null, ...change } : change,
    );
    if (leavesProfile) selection.select(null);
    playhead.jumpTo(index);
  }

  /** Selects the block in the sequence, at the call `near` if that holds it. */
  toBlock(id: BlockId, near = this.#parts.playhead.index, change: Partial<ViewState> = {}): void {
    const { session, selection } = this.#parts;
    this.toCall(callWith(session.calls, id, near), { view: 'sequence', ...change });
    selection.select(id);
  }

  /** The same at reading size, unless the text is hidden. */
  toText(id: BlockId, near: number): void {
    this.toBlock(id, near, this.#parts.session.privacy === 'structure' ? {} : { zoom: 'text' });
  }

  toUnlogged(call: number): void {
    this.toCall(call);
    this.#parts.selection.selectUnlogged();
  }
}

export const [getLinks, setLinks] = createContext<Links>();
