/** A spreadsheet would run a cell that starts so as a formula. */
const FORMULA = /^[=+\-@"]/;

/** The rows with tabs between their cells, which a spreadsheet pastes as a table. */
export function tableText(rows: readonly (readonly (string | number | null)[])[]): string {
  const cell = (value: string | number | null): string =>
    typeof value === 'string'
      ? value.replace(/\s+/g, ' ').trim().replace(FORMULA, "'$&")
      : `${value ?? ''}`;
  return rows.map((row) => row.map(cell).join('\t')).join('\n');
}

/** The same for the tables on screen within an element. */
export function tablesIn(element: Element): string {
  const rows = [...element.querySelectorAll('tr')].filter((row) => !row.closest('.unseen'));
  return tableText(
    rows.map((row) => [...row.cells].map((cell) => cell.dataset.full ?? cell.textContent)),
  );
}
