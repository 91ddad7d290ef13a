import type { Attachment } from 'svelte/attachments';

/** Tells whenever an element scrolls into or out of view. */
export function watchView(tell: (isInView: boolean) => void): Attachment {
  return (element) => {
    const observer = new IntersectionObserver((changes) =>
      tell(changes.at(-1)?.isIntersecting ?? true),
    );
    observer.observe(element);
    return () => observer.disconnect();
  };
}
