import chalk from 'chalk';
import stringWidth from 'string-width';
import { clean, formatClock, formatDollars, formatTokens } from '../src/model/format.ts';
import { addUsage, elapsed, NO_USAGE, type State, tokensOf } from '../src/model/state.ts';
import { Line, Lines, spread } from './Line.tsx';
import { bar, large, seatColour } from './theme.ts';

const HURRY_SECONDS = 30;

interface Props {
  state: State;
  now: number;
  width: number;
  rows: number;
}

export function Header({ state, now, width, rows }: Props) {
  const { battle, fighters } = state;
  const left = battle.timeLimit - elapsed(state, clockStop(state) ?? now);
  const paint = left <= Math.min(HURRY_SECONDS, battle.timeLimit / 4) ? chalk.red : chalk.green;
  const clock = formatClock(Math.ceil(left)).padStart(5, '0');
  const gauge = bar(left / battle.timeLimit, Math.min(30, Math.floor(width / 7)), paint);
  const title = `${chalk.bold(clean(battle.scenario.name))} ${chalk.dim('·')} ${battle.mode}`;
  const scripted = battle.scripted ? chalk.yellow.inverse(' scripted ') : '';
  const usage = fighters.map((fighter) => fighter.usage).reduce(addUsage, NO_USAGE);
  const spend =
    tokensOf(usage) > 0 ? `${usage.usd === null ? formatTokens(usage) : formatDollars(usage.usd)} in all` : '';

  if (rows === 1) {
    const aside = width >= 80 ? spend || phaseOf(state) : '';
    const right = `${scripted} ${chalk.bold(clock)} ${gauge} ${chalk.dim(aside.padStart(aside ? 18 : 0))} `;
    return <Line width={width}>{spread(` ${title}`, right, width)}</Line>;
  }

  const digits = large(clock);
  const side = Math.max(0, Math.floor((width - stringWidth(digits[0]!)) / 2));
  const names = fighters.map(({ name }, seat) => seatColour(seat).bold(clean(name))).join(chalk.dim(' vs '));
  const notice = scripted && `${scripted} ${chalk.dim('not a comparison of models')}`;
  const rightSide = [chalk.dim(phaseOf(state)), gauge, chalk.dim(spend)];
  const lines = [title, names, notice].map(
    (text, y) => spread(` ${text}`, ' ', side) + paint.bold(digits[y]) + spread('', `${rightSide[y]} `, side),
  );
  return <Lines width={width} lines={lines} />;
}

/** The countdown stops when there is nothing more to count down to. */
function clockStop({ fighters, halt, t }: State): number | undefined {
  if (fighters.every(({ end }) => end)) return Math.max(...fighters.map(({ end }) => end!.t));
  return halt ? t : undefined;
}

function phaseOf({ result, halt, bell, baseline, fighters, reviewing }: State): string {
  if (result) return 'over';
  if (halt) return 'stopping';
  if (reviewing > 0) return 'reviewing';
  if (bell === null) return baseline && !baseline.outcome ? 'verifying baseline' : 'before the bell';
  return fighters.every(({ end }) => end) ? 'verifying' : 'time left';
}
