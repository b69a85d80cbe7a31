import { clean, cleanLines } from '../model/format.ts';
import { headline, NO_REVIEW, remarks, reviewHeading, scoreboard } from '../model/scoreboard.ts';
import type { BattleRecord } from '../record/reader.ts';
import { patchesOf } from './patches.ts';

/** GitHub takes 65,536 characters in a pull request's description. */
const PATCH_ROOM = 48_000;

/** A summary for a pull request. */
export function toMarkdown(record: BattleRecord): string {
  const { result, battle } = record;
  const [header = [], ...rows] = scoreboard(result).map((row) => row.map(escape));
  const table = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
  const blocks = [
    `## ${escape(`${result.scenario}: ${headline(result)}`)}`,
    escape(result.reason),
    table,
    ...remarks(result).map((remark) => `> ${escape(remark)}`),
    battle.scenario.task.trim() && folded('The task', 'text', cleanLines(battle.scenario.task).trim().slice(0, 4000)),
    ...patchesOf(record, PATCH_ROOM / result.fighters.length).map(({ name, patch }) =>
      folded(`${name}'s change`, 'diff', patch),
    ),
    ...result.reviews.map((review) => folded(reviewHeading(review), 'text', cleanLines(review.text ?? NO_REVIEW))),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** Numeric references keep every mark, tag, link and mention as text, in Markdown and in HTML alike. */
function escape(text: string): string {
  return clean(text)
    .replace(/[\\`*_[\]<>&|~#!$]|^[-+=]|:(?=\/\/)/g, (char) => `&#${char.charCodeAt(0)};`)
    .replaceAll('@', '@\u200b');
}

function folded(title: string, language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `<details><summary>${escape(title)}</summary>\n\n${fence}${language}\n${text}\n${fence}\n\n</details>`;
}
