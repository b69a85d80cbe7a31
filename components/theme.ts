import chalk, { type ChalkInstance } from 'chalk';

/** The terminal's own palette, so that it reads on a light theme as on a dark one. */
export function seatColour(seat: number): ChalkInstance {
  return [chalk.cyan, chalk.magenta, chalk.blue, chalk.yellow][seat] ?? chalk;
}

export function bar(fraction: number, width: number, paint: ChalkInstance): string {
  const filled = Math.round(Math.min(1, Math.max(0, fraction)) * width);
  return paint('█'.repeat(filled)) + chalk.dim('░'.repeat(width - filled));
}

const DIGITS = [
  ['┏━┓', '╺┓ ', '╺━┓', '╺━┓', '╻ ╻', '┏━╸', '┏━╸', '╺━┓', '┏━┓', '┏━┓'],
  ['┃ ┃', ' ┃ ', '┏━┛', ' ━┫', '┗━┫', '┗━┓', '┣━┓', '  ┃', '┣━┫', '┗━┫'],
  ['┗━┛', '╺┻╸', '┗━╸', '╺━┛', '  ╹', '╺━┛', '┗━┛', '  ╹', '┗━┛', '╺━┛'],
];

/** Digits and colons, three rows high. */
export function large(text: string): string[] {
  return DIGITS.map((row, y) => [...text].map((char) => row[Number(char)] ?? ['▗', ' ', '▝'][y]).join(' '));
}
