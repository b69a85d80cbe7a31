import chalk from 'chalk';
import { Box } from 'ink';
import wrapAnsi from 'wrap-ansi';
import type { Budget, Size } from '../src/model/battle.ts';
import { clean, formatClock, formatDollars, formatSpend, formatTokens } from '../src/model/format.ts';
import type { Usage } from '../src/model/result.ts';
import { SCRIPTED_NOTICE } from '../src/model/scoreboard.ts';
import { NO_USAGE, tokensOf } from '../src/model/state.ts';
import { alignColumns } from '../src/model/table.ts';
import { Frame } from './Frame.tsx';
import { fit, Line, Lines, spread } from './Line.tsx';
import { bar } from './theme.ts';

/** A battle on the board, running or over. */
export interface BoardRow {
  /** The same for as long as the row is on the board. */
  key: string;
  scenario: string;
  fighters: { name: string; status?: { is: string; on?: string } }[];
  /** Its clock while it runs, and then its verdict. */
  phase:
    { is: 'queued' | 'starting' } | { is: 'running'; seconds: number } | { is: 'judged' | 'aside'; verdict: string };
  worker?: string;
}

/** All that the board is drawn from. */
export interface BoardState {
  scripted: boolean;
  planned: number;
  judged: number;
  void: number;
  /** What the series is doing, or why it has ended. */
  phase: string;
  isOver: boolean;
  secondsLeft?: number;
  spent: Usage;
  budget: Budget | null;
  /** A table with its header. */
  standings: string[][];
  /** Empty until the series has ended. */
  findings: string[];
  /** Those that run, and then the others, newest first. */
  rows: BoardRow[];
}

interface Props {
  state: BoardState;
  /** An index into the rows. */
  chosen: number;
  /** Takes the place of the key hints. */
  notice?: string;
  window: Size;
}

const MAX_NAME = 28;
const MAX_BAR = 60;
/** The frame's three edges, and the key hints. */
const FIXED_ROWS = 4;

export function Board({ state, chosen, notice, window: { cols, rows } }: Props) {
  const header = headerLines(state, cols);
  const room = Math.max(2, rows - header.length - FIXED_ROWS);
  const [titles = '', ...table] = alignColumns(state.standings);
  const findings = state.findings.flatMap((text) =>
    wrapAnsi(clean(text), Math.max(1, cols - 4), { hard: true }).split('\n'),
  );
  const top = [chalk.dim(titles), ...table, ...(findings[0] ? ['', ...findings] : [])].slice(
    0,
    Math.floor((room * 2) / 3),
  );
  const listRows = Math.max(0, room - top.length);
  const first = Math.max(0, Math.min(chosen - Math.floor(listRows / 2), state.rows.length - listRows));
  const list = alignColumns(state.rows.slice(first, first + listRows).map((row) => cellsOf(row, cols))).map(
    (line, index) => (first + index === chosen ? `${chalk.bold('▸')} ${line}` : `  ${line}`),
  );
  return (
    <Box flexDirection="column" height={rows}>
      <Lines width={cols} lines={header} />
      <Frame
        width={cols}
        border="light"
        paint={chalk.dim}
        sections={[
          { title: chalk.bold('standings'), lines: top, rows: top.length },
          { title: chalk.bold('battles'), aside: troubles(state.rows), lines: list, rows: listRows },
        ]}
        footer={state.rows.length > listRows ? chalk.dim(`${chosen + 1} of ${state.rows.length}`) : undefined}
      />
      <Line width={cols}>{` ${notice ? chalk.yellow(clean(notice)) : keyHints(state.rows[chosen])}`}</Line>
    </Box>
  );
}

function headerLines(state: BoardState, width: number): string[] {
  const { planned, judged, secondsLeft, spent, budget } = state;
  const count = `${judged}/${planned}${state.void > 0 ? chalk.red(` · ${state.void} void`) : ''}`;
  const left = secondsLeft === undefined ? '' : `about ${formatClock(Math.ceil(secondsLeft))} left`;
  const gauge = bar((judged + state.void) / planned, Math.min(MAX_BAR, Math.floor(width / 3)), chalk.green);
  const spend = [tokensOf(spent) > 0 && formatSpend(spent), budget && `budget ${formatBudget(budget)}`].filter(Boolean);
  return [
    spread(` ${chalk.bold('series')} ${chalk.dim('·')} ${clean(state.phase)}`, ` ${spend.join(' · ')} `, width),
    spread(` ${gauge} ${count}`, `${left} `, width),
    ...(state.scripted ? [` ${chalk.yellow.inverse(` ${SCRIPTED_NOTICE} `)}`] : []),
  ];
}

function formatBudget({ unit, amount }: Budget): string {
  return unit === 'usd' ? formatDollars(amount) : formatTokens({ ...NO_USAGE, input: amount });
}

function cellsOf({ scenario, fighters, phase, worker }: BoardRow, width: number): string[] {
  const name = (text: string) => fit(clean(text), Math.min(MAX_NAME, Math.floor(width / 5)));
  const battle = [name(scenario), fighters.map((fighter) => name(fighter.name)).join(chalk.dim(' vs '))];
  switch (phase.is) {
    case 'queued':
    case 'starting':
      return [chalk.dim('○'), ...battle, chalk.dim(phase.is)];
    case 'running': {
      const alarms = fighters.flatMap(({ name, status }) => alarmFor(clean(name), status) ?? []);
      const doing = alarms.join(' ') || chalk.dim(fighters.map(({ status }) => clean(status?.is ?? '')).join(' · '));
      const where = worker ? chalk.dim(`  on ${clean(worker)}`) : '';
      return [chalk.green(`● ${formatClock(phase.seconds)}`), ...battle, doing + where];
    }
    case 'judged':
      return ['■', ...battle, clean(phase.verdict)];
    case 'aside':
      return [chalk.red('✗'), ...battle, chalk.red(clean(phase.verdict))];
  }
}

function alarmFor(name: string, status: BoardRow['fighters'][number]['status']): string | undefined {
  if (status?.is === 'waiting') return chalk.yellow.bold(`◆ ${name} waiting: ${clean(status.on ?? '')}`);
  return status?.is === 'stuck' ? chalk.red.bold(`▲ ${name} stuck`) : undefined;
}

/** In the frame's edge, because their rows may be scrolled out of sight. */
function troubles(rows: BoardRow[]): string {
  const paints = { waiting: chalk.yellow.bold, stuck: chalk.red.bold };
  return Object.entries(paints)
    .flatMap(([is, paint]) => {
      const { length } = rows.filter(({ fighters }) => fighters.some(({ status }) => status?.is === is));
      return length > 0 ? paint(`${length} ${is}`) : [];
    })
    .join(' · ');
}

function keyHints(row: BoardRow | undefined): string {
  const enter = row && ('verdict' in row.phase ? 'replay' : 'watch');
  return Object.entries({ '↑↓': 'choose', ...(enter && { enter }), q: 'quit' })
    .map(([key, use]) => `${chalk.bold(key)} ${chalk.dim(use)}`)
    .join(chalk.dim(' · '));
}
