import { MediaQuery } from 'svelte/reactivity';

import { askProgram, isPage, type Preference, type Preferences, type Theme } from '../backend';
import { measureDisplay, readColours } from '../draw';
import { clamp } from '../format';

export const TEXT_SIZES = { smallest: 100, largest: 200, step: 25 };

const SYSTEM = {
  dark: new MediaQuery('prefers-color-scheme: dark'),
  contrast: new MediaQuery('prefers-contrast: more'),
  still: new MediaQuery('prefers-reduced-motion: reduce'),
};

/** The user's choices of theme, text size and motion. */
class Appearance {
  preferences = $state.raw<Preferences>({ theme: 'system', text_size: 100, reduced_motion: false });

  get isStill(): boolean {
    return this.preferences.reduced_motion || SYSTEM.still.current;
  }

  get #theme(): Theme {
    if (this.preferences.theme !== 'system') return this.preferences.theme;
    if (SYSTEM.dark.current) return 'dark';
    return SYSTEM.contrast.current ? 'contrast' : 'light';
  }

  async load(): Promise<void> {
    this.preferences = await askProgram('load_preferences', {});
  }

  change(preference: Preference): void {
    this.preferences = { ...this.preferences, ...preference };
    if (!isPage) void askProgram('prefer', { preference });
  }

  resizeText(direction: 1 | -1): void {
    this.change({ text_size: this.#textSize(direction * TEXT_SIZES.step) });
  }

  /** Puts the choices on the page. To be called in an effect. */
  apply(isPresenting: boolean, isBesidePicture = false): void {
    const root = document.documentElement;
    root.dataset.theme = this.#theme;
    root.toggleAttribute('data-presenting', isPresenting);
    root.toggleAttribute('data-beside', isBesidePicture);
    root.style.setProperty('--text-size', `${this.#textSize(0) / 100}`);
    readColours();
    measureDisplay();
  }

  #textSize(change: number): number {
    return clamp(this.preferences.text_size + change, TEXT_SIZES.smallest, TEXT_SIZES.largest);
  }
}

export const appearance = new Appearance();
