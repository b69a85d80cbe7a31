import stringWidth from 'string-width';

/** Pads the cells of each column to one width. */
export function alignColumns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))));
  const pad = (cell: string, column: number) => cell + ' '.repeat(widths[column]! - stringWidth(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
