/** The list with one item and its neighbour changed round. */
export function moved<T>(list: readonly T[], at: number, direction: 1 | -1): T[] {
  const copy = [...list];
  copy.splice(at + direction, 0, ...copy.splice(at, 1));
  return copy;
}
