import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import type { Size } from '../model/battle.ts';
import { Backlog } from './backlog.ts';
import { feed, harden, isAtRest, scrollsWhole } from './internals.ts';

const SCROLLBACK = 2000;
const MAX_BACKLOG = 2 * 2 ** 20;

/** A fighter's screen. Its bytes become cells here, and only cells or cleaned text go on to the user. */
export class Terminal {
  /** Counts changes, so that a painter can tell when there was none. */
  revision = 0;
  readonly backlog = new Backlog();
  private readonly emulator: xterm.Terminal;

  constructor(
    { cols, rows }: Size,
    private readonly scrollback = SCROLLBACK,
  ) {
    const windowOptions = { getWinSizeChars: true };
    this.emulator = new xterm.Terminal({
      cols,
      rows,
      scrollback,
      allowProposedApi: true,
      logLevel: 'off',
      windowOptions,
    });
    this.emulator.loadAddon(new Unicode11Addon());
    this.emulator.unicode.activeVersion = '11';
    harden(this.emulator);
  }

  /** Up to date with all that has been written. */
  get xterm(): xterm.Terminal {
    if (this.backlog.length > 0) this.catchUp();
    return this.emulator;
  }

  /** Synchronous, so a flood cannot pile up in memory, and a query is answered before the next bytes are read. */
  write(data: Uint8Array | string): void {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    const mayWait = this.backlog.length > 0 || (isAtRest(this.emulator) && scrollsWhole(this.emulator));
    if (!mayWait || !this.backlog.add(bytes)) feed(this.xterm, bytes);
    else if (this.backlog.length > MAX_BACKLOG && this.backlog.shorten(this.keptLines) > MAX_BACKLOG / 2)
      this.catchUp();
    this.revision++;
  }

  /** A screenful takes the cursor to the bottom, and another moves all that it wrote over into the scrollback. */
  private get keptLines(): number {
    return this.scrollback + 2 * this.emulator.rows;
  }

  private catchUp(): void {
    feed(this.emulator, this.backlog.take(this.keptLines));
  }

  resize({ cols, rows }: Size): void {
    this.xterm.resize(cols, rows);
    this.revision++;
  }

  /** The rows of the screen, without the spaces at their ends. */
  lines(): string[] {
    const buffer = this.xterm.buffer.active;
    const row = (y: number) => buffer.getLine(buffer.baseY + y)?.translateToString(true, 0, this.xterm.cols) ?? '';
    return Array.from({ length: this.xterm.rows }, (_, y) => row(y).replace(/ +$/, ''));
  }

  /** The line, counted from the top of the scrollback, on which the pattern's last match on the screen ends. */
  lineOf(pattern: RegExp): number | undefined {
    const text = this.lines().join('\n');
    const match = [...text.matchAll(new RegExp(pattern, `${pattern.flags}g`))].at(-1);
    return (
      match && this.xterm.buffer.active.baseY + text.slice(0, match.index + match[0].length).split('\n').length - 1
    );
  }

  /** Returns a function that tells where that line is now, as old lines leave the scrollback. */
  follow(line: number): () => number {
    const { baseY, cursorY } = this.xterm.buffer.active;
    const marker = this.xterm.registerMarker(line - baseY - cursorY);
    return () => marker?.line ?? line;
  }

  /** The nearest line before or after `from` that holds the text, in any letter case. */
  search(text: string, from: number, direction: 1 | -1): number | undefined {
    const buffer = this.xterm.buffer.active;
    for (let y = Math.min(from, buffer.length) + direction; y >= 0 && y < buffer.length; y += direction) {
      if (buffer.getLine(y)?.translateToString(true).toLowerCase().includes(text.toLowerCase())) return y;
    }
    return undefined;
  }

  /** The last words at or above the cursor: what a program that waits for input has asked. */
  prompt(): string {
    const upToCursor = this.lines().slice(0, this.xterm.buffer.active.cursorY + 1);
    return upToCursor.findLast((line) => line !== '')?.trim() ?? '';
  }
}
