import type { IBufferCell, Terminal as Emulator } from '@xterm/headless';
import styles from 'ansi-styles';
import { cellsOf, coreOf } from './internals.ts';
import type { Terminal } from './terminal.ts';

/** As chalk counts: none, 16 colours, 256, or any. */
export type ColourLevel = 0 | 1 | 2 | 3;

export interface Viewport {
  /** The column of the user's terminal at which each row starts, from 0. */
  left: number;
  cols: number;
  rows: number;
  level: ColourLevel;
  /** Dim, and with no cursor. */
  faded?: boolean;
  /** The cursor is left to the caller, and not drawn as an inverted cell. */
  noCursor?: boolean;
  /** The line at the top, counted from the top of the scrollback, where the viewer has scrolled back. */
  scroll?: number;
  /** A line to show inverted. */
  found?: number;
}

const rendered = new WeakMap<Uint32Array, { key: string; cells: Uint8Array; text: string }>();

/**
 * The screen as rows to print, each exactly `cols` wide and made of text and colours alone.
 * A viewport shorter than the screen shows the rows that end at the last one in use.
 */
export function renderRows(terminal: Terminal, viewport: Viewport): string[] {
  const { xterm } = terminal;
  const buffer = xterm.buffer.active;
  const top = viewport.scroll ?? topLine(terminal, viewport.rows);
  const hasCursor = !viewport.faded && !viewport.noCursor && !coreOf(xterm).coreService.isCursorHidden;
  const cursorY = hasCursor ? buffer.baseY + buffer.cursorY : -1;

  return Array.from({ length: viewport.rows }, (_, index) => {
    const y = top + index;
    const inverted = y === viewport.found ? 'all' : y === cursorY ? buffer.cursorX : 'none';
    const key = `${viewport.left} ${viewport.cols} ${viewport.level} ${viewport.faded} ${xterm.cols} ${inverted}`;
    return remembered(xterm, y, key, () => renderRow(xterm, y, viewport, inverted));
  });
}

/** `inverted` is the column of the cursor, if it is in this row. */
function renderRow(xterm: Emulator, y: number, viewport: Viewport, inverted: number | 'all' | 'none'): string {
  const { cols } = xterm;
  const line = xterm.buffer.active.getLine(y);
  const cell = xterm.buffer.active.getNullCell();
  const parts: string[] = [];
  let current = '';
  for (let x = 0; x < viewport.cols;) {
    const exists = x < cols && line?.getCell(x, cell);
    const style =
      (viewport.faded ? ';2' : '') +
      (exists ? styleOf(cell, inverted === x || inverted === 'all', viewport.level) : '');
    if (style !== current) parts.push(`\x1b[0${(current = style)}m`);
    const width = exists ? cell.getWidth() : 0;
    const fits = width > 0 && x + width <= viewport.cols;
    const chars = (fits && cell.getChars()) || ' ';
    x += fits ? width : 1;
    parts.push(chars.length > 1 || width > 1 ? anchored(chars, viewport.left + x) : chars);
  }
  return parts.join('') + (current && '\x1b[0m');
}

/** From one paint to the next most rows stay as they are, and comparing their cells costs far less than rendering them. */
function remembered(xterm: Emulator, y: number, key: string, render: () => string): string {
  const cells = cellsOf(xterm, y);
  if (!cells) return render();
  const known = rendered.get(cells);
  if (known?.key === key && Buffer.compare(known.cells, bytesOf(cells)) === 0) return known.text;
  const text = render();
  rendered.set(cells, { key, cells: bytesOf(cells).slice(), text });
  return text;
}

function bytesOf({ buffer, byteOffset, byteLength }: Uint32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function topLine(terminal: Terminal, rows: number): number {
  const hidden = rows >= terminal.xterm.rows ? 0 : terminal.lines().findLastIndex((line) => line !== '') + 1 - rows;
  return terminal.xterm.buffer.active.baseY + Math.max(0, hidden);
}

/** Terminals disagree on the width of emoji and joined characters, so the cursor is placed anew after one. */
function anchored(chars: string, nextColumn: number): string {
  return `${chars}\x1b[${nextColumn + 1}G`;
}

function styleOf(cell: IBufferCell, isCursor: boolean, level: ColourLevel): string {
  if (cell.isAttributeDefault()) return isCursor ? ';7' : '';
  return (
    (cell.isBold() ? ';1' : '') +
    (cell.isDim() ? ';2' : '') +
    (cell.isItalic() ? ';3' : '') +
    (cell.isUnderline() ? ';4' : '') +
    (Boolean(cell.isInverse()) !== isCursor ? ';7' : '') +
    (cell.isInvisible() ? ';8' : '') +
    (cell.isStrikethrough() ? ';9' : '') +
    (level === 0 || cell.isFgDefault() ? '' : colour(30, cell.getFgColor(), cell.isFgRGB(), level)) +
    (level === 0 || cell.isBgDefault() ? '' : colour(40, cell.getBgColor(), cell.isBgRGB(), level))
  );
}

function colour(base: 30 | 40, value: number, isRgb: boolean, level: ColourLevel): string {
  const rgb = [value >> 16, (value >> 8) & 255, value & 255] as const;
  if (isRgb && level === 3) return `;${base + 8};2;${rgb.join(';')}`;
  const index = isRgb ? styles.rgbToAnsi256(...rgb) : value;
  if (index >= 16 && level >= 2) return `;${base + 8};5;${index}`;
  return `;${styles.ansi256ToAnsi(index) + base - 30}`;
}

/** What puts a real terminal's cursor where this one's is. */
export function renderCursor({ xterm }: Terminal): string {
  const { cursorX, cursorY } = xterm.buffer.active;
  return `\x1b[${cursorY + 1};${cursorX + 1}H\x1b[?25${coreOf(xterm).coreService.isCursorHidden ? 'l' : 'h'}`;
}
