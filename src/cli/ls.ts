import { InputError } from '../input/error.ts';
import { clean, toJson } from '../model/format.ts';
import type { Result } from '../model/result.ts';
import { headline } from '../model/scoreboard.ts';
import { alignColumns } from '../model/table.ts';
import { readResult } from '../record/reader.ts';
import { listRecords } from '../record/store.ts';

export default function ls(options: { json?: boolean }): void {
  const records = listRecords().map(({ id, folder }) => ({ id, folder, result: unlessDamaged(folder) }));
  if (options.json) return console.log(toJson(records, 2));
  if (records.length === 0) return console.log('There is no record yet. Run `ptybout demo` to make one.');

  const rows = records.map(({ id, result }) => {
    if (!result) return [id, '', '', `unreadable: see \`ptybout show ${id}\``];
    const marks = (['scripted', 'assisted'] as const).filter((mark) => result[mark]).map((mark) => ` (${mark})`);
    return [
      id,
      result.scenario,
      result.fighters.map(({ name }) => name).join(' vs '),
      headline(result) + marks.join(''),
    ];
  });
  console.log(
    alignColumns([['id', 'scenario', 'fighters', 'verdict'], ...rows.map((row) => row.map(clean))]).join('\n'),
  );
}

function unlessDamaged(folder: string): Result | null {
  try {
    return readResult(folder);
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
