import type { ClassRow } from '../backend';

const COLLATOR = new Intl.Collator('en', { numeric: true });

/** A typed name may be anybody's, so the platform's stands beside it. */
export function nameOf(row: Pick<ClassRow, 'student' | 'file' | 'name_on_platform'>): string {
  const [name, onPlatform] = [row.student.trim() || row.file, row.name_on_platform];
  return onPlatform && onPlatform !== name ? `${name} (${onPlatform})` : name;
}

/** By a column, or by name for null. Rows that lack the number come last either way. */
export function sorted(
  rows: readonly ClassRow[],
  column: number | null,
  direction: 1 | -1,
): ClassRow[] {
  return rows.toSorted((a, b) => {
    if (column === null) return direction * COLLATOR.compare(nameOf(a), nameOf(b));
    const [left = null, right = null] = [a.values[column], b.values[column]];
    if (left === null || right === null) return Number(left === null) - Number(right === null);
    return direction * (left - right);
  });
}

const PLAIN = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });
const COMPACT = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 4,
});

export function plain(value: number | string | null): string {
  return typeof value === 'number' ? PLAIN.format(value).replace('-', '−') : (value ?? '–');
}

export function compact(value: number): string {
  return COMPACT.format(value).replace('-', '−');
}
