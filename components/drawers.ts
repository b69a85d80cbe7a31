import chalk from 'chalk';
import wrapAnsi from 'wrap-ansi';
import { clean, formatBytes, formatClock, formatScore, formatSeconds } from '../src/model/format.ts';
import { elapsed, type FeedEntry, type FighterState, type State, type Verification } from '../src/model/state.ts';
import { FULL_SCORE } from '../src/model/verdict.ts';
import { spread } from './Line.tsx';

interface Room {
  width: number;
  rows: number;
}

/** The latest commands, and below them what holds the fighter up, or its verification once that has begun. */
export function feedLines(state: State, fighter: FighterState, now: number, { width, rows }: Room): string[] {
  const closing = fighter.verification
    ? [verificationLine(fighter.verification, width)]
    : stallLines(fighter, width).slice(0, rows);
  const entries = fighter.feed.slice(Math.max(0, fighter.feed.length - rows + closing.length));
  const line = (entry: FeedEntry) => {
    const time = chalk.dim(formatClock(elapsed(state, entry.t)));
    if (entry.kind === 'note') return `${time} ${chalk.yellow(`! ${clean(entry.text)}`)}`;
    const { ended } = entry;
    const mark = !ended
      ? chalk.yellow('…')
      : ended.ok === null
        ? chalk.dim('·')
        : ended.ok
          ? chalk.green('✓')
          : chalk.red('✗');
    const took = ended ? formatSeconds(ended.t - entry.t) : `${Math.floor(Math.max(0, now - entry.t))}s`;
    return spread(`${time} ${mark} ${clean(entry.text)}`, chalk.dim(` ${took}`), width);
  };
  return [...entries.map(line), ...closing];
}

/** A slow model or a long command shows in the title, and needs no more. */
function stallLines({ stall }: FighterState, width: number): string[] {
  if (!stall || stall.kind === 'api-slow' || stall.kind === 'command') return [];
  const wrap = (text: string) => wrapAnsi(clean(text), Math.max(1, width), { hard: true }).split('\n');
  return [
    ...wrap(stall.evidence)
      .slice(0, 3)
      .map((line) => chalk.yellow(line)),
    ...wrap(stall.fix).map((line) => chalk.dim(line)),
  ];
}

function verificationLine({ passed, failed, line, outcome }: Verification, width: number): string {
  const checks =
    passed + failed > 0 ? ` ${chalk.green(`${passed} ✓`)} ${(failed ? chalk.red : chalk.dim)(`${failed} ✗`)}` : '';
  if (!outcome) return spread(`${chalk.bold('verifying…')} ${chalk.dim(clean(line))}`, checks, width);
  const paint = (outcome.score ?? 0) >= FULL_SCORE ? chalk.green : outcome.score ? chalk.yellow : chalk.red;
  const score = outcome.score === null ? 'no score' : `score ${formatScore(outcome.score)}`;
  return spread(`${paint.bold(`verified: ${score}`)} ${chalk.dim(clean(outcome.problem ?? ''))}`, checks, width);
}

export function processLines({ poll, end }: FighterState, { width, rows }: Room): string[] {
  if (end) return [chalk.dim('all ended')];
  if (!poll?.load) return [chalk.dim(poll ? 'unavailable' : '…')];
  const { tree, count } = poll.load;
  const shown = count > rows ? tree.slice(0, Math.max(1, rows - 1)) : tree;
  const lines = shown.map(({ depth, command, cpu, memory }) => {
    const branch = depth === 0 ? '' : `${'  '.repeat(Math.min(depth, 8) - 1)}└ `;
    const figures = ` ${String(cpu).padStart(3)}% ${formatBytes(memory).padStart(6)}`;
    return spread(chalk.dim(branch) + clean(command), chalk.dim(figures), width);
  });
  return count > shown.length ? [...lines, chalk.dim(`and ${count - shown.length} more`)] : lines;
}
