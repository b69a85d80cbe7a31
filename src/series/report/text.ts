import { alignColumns } from '../../model/table.ts';
import type { Report } from './report.ts';
import { cautions, finding, method, overview, tables } from './words.ts';

export function toText(report: Report): string {
  return [
    [overview(report), ...cautions(report)],
    report.pairs.map(finding),
    ...tables(report).map(({ title, rows }) => [title, ...alignColumns(rows).map((row) => `  ${row}`)]),
    [method(report)],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
