const NAMES = ['ink', 'quiet', 'alert', 'page', 'card', 'line', 'well'] as const;

/** The theme's colours, for canvases. What reads them is redrawn when they change. */
export const tones = $state({
  dark: false,
  ink: '',
  quiet: '',
  alert: '',
  page: '',
  card: '',
  line: '',
  well: '',
});

export function readTones(): void {
  const style = getComputedStyle(document.documentElement);
  tones.dark = document.documentElement.dataset.theme === 'dark';
  for (const name of NAMES) tones[name] = style.getPropertyValue(`--${name}`).trim();
}
