import { clean, toJson } from '../model/format.ts';
import { readResult } from '../record/reader.ts';
import { findRecord } from '../record/store.ts';
import { summary } from './summary.ts';

export default function show(name: string, options: { json?: boolean }): void {
  const folder = findRecord(name);
  const result = readResult(folder);
  if (options.json) return console.log(toJson(result, 2));
  console.log(summary(result, folder));
  for (const { name, message } of result.fighters) {
    if (message) console.log(`\n${clean(name)}'s last message: ${clean(message)}`);
  }
}
