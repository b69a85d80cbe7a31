import chalk from 'chalk';
import {
  clean,
  formatBreakdown,
  formatBytes,
  formatClock,
  formatDollars,
  formatSeconds,
  formatSpend,
  formatTokens,
  plural,
} from '../src/model/format.ts';
import { describeEnd } from '../src/model/scoreboard.ts';
import { type FighterState, type State, tokensOf } from '../src/model/state.ts';
import { statusOf } from '../src/model/status.ts';
import { endOf } from '../src/model/verdict.ts';
import { feedLines, processLines } from './drawers.ts';
import { Frame, type Section } from './Frame.tsx';
import type { PaneLayout } from './layout.ts';
import { seatColour } from './theme.ts';
import type { View } from './view.ts';

interface Props {
  state: State;
  now: number;
  view: View;
  layout: PaneLayout;
  isBare: boolean;
}

/** The frame around one fighter. Its terminal is left blank, for the painter to fill. */
export function Pane({ state, now, view, layout, isBare }: Props) {
  const { seat, width, terminal, drawers } = layout;
  const fighter = state.fighters[seat]!;
  const paint = seatColour(seat);
  const isFocused = seat === view.focus;
  const title = paint.bold(clean(fighter.name)) + ((isFocused && viewLabel(view)) || chalk.dim(subtitle(fighter)));
  const screen: Section = {
    title,
    aside: isBare ? '' : statusLabel(state, fighter, now),
    lines: [],
    rows: terminal.rows,
  };
  const below = drawers.map(({ kind, rows }) => {
    const room = { width: width - 4, rows };
    const lines = kind === 'processes' ? processLines(fighter, room) : feedLines(state, fighter, now, room);
    return { title: chalk.dim(kind), lines, rows };
  });
  return (
    <Frame
      width={width}
      border={isFocused && view.takeover ? 'double' : isFocused && state.fighters.length > 1 ? 'heavy' : 'light'}
      paint={paint}
      sections={[screen, ...below]}
      footer={isBare ? '' : chalk.dim(gauges(fighter, width - 4))}
    />
  );
}

function viewLabel({ takeover, scroll }: View): string {
  return takeover ? ` ${chalk.inverse(' typing ')}` : scroll ? ` ${chalk.inverse(' scrolled ')}` : '';
}

function subtitle({ scripted, model, settings }: FighterState): string {
  const text = scripted ? 'scripted' : (model ?? settings.command);
  return typeof text === 'string' ? ` · ${clean(text)}` : '';
}

function statusLabel(state: State, fighter: FighterState, now: number): string {
  const status = statusOf(state, fighter);
  const { end, exit, stall } = fighter;
  if (end) {
    const words = describeEnd({ end: endOf(state, fighter), exit: exit ?? { code: null, signal: null } });
    return (status === 'done' ? chalk.bold : chalk.red)(
      `${status === 'done' ? '■' : '✗'} ${words} ${formatSeconds(end.seconds)}`,
    );
  }
  if (state.halt) return chalk.dim('■ halted');
  const detail = stall ? `${stall.kind.replace('api-slow', 'model')} ${formatClock(now - stall.since)}` : '';
  switch (status) {
    case 'waiting':
      return chalk.yellow.bold(`◆ waiting: ${detail}`);
    case 'stuck':
      return chalk.red.bold(`▲ ${detail}`);
    case 'done':
      return chalk.bold('■ standing');
    case 'working':
      return chalk.green('● working') + (detail && chalk.dim(`: ${detail}`));
    default:
      return chalk.dim(`○ ${status}`);
  }
}

/** Where there is room, the four kinds of token are kept apart. */
function gauges({ poll, usage, end, commands }: FighterState, width: number): string {
  const { load } = poll ?? {};
  const running = load
    ? `${plural(load.count, 'proc')} · ${load.cpu}% · ${formatBytes(load.memory)}`
    : poll
      ? 'processes unavailable'
      : '…';
  const activity = end ? plural(commands, 'command') : running;
  if (tokensOf(usage) === 0) return activity;
  const long = `${activity} · ${formatSpend(usage).replace(formatTokens(usage), formatBreakdown(usage))}`;
  const short = `${activity} · ${usage.usd === null ? formatTokens(usage) : formatDollars(usage.usd)}`;
  return [long, `${activity} · ${formatSpend(usage)}`].find((text) => text.length <= width) ?? short;
}
