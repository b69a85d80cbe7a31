import { clean } from '../model/format.ts';
import type { Result } from '../model/result.ts';
import { headline, remarks, scoreboard } from '../model/scoreboard.ts';
import { alignColumns } from '../model/table.ts';

/** The verdict as it is left in the scrollback. */
export function summary(result: Result, folder: string): string {
  return [
    `${clean(result.scenario)} · ${result.mode} · ${headline(result)}`,
    clean(result.reason),
    '',
    ...alignColumns(scoreboard(result)).map((row) => `  ${row}`),
    '',
    ...remarks(result),
    `Record: ${clean(folder)}`,
  ].join('\n');
}
