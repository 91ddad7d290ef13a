/** Round ticks from 0 to at least `highest`. */
export function roundScale(highest: number): number[] {
  const magnitude = 10 ** Math.floor(Math.log10(highest / 4));
  const step =
    [1, 2, 5, 10].map((round) => round * magnitude).find((step) => 5 * step >= highest) ?? highest;
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => index * step);
}

export function roundTicksBetween(lowest: number, highest: number): number[] {
  const offsets = roundScale(Math.max(5, highest - lowest));
  const step = offsets[1] ?? 1;
  const first = Math.ceil(lowest / step) * step;
  return offsets.map((offset) => first + offset).filter((tick) => tick <= highest);
}
