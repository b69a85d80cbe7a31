import { InputError } from '../input/error.ts';
import type { Size } from '../model/battle.ts';

/** One line of a timing file, in the multi-stream format of util-linux `script`. `t` counts from the start. */
export type Step = { t: number } & ({ stream: 'in' | 'out'; length: number } | { stream: 'size'; size: Size });

const micros = (t: number) => Math.round(t * 1e6);

export function formatStep(step: Step, previous: number): string {
  const delay = ((micros(step.t) - micros(previous)) / 1e6).toFixed(6);
  if (step.stream === 'size') return `S ${delay} SIGWINCH ROWS=${step.size.rows} COLS=${step.size.cols}\n`;
  return `${step.stream === 'in' ? 'I' : 'O'} ${delay} ${step.length}\n`;
}

/** The first step is the size that the headers give. */
export function parseTiming(lines: string[], file: string): Step[] {
  const first = { cols: 80, rows: 24 };
  const steps: Step[] = [{ t: 0, stream: 'size', size: first }];
  let time = 0;
  for (const [index, line] of lines.entries()) {
    const [, kind, delay, rest = ''] = /^([IOSH]) (\d+\.\d+) (.*)$/.exec(line) ?? [];
    if (!kind || ('IO'.includes(kind) && !/^\d+$/.test(rest))) {
      throw new InputError(`${file}:${index + 1}: this is not a line of a timing file.`);
    }
    const t = (time += micros(Number(delay))) / 1e6;
    if ('IO'.includes(kind)) {
      steps.push({ t, stream: kind === 'I' ? 'in' : 'out', length: Number(rest) });
      continue;
    }
    const [, rows, cols] = /^SIGWINCH ROWS=(\d{1,3}|1000) COLS=(\d{1,3}|1000)$/.exec(rest) ?? [];
    if (rows) steps.push({ t, stream: 'size', size: { cols: Number(cols), rows: Number(rows) } });
    const [, header, value] = /^(COLUMNS|LINES) (\d{1,3}|1000)$/.exec(rest) ?? [];
    if (header) first[header === 'LINES' ? 'rows' : 'cols'] = Number(value);
  }
  return steps;
}
