import chalk, { type ChalkInstance } from 'chalk';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { clean } from '../src/model/format.ts';
import type { Result } from '../src/model/result.ts';
import { headline, NO_REVIEW, remarks, reviewHeading, scoreboard } from '../src/model/scoreboard.ts';
import { alignColumns } from '../src/model/table.ts';
import { centre } from './Line.tsx';
import { bar, seatColour } from './theme.ts';

const BAR_WIDTH = 20;
const REVIEW_ROWS = 4;

/** A box below the panes, as wide as the window. */
export interface Panel {
  title: string;
  paint: ChalkInstance;
  lines: string[];
}

export function verdictCard(result: Result, width: number, isRoomy: boolean): Panel {
  const seat = result.fighters.findIndex(({ name }) => name === result.winner);
  const paint = seat >= 0 ? seatColour(seat) : result.outcome === 'void' ? chalk.red : chalk.yellow;
  const paragraph = (text: string) =>
    wrapAnsi(text, Math.max(1, width), { hard: true })
      .split('\n')
      .map((line) => centre(line, width));
  const gap = isRoomy ? [''] : [];
  const title = seat >= 0 ? `★  ${headline(result)}  ★` : headline(result);
  const lines = [
    ...gap,
    centre(paint.bold.inverse(`  ${title}  `), width),
    ...gap,
    ...paragraph(clean(result.reason)),
    '',
    ...scoreLines(result, width),
    ...gap,
    ...remarks(result).flatMap((remark) => paragraph(chalk.dim(remark))),
    ...result.reviews.flatMap((review) => [
      ...gap,
      chalk.bold(reviewHeading(review)),
      ...reviewLines(review.text, width),
    ]),
  ];
  return { title: 'verdict', paint, lines };
}

/** Its beginning. The summary that is left on quitting has it whole. */
function reviewLines(text: string | null, width: number): string[] {
  const lines = wrapAnsi(clean(text ?? NO_REVIEW), Math.max(1, width), { hard: true }).split('\n');
  return lines.length > REVIEW_ROWS
    ? [...lines.slice(0, REVIEW_ROWS - 1), chalk.dim('… the rest is printed when you quit')]
    : lines;
}

function scoreLines(result: Result, width: number): string[] {
  const table = scoreboard(result);
  const widthOf = (lines: string[]) => Math.max(...lines.map((line) => stringWidth(line)));
  const hasBars =
    result.fighters.some(({ score }) => score !== null) && widthOf(alignColumns(table)) + BAR_WIDTH + 2 <= width;
  const scores = [...result.fighters.map(({ score }) => score), result.baseline];
  const lines = alignColumns(
    table.map(([name = '', ...cells], row) => {
      const fighter = result.fighters[row - 1];
      const paint = fighter ? seatColour(row - 1) : chalk.dim;
      const gauge = hasBars ? [row === 0 ? '' : bar(scores[row - 1] ?? 0, BAR_WIDTH, paint)] : [];
      return fighter
        ? [paint.bold(name), ...gauge, ...cells]
        : [chalk.dim(name), ...gauge, ...cells.map((cell) => chalk.dim(cell))];
    }),
  );
  const indent = ' '.repeat(Math.max(0, Math.floor((width - widthOf(lines)) / 2)));
  return lines.map((line) => indent + line);
}

export function bytesPanel(fighter: string, filter: string, traffic: string[], rows: number): Panel {
  const latest = traffic
    .slice(-Math.max(1, rows))
    .map((line) => (/^ *\S+ (in|tty) /.test(line) ? chalk.yellow(line) : line));
  const lines = Array.from({ length: Math.max(1, rows) }, (_, y) => latest[y] ?? '');
  return { title: clean(`bytes of ${fighter}${filter && ` · filter: ${filter}`}`), paint: chalk.dim, lines };
}

export function helpPanel(isReplay: boolean): Panel {
  const live = [['enter, ctrl-]', 'give the keyboard to the focused fighter, and take it back']];
  const replay = [
    ['space, - +', 'pause; slower, faster'],
    ['← →, home end', 'seek by 5 s (with shift, a minute); to either end'],
    ['[ ], , .', 'to a mark (• command, ◆ prompt, ★ decision); by one step'],
    ['i, l', 'skip idle time; loop'],
  ];
  const keys = [
    ['tab, 1-4', 'move the focus, which the heavy border shows'],
    ...(isReplay ? replay : live),
    ['↑ ↓, pgup pgdn', 'scroll the focused pane; esc goes back'],
    ['/, n N', 'search it, or filter the bytes; older and newer match'],
    ['z, p, b', 'zoom; process trees; the bytes both ways'],
    ['q, ctrl-c', isReplay ? 'quit' : 'quit; a running battle is aborted, and its record kept'],
    ['… ✓ ✗ ·', 'a command that runs, passed, failed, or ended some other way'],
  ];
  return { title: 'help', paint: chalk.dim, lines: alignColumns(keys.map(([key, use]) => [chalk.bold(key), use!])) };
}
