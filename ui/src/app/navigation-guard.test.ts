import { expect, test } from 'vitest';

import { isNavigationKey } from './navigation-guard';

/** `chord` is written as `ctrl+alt+r`. */
function press(chord, code = '') {
  const names = chord.split('+');
  const [ctrlKey, metaKey, altKey] = ['ctrl', 'meta', 'alt'].map((name) => names.includes(name));
  return { key: names.at(-1), code, ctrlKey, metaKey, altKey };
}

test.each(['F5', 'ctrl+F5', 'ctrl+r', 'ctrl+shift+R', 'meta+r', 'BrowserBack', 'BrowserRefresh'])(
  '%s is stopped, also in a text field',
  (chord) => {
    expect(isNavigationKey(press(chord), false)).toBe(true);
    expect(isNavigationKey(press(chord), true)).toBe(true);
  },
);

test.each(['alt+ArrowLeft', 'alt+ArrowRight', 'alt+Home'])('%s is left to a field', (chord) => {
  expect(isNavigationKey(press(chord), false)).toBe(true);
  expect(isNavigationKey(press(chord), true)).toBe(false);
});

test.each(['r', 'ctrl+c', 'ctrl+v', 'meta+x', 'ctrl+z', 'ctrl+alt+r', 'ArrowLeft', 'Backspace'])(
  '%s is never stopped',
  (chord) => {
    expect(isNavigationKey(press(chord), false)).toBe(false);
    expect(isNavigationKey(press(chord), true)).toBe(false);
  },
);

test('the place of R counts only in a layout without Latin letters', () => {
  expect(isNavigationKey(press('ctrl+к', 'KeyR'), false)).toBe(true);
  expect(isNavigationKey(press('ctrl+c', 'KeyR'), false)).toBe(false);
});
