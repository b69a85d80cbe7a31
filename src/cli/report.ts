import { toJson } from '../model/format.ts';
import { toCsv } from '../series/report/csv.ts';
import { toHtml } from '../series/report/html.ts';
import { buildReport } from '../series/report/report.ts';
import { toText } from '../series/report/text.ts';
import { readSeries } from '../series/series.ts';
import { Shelf } from '../series/shelf.ts';

export type ReportOptions = Partial<Record<'json' | 'csv' | 'html', boolean>>;

export default function report(folder: string, { json, csv, html }: ReportOptions): void {
  const ledger = Shelf.read(folder, readSeries(folder));
  if (csv) return void process.stdout.write(toCsv(ledger));
  const figures = buildReport(ledger);
  console.log(json ? toJson(figures, 2) : html ? toHtml(figures) : toText(figures));
}
