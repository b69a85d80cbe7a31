import { createWriteStream, writeSync } from 'node:fs';
import type { Size } from '../model/battle.ts';

/** The alternate screen, with no cursor, no wrapping at the right edge, and pastes marked. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[?2026l\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const STDOUT = 1;

/** The user's terminal: taken over, written to without ever blocking, and given back as it was. */
export class Tty {
  /** The terminal has not yet taken the last write. */
  isBusy = false;
  // process.stdout blocks on a terminal, so a stalled viewer would stall the fighters.
  private readonly output = createWriteStream('', { fd: STDOUT, autoClose: false });

  constructor(private readonly onInput: (bytes: Buffer) => void) {
    this.output.on('error', () => {});
    process.stdin
      .setRawMode(true)
      .on('data', onInput)
      .on('error', () => {});
    process.on('exit', this.restore).on('uncaughtExceptionMonitor', this.restore);
    this.output.write(ENTER);
  }

  get size(): Size {
    return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  write(text: string, done?: () => void): void {
    this.isBusy = true;
    this.output.write(text, () => {
      this.isBusy = this.output.writableLength > 0;
      done?.();
    });
  }

  async close(): Promise<void> {
    await new Promise<void>((resolve) => this.write('', resolve));
    this.restore();
  }

  /** Synchronous, because it is also the last thing done in a crash, before Node prints the error. */
  private readonly restore = (): void => {
    process.off('exit', this.restore).off('uncaughtExceptionMonitor', this.restore);
    process.stdin.off('data', this.onInput).pause().setRawMode(false);
    try {
      writeSync(STDOUT, LEAVE);
    } catch {
      // The terminal has been closed.
    }
  };
}
