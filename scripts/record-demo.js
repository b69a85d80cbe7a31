// Plays a real demo, and keeps its record as recordings/demo and its last screen as the README's picture.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { spawn } from 'node-pty';
import { User } from '../test/support/user.js';
import { toSvg } from './svg.js';

const size = { cols: 140, rows: 41 };
const scratch = (process.env.PTYBOUT_TEST_FOLDER = mkdtempSync(join(tmpdir(), 'ptybout-demo-')));
const { env, command } = new User({ env: { TERM: 'xterm-256color', COLORTERM: 'truecolor' } });
const terminal = new xterm.Terminal({ ...size, allowProposedApi: true });
terminal.loadAddon(new Unicode11Addon());
terminal.unicode.activeVersion = '11';

const pty = spawn(command[0], [command[1], 'demo', '--out', join(scratch, 'record')], { ...size, env });
let settling;
pty.onData((text) => {
  terminal.write(text);
  if (!text.includes(' wins ')) return;
  settling ??= setTimeout(() => {
    writeFileSync('docs/demo.svg', toSvg(terminal));
    pty.write('q');
  }, 500);
});
pty.onExit(({ exitCode }) => {
  if (exitCode === 0) {
    rmSync('recordings/demo', { recursive: true, force: true });
    cpSync(join(scratch, 'record'), 'recordings/demo', { recursive: true });
  }
  rmSync(scratch, { recursive: true });
  process.exitCode = exitCode;
});
