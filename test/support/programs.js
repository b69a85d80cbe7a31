import { execa } from 'execa';

/** The other programs that the tests run, and the Debian or Ubuntu package of each. */
export const TEST_PROGRAMS = {
  tmux: 'tmux',
  curl: 'curl',
  pip3: 'python3-pip',
  sqlite3: 'sqlite3',
  less: 'less',
  'vim.tiny': 'vim-tiny',
  script: 'bsdutils',
  asciinema: 'asciinema',
  chromium: 'chromium',
};

/** A tmux server of its own, with one window that runs the command. */
export async function inTmux(user, args, onFinished) {
  const env = { ...user.env, LANG: 'C.UTF-8' };
  const tmux = async (...words) =>
    (await execa('tmux', ['-S', `${user.tmp}/tmux`, '-f', '/dev/null', ...words], { env, extendEnv: false })).stdout;
  await tmux('new-session', '-d', '-x', '180', '-y', '50', ...user.command, ...args);
  onFinished(() => tmux('kill-server').catch(() => {}));
  return { tmux, keys: (...keys) => tmux('send-keys', ...keys), screen: () => tmux('capture-pane', '-p') };
}
