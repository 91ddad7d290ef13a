import type { Links } from '../links';

/** A call that missed the cache opens with the cached part marked. */
export function showBilledCall(links: Links, call: number, isMiss: boolean): void {
  links.toCall(call, isMiss ? { filter: 'cache', panel: 'growth' } : {});
}
