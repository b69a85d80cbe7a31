import { writeSync } from 'node:fs';
import { openStdout } from '../host/stdout.ts';
import type { Size } from '../model/battle.ts';

/** The alternate screen, with no cursor, no wrapping at the right edge, and pastes marked. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[?2026l\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const STDOUT = 1;

/** The user's terminal: taken over, written to without ever blocking, and given back as it was. */
export class Tty {
  private readonly output = openStdout();

  /** `onReset` is called when what was on the screen is no longer there: after a resize, or a suspension. */
  constructor(
    private readonly onInput: (bytes: Buffer) => void,
    private readonly onReset = () => {},
  ) {
    process.stdin.on('data', onInput).on('error', () => {});
    process.stdout.on('resize', onReset);
    process
      .on('exit', this.restore)
      .on('uncaughtExceptionMonitor', this.restore)
      .on('SIGTSTP', this.suspend)
      .on('SIGCONT', this.resume);
    this.take();
  }

  get size(): Size {
    return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  /** The terminal has not yet taken the last write. */
  get isBusy(): boolean {
    return this.output.writableLength > 0;
  }

  write(text: string, done?: () => void): void {
    this.output.write(text, done);
  }

  async close(): Promise<void> {
    await new Promise<void>((resolve) => this.write('', () => resolve()));
    this.restore();
  }

  private take(done?: () => void): void {
    // A shell puts its own settings back while a job is stopped, and Node would skip a mode that it thinks is set.
    process.stdin.setRawMode(false).setRawMode(true).resume();
    this.write(ENTER, done);
  }

  private readonly suspend = (): void => {
    this.write('', () => {
      giveBack();
      process.kill(process.pid, 'SIGSTOP');
    });
  };

  private readonly resume = (): void => this.take(this.onReset);

  private readonly restore = (): void => {
    process
      .off('exit', this.restore)
      .off('uncaughtExceptionMonitor', this.restore)
      .off('SIGTSTP', this.suspend)
      .off('SIGCONT', this.resume);
    process.stdout.off('resize', this.onReset);
    process.stdin.off('data', this.onInput);
    giveBack();
  };
}

/** Synchronous, because it is also the last thing done in a crash, before Node prints the error. */
function giveBack(): void {
  try {
    process.stdin.pause().setRawMode(false);
    writeSync(STDOUT, LEAVE);
  } catch {
    // The terminal has been closed.
  }
}
