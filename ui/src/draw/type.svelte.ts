/** The size of the type, for the parts that are laid out in script. */
export const type = $state({ rem: 16, pixelRatio: 1, loaded: false });

function measure(): void {
  type.rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  type.pixelRatio = window.devicePixelRatio;
}

export function watchType(): () => void {
  measure();
  document.fonts.load('500 1rem Inter').finally(() => (type.loaded = true));
  const observer = new ResizeObserver(measure);
  observer.observe(document.documentElement);
  return () => observer.disconnect();
}
