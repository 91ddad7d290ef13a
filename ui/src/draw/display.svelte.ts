import type { Attachment } from 'svelte/attachments';
/** The font size and pixel ratio, for the parts that are laid out in script. */
export const display = $state({
  rem: 16,
  pixelRatio: 1,
  hasFont: false,
  hasMonoFont: false,
  presenting: false,
});

export function measureDisplay(): void {
  display.rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  display.pixelRatio = window.devicePixelRatio;
  display.presenting = 'presenting' in document.documentElement.dataset;
}

export function watchDisplay(): () => void {
  measureDisplay();
  document.fonts.load('500 1rem Inter').finally(() => (display.hasFont = true));
  // Loaded early, so that a session's first picture is not laid out twice.
  document.fonts
    .load('600 1rem "JetBrains Mono Variable"')
    .finally(() => (display.hasMonoFont = true));
  const observer = new ResizeObserver(measureDisplay);
  observer.observe(document.documentElement);
  return () => observer.disconnect();
}

const THEME_COLOURS = ['ink', 'quiet', 'alert', 'rule', 'page', 'card', 'line', 'well'] as const;

/** The theme's colours, as `#rrggbb`, for canvases. What reads them is redrawn when they change. */
export const colours = $state({
  dark: false,
  ink: '',
  quiet: '',
  alert: '',
  rule: '',
  page: '',
  card: '',
  line: '',
  well: '',
});

export function readColours(): void {
  const style = getComputedStyle(document.documentElement);
  colours.dark = document.documentElement.dataset.theme === 'dark';
  for (const name of THEME_COLOURS) {
    // The build shortens `#ffffff` to `#fff`.
    const colour = style.getPropertyValue(`--${name}`).trim();
    colours[name] = colour.replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
  }
}

/** Tells whenever an element scrolls into or out of view. */
export function watchVisibility(tell: (isInView: boolean) => void): Attachment {
  return (element) => {
    const observer = new IntersectionObserver((changes) =>
      tell(changes.at(-1)?.isIntersecting ?? true),
    );
    observer.observe(element);
    return () => observer.disconnect();
  };
}
