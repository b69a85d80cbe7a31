import { spawn } from 'node-pty';
import { expect, vi } from 'vitest';
import { Terminal } from '../../src/terminal/terminal.ts';
import { Record } from './user.js';

/** The user's terminal: a real PTY with an emulator on it. A shell around ptybout shows what is left afterwards. */
export class Window {
  raw = '';

  constructor(user, args, { cols = 100, rows = 30, env = {} } = {}) {
    this.record = new Record(user, user.path());
    this.terminal = new Terminal({ cols, rows });
    const out = ['run', 'demo'].includes(args[0]) ? ['--out', this.record.folder] : [];
    const script = 'trap : INT; echo "before $(stty -g | cksum)"; "$@"; echo "status $? $(stty -g | cksum)"; read -r';
    this.pty = spawn('bash', ['-c', script, 'bash', ...user.command, ...args, ...out], {
      cols,
      rows,
      cwd: user.home,
      env: { ...user.env, TERM: 'xterm-256color', COLORTERM: 'truecolor', ...env },
    });
    this.pty.onData((text) => {
      this.raw += text;
      this.terminal.write(text);
    });
  }

  get text() {
    return this.terminal.lines().join('\n');
  }

  shows(pattern, timeout = 45_000) {
    return vi.waitFor(() => expect(this.text).toMatch(pattern), { timeout, interval: 20 });
  }

  type(keys) {
    this.pty.write(keys);
  }

  resize(cols, rows) {
    this.terminal.resize({ cols, rows });
    this.pty.resize(cols, rows);
  }

  /** Waits for ptybout to end, checks that the terminal is as it was, and returns the exit status. */
  async ended() {
    await this.shows(/status \d+ \d+ \d+/);
    const [, status, settings] = /status (\d+) (\d+ \d+)/.exec(this.text);
    const { xterm } = this.terminal;
    expect(this.raw).toContain(`before ${settings}`);
    expect(xterm.buffer.active.type).toBe('normal');
    expect(xterm.modes).toEqual(new Terminal({ cols: 2, rows: 2 }).xterm.modes);
    expect(xterm._core.coreService.isCursorHidden).toBe(false);
    this.type('\r');
    return Number(status);
  }

  quit() {
    this.type('q');
    return this.ended();
  }
}
