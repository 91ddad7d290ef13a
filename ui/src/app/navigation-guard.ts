// Stops the web view from reloading or leaving the page, which would throw away the screen.

type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey'>;

const NAVIGATION_KEYS = ['F5', 'BrowserRefresh', 'BrowserBack', 'BrowserForward', 'BrowserHome'];
const NAVIGATION_KEYS_WITH_ALT = ['ArrowLeft', 'ArrowRight', 'Home'];
const BACK_AND_FORWARD_BUTTONS = [3, 4];

/** Cancels only the web view's own action. The app's handlers still get each event. */
export function blockNavigation(): void {
  const cancel = <Type extends keyof WindowEventMap>(
    type: Type,
    navigates: (event: WindowEventMap[Type]) => boolean,
  ): void => addEventListener(type, (event) => navigates(event) && event.preventDefault(), true);

  cancel('keydown', (event) => isNavigationKey(event, isEditable(event.target)));
  cancel('mouseup', (event) => BACK_AND_FORWARD_BUTTONS.includes(event.button));
  // The menus of a text field and of selected text offer Copy and Paste, and no Reload.
  cancel('contextmenu', (event) => !isEditable(event.target) && !isOnSelection(event));
}

export function isNavigationKey(press: KeyPress, isTyping: boolean): boolean {
  const { key, code, ctrlKey, metaKey, altKey } = press;
  if (NAVIGATION_KEYS.includes(key)) return true;
  // On macOS, Alt with an arrow moves the caret by a word. AltGr shows as Ctrl with Alt.
  if (altKey) return !isTyping && NAVIGATION_KEYS_WITH_ALT.includes(key);
  // In a layout without Latin letters, a shortcut goes by the key's place.
  const isR = /^[ -~]$/.test(key) ? key.toLowerCase() === 'r' : code === 'KeyR';
  return isR && (ctrlKey || metaKey);
}

function isEditable(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches(':read-write');
}

function isOnSelection({ target, clientX: x, clientY: y }: MouseEvent): boolean {
  // The document's selection does not reach into a read-only field.
  if (target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement)
    return target.selectionStart !== target.selectionEnd;
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return false;
  return [...selection.getRangeAt(0).getClientRects()].some(
    ({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom,
  );
}
