import type { GroupRow, RowKind } from '../backend';
import type { Paint } from '../layout';

const PAINT_OF_KIND: Partial<Record<RowKind, Paint>> = {
  role_labels: 'role_labels',
  unlogged: 'remainder',
  counting_difference: 'difference',
};

/** Null for a row that gathers blocks of any kind. */
export function paintOfRow({ category, kind }: GroupRow): Paint | null {
  return category ?? PAINT_OF_KIND[kind] ?? null;
}

/** A projector cannot scroll, so a table there has only its first rows. */
export const PRESENTED_ROWS = 4;
