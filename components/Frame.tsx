import type { ChalkInstance } from 'chalk';
import { Lines, spread } from './Line.tsx';

const BORDERS = {
  light: { top: '╭╮', middle: '├┤', bottom: '╰╯', across: '─', down: '│' },
  heavy: { top: '┏┓', middle: '┣┫', bottom: '┗┛', across: '━', down: '┃' },
  double: { top: '╔╗', middle: '╠╣', bottom: '╚╝', across: '═', down: '║' },
};

export interface Section {
  /** Set into the edge above it, on the left and on the right. */
  title?: string;
  aside?: string;
  lines: string[];
  rows: number;
}

interface Props {
  width: number;
  border: keyof typeof BORDERS;
  paint: ChalkInstance;
  sections: Section[];
  footer?: string;
}

/** A box of sections with words in its edges, which Ink's own borders cannot hold. */
export function Frame({ width, border, paint, sections, footer }: Props) {
  const { across, down, ...corners } = BORDERS[border];
  const label = (text?: string) => (text ? ` ${text} ` : '');
  const edge = (place: keyof typeof corners, left?: string, right?: string) => {
    const middle = spread(label(left), label(right), width - 2, (count) => paint(across.repeat(count)));
    return paint(corners[place][0]) + middle + paint(corners[place][1]);
  };
  const row = (text = '') =>
    paint(down) + (text ? spread(` ${text}`, ' ', width - 2) : ' '.repeat(Math.max(0, width - 2))) + paint(down);

  const body = sections.flatMap(({ title, aside, lines, rows }, index) => [
    edge(index === 0 ? 'top' : 'middle', title, aside),
    ...Array.from({ length: rows }, (_, y) => row(lines[y])),
  ]);
  return <Lines width={width} lines={[...body, edge('bottom', footer)]} />;
}
