import chalk from 'chalk';
import stringWidth from 'string-width';
import { clean, formatClock } from '../src/model/format.ts';
import type { Mark, Playback } from '../src/model/playback.ts';
import type { Scene } from './Screen.tsx';

const MARKS: Record<Mark['kind'], { rank: number; char: string }> = {
  command: { rank: 1, char: '•' },
  prompt: { rank: 2, char: '◆' },
  decision: { rank: 3, char: '★' },
};

/** The keys that work now. The last two stay at any width. */
export function keyLine({ state, view, playback, hasKeys, layout }: Scene): string {
  if (!hasKeys) return '';
  if (view.takeover) {
    const name = clean(state.fighters[view.focus]?.name ?? '');
    return ` ${chalk.inverse.bold(' ctrl-] ')} takes the keyboard back from ${name}`;
  }
  if (view.typing) return ` ${view.typing}: ${clean(view[view.typing])}${chalk.inverse(' ')}`;
  if (view.message) return ` ${chalk.yellow(clean(view.message))}`;

  const usual = playback
    ? ['space pause', '←→ seek', '[] marks', '-+ speed', 'tab focus']
    : ['tab focus', 'enter take over'];
  const own = view.scroll
    ? ['↑↓ scroll', 'n/N older/newer match', 'esc back']
    : view.bytes
      ? ['/ filter', 'b back', 'tab focus']
      : [...usual, 'z zoom', 'p processes', 'b bytes'];
  const hints = [...own, '? help', 'q quit'];
  while (hints.length > 2 && stringWidth(hints.join(' · ')) >= layout.window.cols) hints.splice(-3, 1);
  const styled = hints.map((hint) =>
    hint.replace(/^(\S+)(.*)/, (_, key: string, use: string) => chalk.bold(key) + chalk.dim(use)),
  );
  return ` ${styled.join(chalk.dim(' · '))}`;
}

/** Where a replay is, on a line marked with commands, prompts and the deciding moment. */
export function timeline(playback: Playback, now: number, width: number): string {
  const { start, end, paused, speed, marks } = playback;
  const flags = [
    playback.skipIdle && 'skip idle',
    playback.loop && 'loop',
    playback.notes[0] && 'cut off',
    !playback.indexed && 'indexing',
  ];
  const left = ` ${now >= end ? '■' : paused ? '‖' : '▶'} ${formatClock(now).padStart(formatClock(end).length)} `;
  const right = ` ${[formatClock(end), `${speed}×`, ...flags.filter(Boolean)].join(' · ')} `;
  const length = Math.max(1, width - stringWidth(left + right));
  const columnOf = (t: number) => Math.min(length - 1, Math.floor(((t - start) / (end - start || 1)) * length));

  const shown = new Map<number, Mark['kind']>();
  for (const { t, kind } of marks) {
    if (MARKS[kind].rank > (shown.has(columnOf(t)) ? MARKS[shown.get(columnOf(t))!].rank : 0))
      shown.set(columnOf(t), kind);
  }
  const head = columnOf(now);
  const cell = (x: number) => (shown.has(x) ? MARKS[shown.get(x)!].char : x <= head ? '━' : '─');
  const cells = Array.from({ length }, (_, x) => cell(x));
  const track =
    chalk.green(cells.slice(0, head).join('')) +
    chalk.inverse.bold(cells[head]) +
    chalk.dim(cells.slice(head + 1).join(''));
  return chalk.bold(left) + track + chalk.dim(right);
}
