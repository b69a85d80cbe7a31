import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { programs } from '../test/support/user.js';
import { onScreen } from './measure.js';

const ZELLIJ = process.env.ZELLIJ ?? spawnSync('sh', ['-c', 'command -v zellij'], { encoding: 'utf8' }).stdout.trim();

/**
 * Each shows two commands side by side on a 200×50 PTY, and returns the screen and the way to end it.
 * `data` is a folder that the commands read, as $DATA. ptybout and tmux record both panes; zellij cannot.
 */
export const HOSTS = {
  ptybout(user, data, [a, b]) {
    const args = [
      'run',
      ...programs({ a, b }),
      '--mount',
      `${data}:/data`,
      '--env',
      'DATA=/data',
      '--out',
      user.path(),
    ];
    const screen = onScreen([...user.command, ...args], user.env);
    return { screen, end: () => screen.end('q') };
  },

  tmux(user, data, [a, b]) {
    const folder = user.folder();
    const tmux = ['tmux', '-S', join(folder, 'socket'), '-f', '/dev/null'];
    const record = (name) => [';', 'pipe-pane', `cat >'${join(folder, name)}'`];
    const commands = [
      'new-session',
      'bash',
      '-c',
      a,
      ...record('a'),
      ';',
      'split-window',
      '-h',
      'bash',
      '-c',
      b,
      ...record('b'),
    ];
    const screen = onScreen([...tmux, ...commands], { ...user.env, DATA: data });
    return { screen, end: () => (execFileSync(tmux[0], [...tmux.slice(1), 'kill-server']), screen.end('')) };
  },

  ...(ZELLIJ && {
    zellij(user, data, commands) {
      const panes = commands.map((_, index) => `pane command="bash" { args "${index}.sh"; }`);
      const folder = user.folder({
        ...Object.fromEntries(commands.map((command, index) => [`${index}.sh`, command])),
        'layout.kdl': `layout {\npane split_direction="vertical" {\n${panes.join('\n')}\n}\n}`,
        'config.kdl':
          'show_startup_tips false\nshow_release_notes false\nsession_serialization false\non_force_close "quit"',
      });
      const env = { ...user.env, DATA: data, TMPDIR: process.env.PTYBOUT_TEST_FOLDER };
      const screen = onScreen(['env', '-C', folder, ZELLIJ, '--config', 'config.kdl', '--layout', './layout.kdl'], env);
      return { screen, end: () => screen.end('\x11') };
    },
  }),
};
