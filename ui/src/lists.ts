export function toggled<T>(list: readonly T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}

/** The list with one item and its neighbour swapped. */
export function moved<T>(list: readonly T[], at: number, direction: 1 | -1): T[] {
  return list.toSpliced(at, 1).toSpliced(at + direction, 0, ...list.slice(at, at + 1));
}

/** The neighbour of `item`. The last item is followed by the first. */
export function cycled<T>(list: readonly T[], item: T, direction: 1 | -1): T {
  const next = list.at((list.indexOf(item) + direction) % list.length);
  return next === undefined ? item : next;
}

export function keysOf<Key extends string>(record: Record<Key, unknown>): Key[] {
  return Object.keys(record) as Key[];
}
