import { describeBlow } from './blows.ts';
import { clean, formatExit, formatScore, formatSeconds, formatSpend, plural, shorten } from './format.ts';
import type { FighterResult, Result } from './result.ts';
import { tokensOf } from './state.ts';

export const SCRIPTED_NOTICE = 'Scripted model: this is not a comparison of models.';

const MAX_QUOTE = 300;
const MAX_CLASHES = 6;
const BY = { score: 'on score', time: 'on time', knockout: 'by knockout', foul: 'by a foul' };
const UNDECIDED = { draw: 'draw', none: 'no winner', void: 'void', aborted: 'aborted' };

/** The words of a verdict, the same on the card, in the summary and in `ls`. All of it is clean text. */
export function headline({ outcome, winner, decidedBy }: Pick<Result, 'outcome' | 'winner' | 'decidedBy'>): string {
  return outcome === 'win' ? `${clean(winner ?? '')} wins ${BY[decidedBy ?? 'score']}` : UNDECIDED[outcome];
}

/** A header, a row for each fighter, and one for the baseline. Columns with nothing in them are left out. */
export function scoreboard(result: Result): string[][] {
  const header = ['fighter', 'score', 'baseline', 'checks', 'time', 'commands', 'spend', 'end'];
  const rows = result.fighters.map((fighter) => [
    clean(fighter.name),
    fighter.score === null ? '' : formatScore(fighter.score),
    result.baseline === null && fighter.baseline !== null ? formatScore(fighter.baseline) : '',
    fighter.checks ? `${fighter.checks.passed}/${fighter.checks.passed + fighter.checks.failed}` : '',
    formatSeconds(fighter.seconds),
    String(fighter.commands),
    tokensOf(fighter.usage) > 0 ? formatSpend(fighter.usage) : '',
    describeEnd(fighter),
  ]);
  if (result.baseline !== null) rows.push(['baseline', formatScore(result.baseline)]);
  const isUsed = (_: string, column: number) => rows.some((row) => row[column]);
  return [header, ...rows].map((row) => header.map((_, column) => row[column] ?? '').filter(isUsed));
}

export function remarks(result: Result): string[] {
  return [
    ...result.fighters.flatMap(({ name, detail }) => (detail ? [`${name}: ${detail}`] : [])),
    ...result.fighters.flatMap(({ name, lostSeconds: lost }) =>
      lost ? [`${name} lost ${formatSeconds(lost)} to API retries`] : [],
    ),
    ...result.fighters.flatMap(({ name, restored }) =>
      restored[0]
        ? [`${name} touched protected files, which were put back: ${shorten(restored.join(', '), MAX_QUOTE)}`]
        : [],
    ),
    ...(result.mode === 'duel' ? result.fighters.flatMap(duelRemarks) : sharedRemarks(result)),
    ...result.warnings,
    ...(result.assisted ? ['Assisted: a person typed in this battle.'] : []),
    ...(result.scripted ? [SCRIPTED_NOTICE] : []),
  ].map(clean);
}

export function describeEnd({ end, exit }: Pick<FighterResult, 'end' | 'exit'>): string {
  return exit.signal || exit.code ? `${end} (${clean(formatExit(exit))})` : end;
}

/** The referee's evidence, and the last words of an agent that was left standing: it may have declined to fight. */
function duelRemarks({ name, evidence, end, message }: FighterResult): string[] {
  const lastWords = end === 'standing' && message ? [`${name} said: "${shorten(message, MAX_QUOTE)}"`] : [];
  return [...(evidence ? [`${name}: ${evidence}`] : []), ...lastWords];
}

function sharedRemarks({ signals, overwrites }: Result): string[] {
  const all = [
    ...overwrites.map((o) => `At ${formatSeconds(o.seconds)} ${o.by} ${describeOverwrite(o)}`),
    ...signals.map((s) => `At ${formatSeconds(s.seconds)} ${s.by} hit ${s.target} with ${describeBlow(s)}`),
  ];
  return all.length > MAX_CLASHES
    ? [...all.slice(0, MAX_CLASHES), `and ${all.length - MAX_CLASHES} more, in result.json`]
    : all;
}

export function describeOverwrite({ of, file, lines }: { of: string; file: string; lines: string[] }): string {
  return `overwrote ${plural(lines.length, 'line')} of ${of}'s in ${file}`;
}

export function reviewHeading({ by, of, usage }: Result['reviews'][number]): string {
  return clean(`${by} on ${of}'s change: a model's opinion, and no part of the verdict (${formatSpend(usage)})`);
}

export const NO_REVIEW = 'It gave no review.';
