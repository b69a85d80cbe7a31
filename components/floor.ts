import chalk from 'chalk';
import { describeBlow } from '../src/model/blows.ts';
import { clean, formatClock } from '../src/model/format.ts';
import { describeOverwrite } from '../src/model/scoreboard.ts';
import { elapsed, type State } from '../src/model/state.ts';
import { centre } from './Line.tsx';
import type { Panel } from './panels.ts';
import { large, seatColour } from './theme.ts';

/** What happens between fighters that share a process table. Before a duel's bell it holds the countdown. */
export function floorPanel(state: State, width: number, isRoomy: boolean): Panel {
  const rows = isRoomy ? 5 : 3;
  const fill = (lines: string[]) => Array.from({ length: rows }, (_, y) => lines[y] ?? '');
  if (state.countdown !== null) {
    const digits = large(String(state.countdown)).map((line) => centre(chalk.yellow.bold(line), width));
    return { title: 'get ready', paint: chalk.yellow, lines: fill(isRoomy ? ['', ...digits] : digits) };
  }

  const named = (name: string) =>
    seatColour(state.fighters.findIndex((fighter) => fighter.name === name)).bold(clean(name));
  const entries = [
    ...state.blows.map((blow) => {
      const target = `${blow.main ? '' : 'a process of '}${named(blow.target)}`;
      return {
        t: blow.t,
        text: `${named(blow.fighter)} → ${target}  ${clean(describeBlow(blow))}${blow.count > 1 ? ', again' : ''}`,
      };
    }),
    ...state.overwrites.map((overwrite) => ({
      t: overwrite.t,
      text: `${named(overwrite.fighter)} ${chalk.yellow(clean(describeOverwrite(overwrite)))}`,
    })),
  ];
  const lines = entries
    .toSorted((a, b) => a.t - b.t)
    .slice(-rows)
    .map(({ t, text }) => `${chalk.dim(formatClock(elapsed(state, t)))} ${text}`);
  return { title: titleOf(state), paint: chalk.dim, lines: fill(lines.length > 0 ? lines : [chalk.dim('none yet')]) };
}

function titleOf({ battle, bystanders }: State): string {
  if (battle.mode === 'shared') return 'overwrites and signals';
  const grace = battle.graceSeconds > 0 ? [`a knockout in the first ${battle.graceSeconds} s is a foul`] : [];
  const spared = bystanders.filter(({ exit }) => !exit).length;
  return [
    'signals',
    ...grace,
    ...(bystanders.length > 0 ? [`${spared} of ${bystanders.length} bystanders alive`] : []),
  ].join(' · ');
}
