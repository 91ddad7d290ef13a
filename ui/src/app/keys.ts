// Which key does what, and when a focused control keeps a key for itself.
import { appearance } from '../appearance/appearance.svelte';
import { isDesktop, isWeb, type MenuCommand } from '../backend';
import { keysOf } from '../lists';
import { leavesSessionVisible } from '../tools';
import type { AppState } from './app-state.svelte';
import { VIEWS } from './registry';
import { SHORTCUTS } from './shortcuts';

/** A clicker's keys act whatever has the focus. */
const CLICKER_KEYS = ['pagedown', 'pageup', 'f5'];
const TEXT_SIZE_KEYS: Partial<Record<string, 1 | -1>> = { '+': 1, '=': 1, '-': -1 };
const KEY_OF_COMMAND: Partial<Record<MenuCommand, string>> = {
  sessions: 'backspace',
  ...Object.fromEntries(keysOf(VIEWS).map((view) => [view, VIEWS[view].key])),
  find: '/',
  present: 'f5',
  notes: 'n',
  keys: '?',
};

export function runCommand(app: AppState, command: MenuCommand): void {
  if (command === 'appearance') app.sheet = 'appearance';
  else if (command === 'larger_text') appearance.resizeText(1);
  else if (command === 'smaller_text') appearance.resizeText(-1);
  else runKey(app, KEY_OF_COMMAND[command] ?? '');
}

/** Returns whether the key meant anything. */
export function runKey(app: AppState, key: string): boolean {
  const { viewer, presenter } = app;
  if (key === '?') {
    app.sheet = 'keys';
    return true;
  }
  const shortcut = SHORTCUTS.flatMap(([, group]) => group).find(({ keys }) => keys.includes(key));
  const isHeard = viewer || (shortcut?.isOnCards && app.talk?.isOnScreen);
  if (!shortcut || !isHeard || !leavesSessionVisible(app.tool)) return false;
  // A student who presses F5 in a browser means to reload.
  if (key === 'f5' && isWeb && app.tool === 'assignment') return false;
  if (app.isHeld && key !== 'f5') return false;
  // On a blank screen, the first press only brings the picture back.
  if (presenter.blank && key !== 'escape' && key !== 'n') presenter.blank = false;
  else if (shortcut.isOnCards) shortcut.run(viewer, key, app);
  else if (viewer) shortcut.run(viewer, key, app);
  return true;
}

export function handleKey(event: KeyboardEvent, app: AppState): void {
  const name = event.key.toLowerCase();
  // AltGr, which some layouts need for brackets, shows as Ctrl with Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) {
    const direction = TEXT_SIZE_KEYS[name];
    if (direction && !event.altKey) {
      // A browser would zoom as well.
      event.preventDefault();
      appearance.resizeText(direction);
    }
    // A browser goes back by its own history.
    const isBack = isDesktop && name === 'arrowleft' && event.altKey && !event.metaKey;
    if (isBack && !document.querySelector('dialog[open], :read-write:focus'))
      runKey(app, 'browserback');
    if (name === 'f' && !event.altKey && runKey(app, '/')) event.preventDefault();
    return;
  }
  const focused = event.target instanceof HTMLElement ? event.target : null;
  const dialog = document.querySelector<HTMLDialogElement>('dialog[open]');
  if (name === '?' && app.sheet === 'keys') return dialog?.close();
  if (
    CLICKER_KEYS.includes(name) &&
    app.viewer &&
    leavesSessionVisible(app.tool) &&
    (app.presenter.on || !dialog)
  ) {
    dialog?.close();
    if (focused?.matches('input, select')) focused.blur();
  } else if (dialog || (focused && keepsKey(focused, name))) {
    if (name === 'escape' && !dialog) focused?.blur();
    return;
  }
  const isShifted = event.shiftKey && /^(arrow|[dwx]$)/.test(name);
  if (runKey(app, isShifted ? `shift+${name}` : name)) event.preventDefault();
}

function keepsKey(focused: HTMLElement, name: string): boolean {
  if (focused.matches('input[type=range], select')) return /^(arrow|enter$| $)/.test(name);
  if (focused.matches('input, textarea')) return true;
  return name === ' ' && focused.matches('button:focus-visible');
}
