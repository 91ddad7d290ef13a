/** The size of the type, for the parts that are laid out in script. */
export const type = $state({ rem: 16, pixelRatio: 1, loaded: false, presenting: false });

export function measureType(): void {
  type.rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  type.pixelRatio = window.devicePixelRatio;
  type.presenting = 'presenting' in document.documentElement.dataset;
}

export function watchType(): () => void {
  measureType();
  document.fonts.load('500 1rem Inter').finally(() => (type.loaded = true));
  // So that a session's first picture is not laid out twice.
  document.fonts.load('600 1rem "JetBrains Mono Variable"').catch(() => undefined);
  const observer = new ResizeObserver(measureType);
  observer.observe(document.documentElement);
  return () => observer.disconnect();
}
