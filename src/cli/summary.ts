import { clean, cleanLines, formatBreakdown } from '../model/format.ts';
import type { Result } from '../model/result.ts';
import { headline, NO_REVIEW, remarks, reviewHeading, scoreboard } from '../model/scoreboard.ts';
import { tokensOf } from '../model/state.ts';
import { alignColumns } from '../model/table.ts';

/** The verdict as it is left in the scrollback. */
export function summary(result: Result, folder: string): string {
  return [
    `${clean(result.scenario)} · ${result.mode} · ${headline(result)}`,
    clean(result.reason),
    '',
    ...alignColumns(scoreboard(result)).map((row) => `  ${row}`),
    '',
    ...result.fighters.flatMap(({ name, usage }) =>
      tokensOf(usage) > 0 ? [`${clean(name)}'s tokens: ${formatBreakdown(usage)}`] : [],
    ),
    ...remarks(result),
    ...result.reviews.map(
      (review) => `\n${reviewHeading(review)}\n${cleanLines(review.text ?? NO_REVIEW).replace(/^/gm, '  ')}\n`,
    ),
    `Record: ${clean(folder)}`,
  ].join('\n');
}
